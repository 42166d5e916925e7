if(SEEDJUDGE_HAS_CUDA)
  seedjudge_joint_sources(seedjudge_solvers device_matrix.cpp solve_on_device.cpp)
  seedjudge_sources(seedjudge_solvers lent_matrix.cu offsets.cu)
endif()
