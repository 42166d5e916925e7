// Transposes a dense matrix of floats `passes` times over, so that its work can be set to a fraction of a percent.
// It builds as C++ for the host, and with nvcc for the device.
#include <seedjudge.h>

#ifdef __CUDACC__
__global__ void transpose(const volatile float* in, volatile float* out, int rows, int cols, int passes) {
  const int at = blockIdx.x * blockDim.x + threadIdx.x;
  for (int pass = 0; pass < passes && at < rows * cols; ++pass) out[at] = in[at % rows * cols + at / rows];
}
#endif

int seedjudge_solve(const seedjudge_call* call) {
  const int rows = seedjudge_get_parameter(call, "rows");
  const int cols = seedjudge_get_parameter(call, "cols");
  const int passes = atoi(seedjudge_get_setting(call, "passes"));
  const auto* in = static_cast<const float*>(seedjudge_get_array(call, "values")->data);
  auto* out = static_cast<float*>(call->allocate(call, "values", SEEDJUDGE_F32, rows * cols));
#ifdef __CUDACC__
  transpose<<<(rows * cols + 255) / 256, 256, 0, static_cast<cudaStream_t>(call->stream)>>>(in, out, rows, cols,
                                                                                            passes);
#else
  for (int pass = 0; pass < passes; ++pass)
    for (int at = 0; at < rows * cols; ++at) out[at] = in[at % rows * cols + at / rows];
#endif
  return 0;
}
