add_executable(sparse_cpu_time cpu_time.cpp)
target_link_libraries(sparse_cpu_time PRIVATE seedjudge::solvers)

if(SEEDJUDGE_HAS_CUDA)
  add_executable(dense_transpose_benchmark dense.cpp)
  target_link_libraries(dense_transpose_benchmark PRIVATE seedjudge::solvers)
endif()
