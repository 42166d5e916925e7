seedjudge_joint_sources(seedjudge_solvers cpu_solvers.cpp reference.cpp result.cpp threaded.cpp)
if(SEEDJUDGE_HAS_CUDA)
  seedjudge_joint_sources(seedjudge_solvers gpu_solvers.cpp)
  seedjudge_sources(seedjudge_solvers gpu/simple.cu gpu/sorted_rows.cu gpu/tuned.cu)
  # The peer needs only the library's header to build.
  if(TARGET CUDA::cusparse)
    seedjudge_joint_sources(seedjudge_solvers cusparse.cpp)
  endif()
endif()
