// The files for every GPU are compiled as one, because parsing their headers costs more than their own code does.
#include "solvers/kronecker/baseline.cu"
#include "solvers/kronecker/gpu_products.cu"
