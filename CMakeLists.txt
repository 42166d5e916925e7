cmake_minimum_required(VERSION 3.22)
project(seedjudge VERSION 0.1.0 LANGUAGES CXX)

option(SEEDJUDGE_TESTS "Build the tests" ON)
option(SEEDJUDGE_BENCHMARKS "Build the benchmark programs" OFF)
option(SEEDJUDGE_WERROR "Treat compiler warnings as errors" OFF)

include(cmake/toolchain.cmake)
include(cmake/targets.cmake)

add_subdirectory(common)
add_subdirectory(challenges)
add_subdirectory(verifier)
add_subdirectory(solvers)
add_subdirectory(arena)
add_subdirectory(cli)

if(SEEDJUDGE_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
if(SEEDJUDGE_BENCHMARKS)
  add_subdirectory(benchmarks)
endif()
