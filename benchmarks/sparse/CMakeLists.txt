add_executable(sparse_cpu_time cpu_time.cpp)
target_link_libraries(sparse_cpu_time PRIVATE seedjudge::solvers)
