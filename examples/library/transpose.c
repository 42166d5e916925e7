// Transposes a sparse matrix by a counting sort on its columns, and a dense one entry by entry.
#include <seedjudge.h>

static void copy_value(const seedjudge_array* values, int64_t from, void* result, int64_t to) {
  if (values->type == SEEDJUDGE_F32)
    ((float*)result)[to] = ((const float*)values->data)[from];
  else
    ((double*)result)[to] = ((const double*)values->data)[from];
}

int seedjudge_solve(const seedjudge_call* call) {
  const int64_t rows = seedjudge_get_parameter(call, "rows");
  const int64_t cols = seedjudge_get_parameter(call, "cols");
  const seedjudge_array* values = seedjudge_get_array(call, "values");
  void* t_values = call->allocate(call, "values", values->type, values->size);
  if (seedjudge_get_parameter(call, "dense")) {
    for (int64_t row = 0; row < rows; ++row)
      for (int64_t col = 0; col < cols; ++col) copy_value(values, row * cols + col, t_values, col * rows + row);
    return 0;
  }

  const int32_t* offsets = (const int32_t*)seedjudge_get_array(call, "offsets")->data;
  const int32_t* columns = (const int32_t*)seedjudge_get_array(call, "columns")->data;
  int32_t* t_offsets = (int32_t*)call->allocate(call, "offsets", SEEDJUDGE_I32, cols + 1);
  int32_t* t_columns = (int32_t*)call->allocate(call, "columns", SEEDJUDGE_I32, values->size);
  memset(t_offsets, 0, (cols + 1) * sizeof(int32_t));
  for (int32_t i = 0; i < offsets[rows]; ++i) ++t_offsets[columns[i]];
  for (int64_t col = 0; col < cols; ++col) t_offsets[col + 1] += t_offsets[col];
  // Each offset is now the end of its row. Filling the rows backwards brings it to the start.
  for (int32_t row = (int32_t)rows - 1; row >= 0; --row)
    for (int32_t i = offsets[row]; i < offsets[row + 1]; ++i) {
      const int32_t at = --t_offsets[columns[i]];
      t_columns[at] = row;
      copy_value(values, i, t_values, at);
    }
  return 0;
}
