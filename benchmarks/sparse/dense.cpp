// Times the dense GPU transpose and a copy of the same matrix in the same way: back to back, waiting for the device
// after each call. Exits 1 if the transpose has less than 95% of the copy's speed.

#include <cstdio>

#include "benchmarks/median.hpp"
#include "solvers/transpose/kernels.hpp"

namespace seedjudge::transpose {
namespace {

bool meets_target(sparse::Index rows, sparse::Index cols, sparse::Precision precision) {
  constexpr double target = 0.95;
  constexpr std::size_t repeats = 21;
  DeviceMatrix matrix = DeviceMatrix::for_result({sparse::Layout::dense, precision, rows, cols, rows * cols});
  const DeviceMatrix out = DeviceMatrix::for_result(matrix.transposed());
  matrix.values.fill_bytes(1);
  const auto time = [](auto work) {
    return median_milliseconds(repeats, [&] {
      work();
      gpu::synchronize();
    });
  };
  const double copying = time([&] { gpu::copy(out.values.data(), matrix.values.data(), matrix.values.size()); });
  const double transposing = time([&] { transpose_through_tiles(matrix, out); });
  const bool met = copying / transposing >= target;
  std::printf("%u x %u, %s: %.3f ms, copy %.3f ms, %.1f%%: %s\n", rows, cols, std::string{name_of(precision)}.c_str(),
              transposing, copying, 100 * copying / transposing, met ? "met" : "MISSED");
  return met;
}

}  // namespace
}  // namespace seedjudge::transpose

int main() try {
  using namespace seedjudge;
  gpu::start();
  bool met = true;
  for (const sparse::Precision precision : {sparse::Precision::f32, sparse::Precision::f64}) {
    met &= transpose::meets_target(16384, 16384, precision);
    met &= transpose::meets_target(16383, 16411, precision);
  }
  return met ? 0 : 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
