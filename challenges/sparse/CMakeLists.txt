seedjudge_joint_sources(seedjudge_challenges
  assemble.cpp binary_file.cpp files.cpp generator.cpp hash.cpp market_number.cpp market_reader.cpp market_writer.cpp
  matrix.cpp recipe.cpp structure.cpp)
seedjudge_sources(seedjudge_challenges generator_gpu.cu)
