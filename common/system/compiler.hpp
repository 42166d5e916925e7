#pragma once

#include <cstddef>

/// Marks a small function that the CPU and the GPU share.
#ifdef __CUDACC__
#define SEEDJUDGE_HOST_DEVICE __host__ __device__ __forceinline__
#else
#define SEEDJUDGE_HOST_DEVICE inline __attribute__((always_inline))
#endif

// For #if: which sanitizer this build runs under. GCC and Clang say so in different ways.
#ifdef __has_feature
#define SEEDJUDGE_ADDRESS_SANITIZER __has_feature(address_sanitizer)
#define SEEDJUDGE_THREAD_SANITIZER __has_feature(thread_sanitizer)
#else
#define SEEDJUDGE_ADDRESS_SANITIZER __SANITIZE_ADDRESS__
#define SEEDJUDGE_THREAD_SANITIZER __SANITIZE_THREAD__
#endif

/// Also compiles a function for each of the listed x86-64 levels. This is off under ThreadSanitizer, because the loader
/// picks a clone before the sanitizer has started, which crashes.
#if defined(__x86_64__) && !SEEDJUDGE_THREAD_SANITIZER
#define SEEDJUDGE_CLONES(...) __attribute__((target_clones(__VA_ARGS__, "default")))
#else
#define SEEDJUDGE_CLONES(...)
#endif

/// SEEDJUDGE_AVX2_CLONE adds a clone for processors with AVX2. SEEDJUDGE_VECTORIZED is for loops that the compiler
/// vectorises, and adds one for AVX-512 too. GCC 11 can dispatch only on a single feature, so it gets no AVX-512 clone,
/// which needs several.
#if __GNUC__ >= 12 || defined(__clang__)
#define SEEDJUDGE_AVX2_CLONE SEEDJUDGE_CLONES("arch=x86-64-v3")
#define SEEDJUDGE_VECTORIZED SEEDJUDGE_CLONES("arch=x86-64-v4", "arch=x86-64-v3")
#else
#define SEEDJUDGE_AVX2_CLONE SEEDJUDGE_CLONES("avx2")
#define SEEDJUDGE_VECTORIZED SEEDJUDGE_AVX2_CLONE
#endif

namespace seedjudge {

template <class Count>
SEEDJUDGE_HOST_DEVICE constexpr Count divide_up(Count count, std::size_t by) {
  return static_cast<Count>((count + by - 1) / by);
}

}  // namespace seedjudge
