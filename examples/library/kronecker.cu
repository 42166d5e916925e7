// Computes a block by the definition: g(a, b, c) is the mean over S_n of the product of the three characters. The host
// finds the characters, and a thread sums each coefficient.
#include "characters.h"
#include "gpu.cuh"

int seedjudge_solve(const seedjudge_call* call) {
  const int n = seedjudge_get_parameter(call, "n");
  if (seedjudge_get_parameter(call, "task") != 2 || n > MAX_N) {
    fputs("this solver takes only blocks up to n=24, such as --track n=20,m=64\n", stderr);
    return 1;
  }
  Gpu gpu{call};
  const int64_t side = seedjudge_get_parameter(call, "count"), width = 1 + 3 * side;
  const char* lists[] = {"lambdas", "mus", "nus"};
  std::vector<uint8_t> shapes(3 * side * n);
  for (int i = 0; i < 3; ++i) gpu.copy(&shapes[i * side * n], gpu.input<uint8_t>(lists[i]), side * n);
  std::vector<double> characters(MAX_CLASSES * width);
  const int64_t size = fill_characters(n, shapes.data(), 3 * side, characters.data()) * width;
  const double* table = gpu.copy(gpu.zeros<double>(size), characters.data(), size);

  uint64_t* values = gpu.answer<uint64_t>("values", SEEDJUDGE_U64, side * side * side);
  gpu.for_each(side * side * side, [=] __device__(int64_t i) {
    const int64_t a = 1 + i / side / side, b = 1 + side + i / side % side, c = 1 + 2 * side + i % side;
    double sum = 0;
    for (const double* row = table; row < table + size; row += width) sum += row[0] * row[a] * row[b] * row[c];
    values[i] = static_cast<uint64_t>(sum + 0.5);
  });
  return 0;
}
