# Chooses compilers and flags. Sets SEEDJUDGE_HAS_CUDA.
set(SEEDJUDGE_CUDA AUTO CACHE STRING "Build the GPU code: ON, OFF, or AUTO for when CUDA Toolkit 12 or later is found")

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

set(SEEDJUDGE_HAS_CUDA OFF)
if(SEEDJUDGE_CUDA)
  find_package(CUDAToolkit 12.0 QUIET)
  if(CUDAToolkit_FOUND AND CUDAToolkit_NVCC_EXECUTABLE)
    set(SEEDJUDGE_HAS_CUDA ON)
  elseif(NOT SEEDJUDGE_CUDA STREQUAL "AUTO")
    message(FATAL_ERROR "SEEDJUDGE_CUDA=ON needs CUDA Toolkit 12 or later")
  endif()
endif()

if(SEEDJUDGE_HAS_CUDA)
  if(NOT CMAKE_CUDA_COMPILER)
    set(CMAKE_CUDA_COMPILER ${CUDAToolkit_NVCC_EXECUTABLE})
  endif()
  if(NOT CMAKE_CUDA_ARCHITECTURES)
    # Machine code for Hopper; the driver compiles the PTX for any other GPU from Turing on.
    set(CMAKE_CUDA_ARCHITECTURES 75-virtual 90-real)
  endif()
  enable_language(CUDA)
  # Before 3.25.2, CMake does not know nvcc's flag for C++20.
  set(CMAKE_CUDA20_STANDARD_COMPILE_OPTION -std=c++20)
  set(CMAKE_CUDA20_EXTENSION_COMPILE_OPTION -std=c++20)
  set(CMAKE_CUDA_STANDARD 20)
else()
  message(STATUS "Building without GPU code (it needs CUDA Toolkit 12 or later)")
endif()

# Results are defined bit by bit, so no compiler may fuse a multiply with an add.
add_library(seedjudge_flags INTERFACE)
target_include_directories(seedjudge_flags INTERFACE ${PROJECT_SOURCE_DIR})
target_compile_definitions(seedjudge_flags INTERFACE SEEDJUDGE_HAS_CUDA=$<BOOL:${SEEDJUDGE_HAS_CUDA}>)
# Each host thread has its own default stream, so that small jobs can share the GPU.
target_compile_definitions(seedjudge_flags INTERFACE CUDA_API_PER_THREAD_DEFAULT_STREAM=1)
target_compile_options(seedjudge_flags INTERFACE
  $<$<COMPILE_LANGUAGE:CXX>:-ffp-contract=off>
  $<$<COMPILE_LANGUAGE:CUDA>:--fmad=false --extended-lambda --expt-relaxed-constexpr -Xcompiler=-ffp-contract=off>)

add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:-Wall;-Wextra;-Wshadow;-Wno-missing-field-initializers>"
                    "$<$<COMPILE_LANGUAGE:CUDA>:-Xcompiler=-Wall>")
if(SEEDJUDGE_WERROR)
  add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:-Werror>" "$<$<COMPILE_LANGUAGE:CUDA>:--Werror=all-warnings>")
endif()
