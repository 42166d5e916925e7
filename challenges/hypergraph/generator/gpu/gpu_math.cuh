#pragma once

#include "challenges/hypergraph/generator/gpu/gpu_check.hpp"
#include "challenges/hypergraph/generator/special_functions.hpp"
#include "common/gpu/cuda.hpp"

namespace seedjudge::hypergraph {

/// The model's tables on the device, or nothing if the hardware's instructions are to be used.
inline gpu::Buffer<QuadraticTables> upload_tables(GpuFunctions functions) {
  return gpu::Buffer{std::span{&quadratic_tables, functions == GpuFunctions::model ? 1U : 0U}};
}

/// The approximate instructions, or their model if there are tables. Few keys are computed, so the branch is cheap.
struct GpuMath {
  __device__ float lg2(float value) const {
    if (tables != nullptr) return ModelMath{tables}.lg2(value);
    asm("lg2.approx.ftz.f32 %0, %0;" : "+f"(value));
    return value;
  }

  __device__ float ex2(float value) const {
    if (tables != nullptr) return ModelMath{tables}.ex2(value);
    asm("ex2.approx.ftz.f32 %0, %0;" : "+f"(value));
    return value;
  }

  __device__ float rcp(float value) const {
    if (tables != nullptr) return ModelMath{tables}.rcp(value);
    asm("rcp.approx.ftz.f32 %0, %0;" : "+f"(value));
    return value;
  }

  const QuadraticTables* tables;
};

}  // namespace seedjudge::hypergraph
