// These compile as one, because nvcc takes longer over the standard headers than over a file of kernels.

#include "solvers/spgemm/simple.cu"
#include "solvers/spgemm/tuned.cu"
