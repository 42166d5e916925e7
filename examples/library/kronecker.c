// Computes a block by the definition: g(a, b, c) is the mean over S_n of the product of the three characters.
#include <seedjudge.h>

#include "characters.h"

int seedjudge_solve(const seedjudge_call* call) {
  const int n = (int)seedjudge_get_parameter(call, "n");
  if (seedjudge_get_parameter(call, "task") != 2 || n > MAX_N) {
    fputs("this solver takes only blocks up to n=24, such as --track n=20,m=64\n", stderr);
    return 1;
  }
  const int64_t side = seedjudge_get_parameter(call, "count"), width = 1 + 3 * side;
  const char* lists[] = {"lambdas", "mus", "nus"};
  uint8_t* shapes = (uint8_t*)malloc(3 * side * n);
  for (int i = 0; i < 3; ++i) memcpy(shapes + i * side * n, seedjudge_get_array(call, lists[i])->data, side * n);
  double* table = (double*)malloc(MAX_CLASSES * width * sizeof(double));
  const int classes = fill_characters(n, shapes, 3 * side, table);

  uint64_t* values = (uint64_t*)call->allocate(call, "values", SEEDJUDGE_U64, side * side * side);
  for (int64_t i = 0; i < side * side * side; ++i) {
    const int64_t a = 1 + i / side / side, b = 1 + side + i / side % side, c = 1 + 2 * side + i % side;
    double sum = 0;
    for (const double* row = table; row < table + classes * width; row += width)
      sum += row[0] * row[a] * row[b] * row[c];
    values[i] = (uint64_t)(sum + 0.5);
  }
  free(shapes);
  free(table);
  return 0;
}
