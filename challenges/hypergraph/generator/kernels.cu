// These compile as one, because nvcc takes longer over the standard headers than over a file of kernels.

#include "challenges/hypergraph/generator/gpu_check.cu"
#include "challenges/hypergraph/generator/sample_gpu.cu"
