#!/usr/bin/env bash
# Compiles every kernel with CUDA 12.0, the oldest that is supported and the one that Ubuntu 24.04 packages.
# It needs micromamba, and GCC 12 or earlier.
set -euo pipefail
cd "$(dirname "$0")/.."
top=$PWD/build-oldest-cuda
nvcc=$top/toolkit/bin/nvcc

[[ -x $nvcc ]] || micromamba create --quiet --yes --prefix "$top/toolkit" --channel conda-forge \
  cuda-version=12.0 cuda-nvcc-impl cuda-cudart-dev cuda-cudart-static cuda-cccl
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
