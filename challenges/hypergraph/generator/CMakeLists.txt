seedjudge_joint_sources(seedjudge_challenges
  batches.cpp finish_instance.cpp generator.cpp quadratic_tables.cpp recipe.cpp sample_reference.cpp stable_order.cpp
  xorwow.cpp)
seedjudge_sources(seedjudge_challenges kernels.cu lane_scan.cpp sample_cpu.cpp)
