add_executable(sandbox_benchmark overhead.cpp)
target_link_libraries(sandbox_benchmark PRIVATE seedjudge::arena)
target_link_libraries(sandbox_benchmark PRIVATE seedjudge::builtins)
