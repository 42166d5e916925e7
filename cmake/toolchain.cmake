# Chooses compilers and flags. Sets SEEDJUDGE_HAS_CUDA.
set(SEEDJUDGE_CUDA AUTO CACHE STRING "Build the GPU code: ON, OFF, or AUTO for when CUDA Toolkit 12 or later is found")

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

set(SEEDJUDGE_HAS_CUDA OFF CACHE INTERNAL "")
if(SEEDJUDGE_CUDA)
  find_package(CUDAToolkit 12.0 QUIET)
  if(CUDAToolkit_FOUND AND CUDAToolkit_NVCC_EXECUTABLE)
    set(SEEDJUDGE_HAS_CUDA ON CACHE INTERNAL "")
  elseif(NOT SEEDJUDGE_CUDA STREQUAL "AUTO")
    message(FATAL_ERROR "SEEDJUDGE_CUDA=ON needs CUDA Toolkit 12 or later")
  endif()
endif()

include(${CMAKE_CURRENT_LIST_DIR}/enable_cuda.cmake)
if(SEEDJUDGE_HAS_CUDA)
  seedjudge_enable_cuda()
else()
  message(STATUS "Building without GPU code (it needs CUDA Toolkit 12 or later)")
endif()

include(GNUInstallDirs)

# What all code that includes our headers needs.
add_library(seedjudge_flags INTERFACE)
target_include_directories(seedjudge_flags INTERFACE
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}/seedjudge>)
target_compile_features(seedjudge_flags INTERFACE cxx_std_20)
target_compile_definitions(seedjudge_flags INTERFACE SEEDJUDGE_HAS_CUDA=$<BOOL:${SEEDJUDGE_HAS_CUDA}>)
# Each host thread has its own default stream, so that small jobs can share the GPU.
target_compile_definitions(seedjudge_flags INTERFACE CUDA_API_PER_THREAD_DEFAULT_STREAM=1)
target_compile_options(seedjudge_flags INTERFACE $<$<COMPILE_LANGUAGE:CUDA>:--extended-lambda --expt-relaxed-constexpr>)

# Our results are defined bit by bit, so no compiler may fuse a multiply with an add. The installed headers hold no such
# arithmetic, so users' code gets this only if it asks.
add_library(seedjudge_exact_arithmetic INTERFACE)
target_compile_options(seedjudge_exact_arithmetic INTERFACE
  $<$<COMPILE_LANGUAGE:CXX>:-ffp-contract=off>
  $<$<COMPILE_LANGUAGE:CUDA>:--fmad=false -Xcompiler=-ffp-contract=off>)

add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:-Wall;-Wextra;-Wshadow;-Wno-missing-field-initializers>"
                    "$<$<COMPILE_LANGUAGE:CUDA>:-Xcompiler=-Wall>")
if(SEEDJUDGE_WERROR)
  add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:-Werror>" "$<$<COMPILE_LANGUAGE:CUDA>:--Werror=all-warnings>")
endif()
