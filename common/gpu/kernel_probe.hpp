#pragma once

#include <cuda_runtime_api.h>

namespace seedjudge::gpu {

/// Has the driver load an empty kernel, which is compiled for the same GPUs as all the others.
cudaError_t load_probe_kernel();
void launch_probe_kernel();

}  // namespace seedjudge::gpu
