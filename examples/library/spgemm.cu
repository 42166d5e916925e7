// A thread makes each row of the product by merging rows of B: once to count its entries, and once to write them.
// Long rows leave most of the GPU idle, which is the first thing to improve.
#include <climits>
#include <numeric>

#include "gpu.cuh"

template <class T>
struct Matrix {
  const int *offsets, *columns;
  const T* values;
};

// Returns the row's length, and writes the row if `columns` is not null. `cursors` has a place in B for each entry of
// A.
template <class T>
__device__ int merge_row(Matrix<T> a, Matrix<T> b, int64_t row, int* cursors, int* columns, T* values) {
  const int begin = a.offsets[row], end = a.offsets[row + 1];
  const auto column_at = [&](int i) {
    return cursors[i] < b.offsets[a.columns[i] + 1] ? b.columns[cursors[i]] : INT_MAX;
  };
  for (int i = begin; i < end; ++i) cursors[i] = b.offsets[a.columns[i]];
  for (int length = 0;; ++length) {
    int column = INT_MAX;
    for (int i = begin; i < end; ++i) column = min(column, column_at(i));
    if (column == INT_MAX) return length;
    T sum = 0;
    for (int i = begin; i < end; ++i)
      if (column_at(i) == column) sum += a.values[i] * b.values[cursors[i]++];
    if (columns == nullptr) continue;
    columns[length] = column;
    values[length] = sum;
  }
}

template <class T>
void multiply(const seedjudge_call* call, uint32_t type) {
  Gpu gpu{call};
  const int64_t rows = seedjudge_get_parameter(call, "rows");
  const Matrix<T> a{gpu.input<int>("a_offsets"), gpu.input<int>("a_columns"), gpu.input<T>("a_values")};
  const Matrix<T> b{gpu.input<int>("b_offsets"), gpu.input<int>("b_columns"), gpu.input<T>("b_values")};
  int* cursors = gpu.zeros<int>(seedjudge_get_array(call, "a_columns")->size);
  int64_t* lengths = gpu.zeros<int64_t>(rows + 1);
  gpu.for_each(rows,
               [=] __device__(int64_t row) { lengths[row] = merge_row<T>(a, b, row, cursors, nullptr, nullptr); });

  std::vector<int64_t> starts = gpu.download(lengths, rows + 1);
  std::exclusive_scan(starts.begin(), starts.end(), starts.begin(), int64_t{0});
  const int64_t* offsets = gpu.copy(gpu.answer<int64_t>("offsets", SEEDJUDGE_I64, rows + 1), starts.data(), rows + 1);
  int* columns = gpu.answer<int>("columns", SEEDJUDGE_I32, starts.back());
  T* values = gpu.answer<T>("values", type, starts.back());
  gpu.for_each(rows, [=] __device__(int64_t row) {
    merge_row(a, b, row, cursors, columns + offsets[row], values + offsets[row]);
  });
}

int seedjudge_solve(const seedjudge_call* call) {
  const uint32_t type = seedjudge_get_array(call, "a_values")->type;
  type == SEEDJUDGE_F32 ? multiply<float>(call, type) : multiply<double>(call, type);
  return 0;
}
