// The outline of a solver. It answers with the instance itself, so it is rejected until you write your own answer. Both
// arrays hold the bytes of a file, without a closing zero.
#include <seedjudge.h>

int seedjudge_solve(const seedjudge_call* call) {
  const seedjudge_array* instance = seedjudge_get_array(call, "instance");
  memcpy(call->allocate(call, "solution", SEEDJUDGE_U8, instance->size), instance->data, instance->size);
  return 0;
}
