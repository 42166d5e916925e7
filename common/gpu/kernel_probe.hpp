#pragma once

#include <cuda_runtime_api.h>

namespace seedjudge::gpu {

/// Makes the driver load an empty kernel. It is compiled for the same GPUs as all other kernels, so it loads if they
/// do.
cudaError_t load_probe_kernel();
void launch_probe_kernel();

}  // namespace seedjudge::gpu
