#include "challenges/hypergraph/generator/gpu/gpu_math.cuh"
#include "common/hashing/sha256.hpp"
#include "common/launch.cuh"

namespace seedjudge::hypergraph {
namespace {

constexpr std::uint32_t sums_per_function = 512;
constexpr std::uint32_t threads_per_sum = 512;
constexpr std::uint32_t mantissas = 1 << 23;

template <class Function>
void add_checksums(std::uint64_t* sums, Function function) {
  gpu::for_each(sums_per_function * threads_per_sum, [=] __device__(std::size_t thread) {
    const std::uint32_t sign_and_exponent = thread / threads_per_sum;
    unsigned long long sum = 0;
    for (std::uint32_t mantissa = thread % threads_per_sum; mantissa < mantissas; mantissa += threads_per_sum) {
      const float output = function(__uint_as_float(sign_and_exponent * mantissas + mantissa));
      sum += std::uint64_t{__float_as_uint(output)} * (2 * mantissa + 1);
    }
    atomicAdd(reinterpret_cast<unsigned long long*>(sums + sign_and_exponent), sum);
  });
}

}  // namespace

Checksums checksums_on_gpu(GpuFunctions functions) {
  const auto tables = upload_tables(functions);
  const GpuMath math{tables.data()};
  const auto sums = gpu::Buffer<std::uint64_t>::zeros(3 * sums_per_function);
  add_checksums(sums.data(), [math] __device__(float x) { return math.lg2(x); });
  add_checksums(sums.data() + sums_per_function, [math] __device__(float x) { return math.ex2(x); });
  add_checksums(sums.data() + 2 * sums_per_function, [math] __device__(float x) { return math.rcp(x); });
  return sums.download();
}

const Checksums& hardware_checksums() {
  static const Checksums checksums = checksums_on_gpu(GpuFunctions::hardware);
  return checksums;
}

bool match_the_model(const Checksums& checksums) {
  constexpr std::string_view hash_for_the_model = "0e7cb7464a03a0250ca3cf62096a132bed35f1d8c33adf05fb7dd26e7f644300";
  return Sha256{}.add_array(checksums).finish().hex() == hash_for_the_model;
}

}  // namespace seedjudge::hypergraph
