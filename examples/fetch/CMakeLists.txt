# Builds seedjudge as part of this project, with an example solver linked in.
#
# $ cmake -B build -DSEEDJUDGE_REPOSITORY=file:///path/to/seedjudge && cmake --build build --parallel $(nproc)
cmake_minimum_required(VERSION 3.22)
set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type")
project(solver CXX)

set(SEEDJUDGE_REPOSITORY "" CACHE STRING "The git URL of seedjudge")
set(SEEDJUDGE_TAG main CACHE STRING "A branch, tag or commit")
include(FetchContent)
FetchContent_Declare(seedjudge GIT_REPOSITORY ${SEEDJUDGE_REPOSITORY} GIT_TAG ${SEEDJUDGE_TAG})
FetchContent_MakeAvailable(seedjudge)

add_executable(solver ${seedjudge_SOURCE_DIR}/examples/cpp/hypergraph.cpp)
target_link_libraries(solver PRIVATE seedjudge::cli)
