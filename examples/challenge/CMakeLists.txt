# Makes build/judge: the whole seedjudge command line, with this challenge beside the built-in ones.
#
# $ cmake -B build && cmake --build build --parallel $(nproc)
# $ ctest --test-dir build --output-on-failure
# $ build/judge solve knapsack --track items=1000 --seed demo
cmake_minimum_required(VERSION 3.22)
set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type")
project(knapsack CXX)

find_package(seedjudge 0.1 REQUIRED)

# An object library, because a static one would drop the files that only register themselves.
add_library(knapsack OBJECT knapsack.cpp greedy.cpp)
# With exact arithmetic, a seed gives the same instance on every processor, even if the generator uses floating point.
target_link_libraries(knapsack PUBLIC seedjudge::solvers PRIVATE seedjudge::exact_arithmetic)

add_executable(judge)
target_link_libraries(judge PRIVATE knapsack seedjudge::cli)

find_package(GTest REQUIRED)
add_executable(knapsack_test knapsack_test.cpp)
target_link_libraries(knapsack_test PRIVATE knapsack GTest::gtest_main)
enable_testing()
add_test(NAME knapsack COMMAND knapsack_test)
