#!/usr/bin/env bash
# Compiles every kernel with CUDA 12.0, the oldest that is supported and the one that Ubuntu 24.04 packages.
# It needs micromamba, and GCC 12 or earlier.
set -euo pipefail
cd "$(dirname "$0")/.."
top=$PWD/build-oldest-cuda
nvcc=$top/toolkit/bin/nvcc

from_conda_forge() { micromamba "$1" --yes --prefix "$top/toolkit" --channel conda-forge "${@:2}" > /dev/null; }
if [[ ! -f $top/toolkit/targets/x86_64-linux/include/curand_kernel.h ]]; then
  from_conda_forge create cuda-version=12.0 cuda-nvcc-impl cuda-cudart-dev cuda-cudart-static cuda-cccl
  # Only its headers are used. They are those of CUDA 12.1, as a mirror may lack those of 12.0.
  from_conda_forge install --no-deps libcurand-dev=10.3.2
fi
"$nvcc" --version | grep 'release 12\.0,'

# Compiles only the .cu files of a project. Takes its source folder, its build folder and any CMake options.
compile_kernels() {
  cmake -G Ninja -S "$1" -B "$2" -DCUDAToolkit_ROOT="$top/toolkit" -DCMAKE_CUDA_COMPILER="$nvcc" \
    -DCMAKE_CUDA_ARCHITECTURES='75-virtual;90-real' "${@:3}"
  local objects
  objects=$(ninja -C "$2" -t targets all | grep --only-matching '^.*\.cu\.o:' | tr --delete :)
  xargs ninja -C "$2" -j "$(nproc)" <<< "$objects"
}

compile_kernels . "$top/seedjudge" -DSEEDJUDGE_CUDA=ON -DSEEDJUDGE_WERROR=ON -DSEEDJUDGE_BENCHMARKS=ON
compile_kernels examples/cuda "$top/examples" -Dseedjudge_DIR="$top/seedjudge"
