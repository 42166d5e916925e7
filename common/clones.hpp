#pragma once

#include "common/sanitizers.hpp"

/// Compiles a function for each of the listed x86-64 levels too. The loader chooses among them before ThreadSanitizer
/// has started, which would crash it.
#if defined(__x86_64__) && !SEEDJUDGE_THREAD_SANITIZER
#define SEEDJUDGE_CLONES(...) __attribute__((target_clones(__VA_ARGS__, "default")))
#else
#define SEEDJUDGE_CLONES(...)
#endif

/// For loops that the compiler vectorises: compiles them for AVX-512 and AVX2 too.
#define SEEDJUDGE_VECTORIZED SEEDJUDGE_CLONES("arch=x86-64-v4", "arch=x86-64-v3")
