#pragma once

/// Marks a small function that the CPU and the GPU share.
#ifdef __CUDACC__
#define SEEDJUDGE_HOST_DEVICE __host__ __device__ __forceinline__
#else
#define SEEDJUDGE_HOST_DEVICE inline __attribute__((always_inline))
#endif
