link_libraries(seedjudge::exact_arithmetic)

add_executable(generator_benchmark generator.cpp)
target_link_libraries(generator_benchmark PRIVATE seedjudge::challenges)

add_executable(verify_benchmark verify.cpp)
target_link_libraries(verify_benchmark PRIVATE seedjudge::verifier)

add_executable(partition_worker partition/worker.cpp)
target_link_libraries(partition_worker PRIVATE seedjudge::arena)
target_link_libraries(partition_worker PRIVATE seedjudge::builtins)

add_executable(product_verify_benchmark product_verify.cpp)
target_link_libraries(product_verify_benchmark PRIVATE seedjudge::solvers seedjudge::verifier)

seedjudge_subfolders()
