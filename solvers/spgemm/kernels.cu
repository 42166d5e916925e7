// These compile as one, because nvcc takes longer over the standard headers than over a file of kernels.

#include "solvers/spgemm/gpu/simple.cu"
#include "solvers/spgemm/gpu/sorted_rows.cu"
#include "solvers/spgemm/gpu/tuned.cu"
