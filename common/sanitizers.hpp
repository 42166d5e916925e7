#pragma once

// For #if: which sanitizer this build runs under. GCC and Clang say so in different ways.
#ifdef __has_feature
#define SEEDJUDGE_ADDRESS_SANITIZER __has_feature(address_sanitizer)
#define SEEDJUDGE_THREAD_SANITIZER __has_feature(thread_sanitizer)
#else
#define SEEDJUDGE_ADDRESS_SANITIZER __SANITIZE_ADDRESS__
#define SEEDJUDGE_THREAD_SANITIZER __SANITIZE_THREAD__
#endif
