#pragma once

#include "common/sanitizers.hpp"

/// Compiles a function for each of the listed x86-64 levels too. The loader chooses among them before ThreadSanitizer
/// has started, which would crash it.
#if defined(__x86_64__) && !SEEDJUDGE_THREAD_SANITIZER
#define SEEDJUDGE_CLONES(...) __attribute__((target_clones(__VA_ARGS__, "default")))
#else
#define SEEDJUDGE_CLONES(...)
#endif

/// The first compiles a function for processors with AVX2 too. The second is for loops that the compiler vectorises,
/// and adds AVX-512. GCC 11 can choose by a single feature only, and so does without AVX-512, which takes several.
#if __GNUC__ >= 12 || defined(__clang__)
#define SEEDJUDGE_AVX2_CLONE SEEDJUDGE_CLONES("arch=x86-64-v3")
#define SEEDJUDGE_VECTORIZED SEEDJUDGE_CLONES("arch=x86-64-v4", "arch=x86-64-v3")
#else
#define SEEDJUDGE_AVX2_CLONE SEEDJUDGE_CLONES("avx2")
#define SEEDJUDGE_VECTORIZED SEEDJUDGE_AVX2_CLONE
#endif
