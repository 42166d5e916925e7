# Makes build/solver: the whole seedjudge command line, with the solvers of this folder beside the built-in ones.
#
# $ cmake -B build && cmake --build build
cmake_minimum_required(VERSION 3.22)
set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type")
project(solver CXX)

find_package(seedjudge 0.1 REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(solver ${sources})
target_link_libraries(solver PRIVATE seedjudge::cli)
