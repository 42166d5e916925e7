// These compile as one, because nvcc takes longer over the standard headers than over a file of kernels.

#include "solvers/transpose/by_buckets.cu"
#include "solvers/transpose/by_radix.cu"
#include "solvers/transpose/dense.cu"
