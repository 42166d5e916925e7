/* The interface between seedjudge and a solver that is a shared library. It is C99 and C++, and there is nothing to
 * link. docs/resident-solvers.md lists each challenge's parameters and arrays. */
#ifndef SEEDJUDGE_H
#define SEEDJUDGE_H

/* NOLINTBEGIN(modernize-*, readability-identifier-naming): this file is also C. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The entry point's symbol carries the version, so the judge recognises a library that was built for another. */
#define SEEDJUDGE_HEADER_VERSION 1
#define seedjudge_solve seedjudge_solve_v1

/* The type of an array's elements. */
enum {
  SEEDJUDGE_U8 = 0,
  SEEDJUDGE_I32 = 1,
  SEEDJUDGE_U32 = 2,
  SEEDJUDGE_I64 = 3,
  SEEDJUDGE_U64 = 4,
  SEEDJUDGE_F32 = 5,
  SEEDJUDGE_F64 = 6
};

/* The memory that holds the arrays of the instance and of the answer. `device` in solver.ini chooses it. */
enum { SEEDJUDGE_HOST = 0, SEEDJUDGE_DEVICE = 1 };

typedef struct seedjudge_array {
  const char* name;
  const void* data; /* Aligned to 256 bytes. */
  uint64_t size;    /* The number of elements. */
  uint32_t type;
} seedjudge_array;

typedef struct seedjudge_parameter {
  const char* name;
  int64_t value;
} seedjudge_parameter;

typedef struct seedjudge_setting {
  const char* name;
  const char* value;
} seedjudge_setting;

/* One instance. It is valid only during the call. Everything except the array elements is in host memory. */
typedef struct seedjudge_call {
  const seedjudge_array* arrays;
  uint64_t array_count;
  const seedjudge_parameter* parameters;
  uint64_t parameter_count;
  const seedjudge_setting* settings; /* All that solver.ini declares, with defaults filled in. */
  uint64_t setting_count;
  uint64_t seed;     /* For the solver's own random choices. It does not reveal the instance's seed. */
  double time_limit; /* In seconds from the start of the call, or 0 if there is none. */
  uint32_t threads;  /* How many the solver should use. */
  uint32_t memory;   /* SEEDJUDGE_HOST or SEEDJUDGE_DEVICE. */
  void* stream;      /* A cudaStream_t, or NULL on the host. Work on any other stream is waited for too. */

  /* Gives room for `size` elements of the answer's array `name`, with undefined contents, and never NULL. Asking for a
   * name again replaces that array. Call this and `save` from one thread at a time. */
  void* (*allocate)(const struct seedjudge_call* call, const char* name, uint32_t type, uint64_t size);
  /* Hands the judge a copy of the answer as it stands. If time runs out, the last one that was saved counts. */
  void (*save)(const struct seedjudge_call* call);
} seedjudge_call;

/* The solver defines this. It returns 0 once the allocated arrays hold the answer, and any other number to give up. */
__attribute__((visibility("default"))) int seedjudge_solve(const seedjudge_call* call);

/* These find things by name. A name that the call lacks ends the process with a message. */

__attribute__((noreturn)) static inline void seedjudge_missing(const char* what, const char* name) {
  fprintf(stderr, "this instance has no %s '%s'\n", what, name);
  exit(EXIT_FAILURE);
}

static inline const seedjudge_array* seedjudge_get_array(const seedjudge_call* call, const char* name) {
  for (uint64_t i = 0; i < call->array_count; ++i)
    if (strcmp(call->arrays[i].name, name) == 0) return &call->arrays[i];
  seedjudge_missing("array", name);
}

static inline int64_t seedjudge_get_parameter(const seedjudge_call* call, const char* name) {
  for (uint64_t i = 0; i < call->parameter_count; ++i)
    if (strcmp(call->parameters[i].name, name) == 0) return call->parameters[i].value;
  seedjudge_missing("parameter", name);
}

static inline const char* seedjudge_get_setting(const seedjudge_call* call, const char* name) {
  for (uint64_t i = 0; i < call->setting_count; ++i)
    if (strcmp(call->settings[i].name, name) == 0) return call->settings[i].value;
  seedjudge_missing("setting", name);
}

#ifdef __cplusplus
}
#endif
/* NOLINTEND(modernize-*, readability-identifier-naming) */

#endif
