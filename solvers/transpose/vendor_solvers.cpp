#include <cublas_v2.h>

#include "challenges/transpose/challenge.hpp"
#include "solvers/sparse/cusparse.hpp"
#include "solvers/transpose/gpu_solvers.hpp"

namespace seedjudge::transpose {
namespace {

using namespace sparse;

void csr_to_csc(const DeviceMatrix& a, const DeviceMatrix& out) {
  const Cusparse& library = Cusparse::get();
  const auto ints = [](const gpu::Buffer<Index>& indices) { return reinterpret_cast<int*>(indices.data()); };
  const auto with_arguments = [&](auto call) {
    call(library.handle, a.rows, a.cols, a.entries, a.values.data(), ints(a.row_index), ints(a.columns),
         out.values.data(), ints(out.row_index), ints(out.columns), data_type_of(a.precision), CUSPARSE_ACTION_NUMERIC,
         CUSPARSE_INDEX_BASE_ZERO, CUSPARSE_CSR2CSC_ALG1);
  };
  std::size_t bytes = 0;
  with_arguments([&](auto... all) { SEEDJUDGE_CALL(library, cusparseCsr2cscEx2_bufferSize, all..., &bytes); });
  const gpu::Buffer<std::byte> scratch(bytes);
  with_arguments([&](auto... all) { SEEDJUDGE_CALL(library, cusparseCsr2cscEx2, all..., scratch.data()); });
}

struct Cublas : VendorLibrary {
  Cublas() : VendorLibrary{"cublas", CUBLAS_VER_MAJOR} {
    SEEDJUDGE_CALL(*this, cublasCreate_v2, &handle);
    SEEDJUDGE_CALL(*this, cublasSetStream_v2, handle, cudaStreamPerThread);
  }

  /// cuBLAS is column-major, so it sees the matrix as cols x rows.
  template <class T, class Geam>
  void geam(const char* name, const DeviceMatrix& a, const DeviceMatrix& out) const {
    const T one = 1;
    const T zero = 0;
    call<Geam>(name, handle, CUBLAS_OP_T, CUBLAS_OP_N, a.rows, a.cols, &one, a.values_as<T>(), a.cols, &zero,
               out.values_as<T>(), a.rows, out.values_as<T>(), a.rows);
  }

  static const Cublas& get() {
    static const Cublas library;
    return library;
  }

  cublasHandle_t handle = nullptr;
};

void transpose_by_geam(const DeviceMatrix& a, const DeviceMatrix& out) {
  if (a.precision == Precision::f32) return Cublas::get().geam<float, decltype(cublasSgeam)>("cublasSgeam", a, out);
  Cublas::get().geam<double, decltype(cublasDgeam)>("cublasDgeam", a, out);
}

const SolverRegistration<Transposition> cusparse_peer{
    {.name = "cusparse", .summary = "A baseline, sparse only: NVIDIA's cusparseCsr2cscEx2", .device = Device::gpu},
    [](const Instance& instance, const SolveRequest& request) {
      require_layout(instance.matrix, Layout::csr, "cusparse");
      const std::string version = Cusparse::get().version();
      Solved<Matrix> solved = solve_on_gpu(instance.matrix, request, csr_to_csc);
      solved.notes = {{"cusparse", version}};
      return solved;
    },
    [](const seedjudge_call& call, const Settings& /*settings*/) {
      solve_call(call, csr_to_csc, Layout::csr, "cusparse");
      return Facts{{"cusparse", Cusparse::get().version()}};
    }};

const SolverRegistration<Transposition> cublas_peer{
    {.name = "cublas", .summary = "A baseline, dense only: NVIDIA's cublasSgeam or cublasDgeam", .device = Device::gpu},
    [](const Instance& instance, const SolveRequest& request) {
      require_layout(instance.matrix, Layout::dense, "cublas");
      const std::string version = Cublas::get().version();
      Solved<Matrix> solved = solve_on_gpu(instance.matrix, request, transpose_by_geam);
      solved.notes = {{"cublas", version}};
      return solved;
    },
    [](const seedjudge_call& call, const Settings& /*settings*/) {
      solve_call(call, transpose_by_geam, Layout::dense, "cublas");
      return Facts{{"cublas", Cublas::get().version()}};
    }};

}  // namespace
}  // namespace seedjudge::transpose
