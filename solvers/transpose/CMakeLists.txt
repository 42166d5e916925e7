seedjudge_joint_sources(seedjudge_solvers counting_sort.cpp cpu_solvers.cpp)
if(SEEDJUDGE_HAS_CUDA)
  seedjudge_joint_sources(seedjudge_solvers gpu_solvers.cpp)
  seedjudge_sources(seedjudge_solvers by_buckets.cu by_radix.cu dense.cu)
  # The peers need only the libraries' headers to build.
  if(TARGET CUDA::cusparse AND TARGET CUDA::cublas)
    seedjudge_joint_sources(seedjudge_solvers vendor_solvers.cpp)
  endif()
endif()
