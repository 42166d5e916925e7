# Lets the calling project compile .cu files as seedjudge does. Call it at the top of that project, not in a function.
macro(seedjudge_enable_cuda)
  if(NOT SEEDJUDGE_HAS_CUDA)
    message(FATAL_ERROR "This seedjudge has no GPU code. Build it again with CUDA Toolkit 12 or later installed.")
  endif()
  find_package(CUDAToolkit 12.0 QUIET REQUIRED)
  if(NOT CMAKE_CUDA_COMPILER)
    set(CMAKE_CUDA_COMPILER ${CUDAToolkit_NVCC_EXECUTABLE})
  endif()
  if(NOT CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
    # Machine code for Hopper; the driver compiles the PTX for any other GPU from Turing on.
    set(CMAKE_CUDA_ARCHITECTURES 75-virtual 90-real)
  endif()
  enable_language(CUDA)
  # Before 3.25.2, CMake does not know nvcc's flag for C++20.
  set(CMAKE_CUDA20_STANDARD_COMPILE_OPTION -std=c++20)
  set(CMAKE_CUDA20_EXTENSION_COMPILE_OPTION -std=c++20)
  set(CMAKE_CUDA_STANDARD 20)
endmacro()
