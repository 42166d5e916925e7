add_executable(generator_benchmark generator.cpp)
target_link_libraries(generator_benchmark PRIVATE seedjudge::challenges)

add_executable(verify_benchmark verify.cpp)
target_link_libraries(verify_benchmark PRIVATE seedjudge::challenges)
