// Gustavson's algorithm: each row of the product is summed in a dense array. A first pass counts the rows' entries.
#include <seedjudge.h>

typedef struct {
  const int32_t *offsets, *columns;
  const seedjudge_array* values;
} Matrix;

static Matrix get_matrix(const seedjudge_call* call, const char* offsets, const char* columns, const char* values) {
  const Matrix matrix = {(const int32_t*)seedjudge_get_array(call, offsets)->data,
                         (const int32_t*)seedjudge_get_array(call, columns)->data, seedjudge_get_array(call, values)};
  return matrix;
}

static double value_at(const Matrix* m, int32_t i) {
  return m->values->type == SEEDJUDGE_F32 ? ((const float*)m->values->data)[i] : ((const double*)m->values->data)[i];
}

// Sums a row of the product into `sums`, lists its columns in any order, and returns how many there are.
static int32_t sum_row(const Matrix* a, const Matrix* b, int64_t row, char* is_listed, double* sums, int32_t* listed) {
  int32_t count = 0;
  for (int32_t i = a->offsets[row]; i < a->offsets[row + 1]; ++i)
    for (int32_t j = b->offsets[a->columns[i]]; j < b->offsets[a->columns[i] + 1]; ++j) {
      const int32_t column = b->columns[j];
      if (!is_listed[column]) {
        is_listed[column] = 1;
        sums[column] = 0;
        listed[count++] = column;
      }
      sums[column] += value_at(a, i) * value_at(b, j);
    }
  for (int32_t i = 0; i < count; ++i) is_listed[listed[i]] = 0;
  return count;
}

static int ascending(const void* one, const void* other) { return *(const int32_t*)one - *(const int32_t*)other; }

int seedjudge_solve(const seedjudge_call* call) {
  const int64_t rows = seedjudge_get_parameter(call, "rows");
  const int64_t cols = seedjudge_get_parameter(call, "cols");
  const Matrix a = get_matrix(call, "a_offsets", "a_columns", "a_values");
  const Matrix b = get_matrix(call, "b_offsets", "b_columns", "b_values");
  char* is_listed = (char*)calloc(cols, 1);
  double* sums = (double*)calloc(cols, sizeof(double));
  int32_t* listed = (int32_t*)calloc(cols, sizeof(int32_t));

  int64_t* offsets = (int64_t*)call->allocate(call, "offsets", SEEDJUDGE_I64, rows + 1);
  offsets[0] = 0;
  for (int64_t row = 0; row < rows; ++row)
    offsets[row + 1] = offsets[row] + sum_row(&a, &b, row, is_listed, sums, listed);

  int32_t* columns = (int32_t*)call->allocate(call, "columns", SEEDJUDGE_I32, offsets[rows]);
  void* values = call->allocate(call, "values", a.values->type, offsets[rows]);
  for (int64_t row = 0; row < rows; ++row) {
    const int32_t count = sum_row(&a, &b, row, is_listed, sums, columns + offsets[row]);
    qsort(columns + offsets[row], count, sizeof(int32_t), ascending);
    for (int64_t i = offsets[row]; i < offsets[row + 1]; ++i)
      if (a.values->type == SEEDJUDGE_F32)
        ((float*)values)[i] = (float)sums[columns[i]];
      else
        ((double*)values)[i] = sums[columns[i]];
  }
  free(is_listed);
  free(sums);
  free(listed);
  return 0;
}
