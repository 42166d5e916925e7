// Gathers the entries of each column with atomic additions, then ranks them by row. Ranking takes the square of a
// column's length, which is the first thing to improve.
#include <numeric>

#include "gpu.cuh"

template <class T>
void transpose(const seedjudge_call* call, const seedjudge_array& array) {
  Gpu gpu{call};
  const int64_t rows = seedjudge_get_parameter(call, "rows"), cols = seedjudge_get_parameter(call, "cols");
  const int64_t entries = array.size;
  const T* values = gpu.input<T>("values");
  T* t_values = gpu.answer<T>("values", array.type, entries);
  if (seedjudge_get_parameter(call, "dense"))
    return gpu.for_each(entries, [=] __device__(int64_t i) { t_values[i % cols * rows + i / cols] = values[i]; });

  const int *offsets = gpu.input<int>("offsets"), *columns = gpu.input<int>("columns");
  int *counts = gpu.zeros<int>(cols + 1), *arrival = gpu.zeros<int>(entries), *unsorted = gpu.zeros<int>(entries);
  gpu.for_each(entries, [=] __device__(int64_t i) { arrival[i] = atomicAdd(&counts[columns[i]], 1); });
  std::vector<int> starts = gpu.download(counts, cols + 1);
  std::exclusive_scan(starts.begin(), starts.end(), starts.begin(), 0);
  const int* t_offsets = gpu.copy(gpu.answer<int>("offsets", SEEDJUDGE_I32, cols + 1), starts.data(), cols + 1);

  int* t_columns = gpu.answer<int>("columns", SEEDJUDGE_I32, entries);
  gpu.for_each(rows, [=] __device__(int64_t row) {
    for (int i = offsets[row]; i < offsets[row + 1]; ++i) unsorted[t_offsets[columns[i]] + arrival[i]] = row;
  });
  gpu.for_each(entries, [=] __device__(int64_t i) {
    const int begin = t_offsets[columns[i]], end = t_offsets[columns[i] + 1], row = unsorted[begin + arrival[i]];
    int at = begin;
    for (int j = begin; j < end; ++j) at += unsorted[j] < row;
    t_columns[at] = row;
    t_values[at] = values[i];
  });
}

int seedjudge_solve(const seedjudge_call* call) {
  const seedjudge_array& values = *seedjudge_get_array(call, "values");
  values.type == SEEDJUDGE_F32 ? transpose<float>(call, values) : transpose<double>(call, values);
  return 0;
}
