#include "solvers/sparse/cusparse.hpp"
#include "common/text/format.hpp"
#include "solvers/spgemm/gpu_solvers.hpp"
#include "solvers/spgemm/result.hpp"

namespace seedjudge::spgemm {
namespace {

using namespace sparse;

template <class Descriptor>
using Owned = std::unique_ptr<Descriptor, cusparseStatus_t (*)(Descriptor*)>;

template <class Descriptor>
Owned<Descriptor> own(Descriptor* descriptor, const char* destroy) {
  return {descriptor, reinterpret_cast<cusparseStatus_t (*)(Descriptor*)>(Cusparse::get().find(destroy))};
}

Owned<cusparseSpMatDescr> describe(const DeviceMatrix& matrix) {
  cusparseSpMatDescr_t descriptor = nullptr;
  SEEDJUDGE_CALL(Cusparse::get(), cusparseCreateCsr, &descriptor, matrix.rows, matrix.cols, matrix.entries,
                 matrix.row_index.data(), matrix.columns.data(), matrix.values.data(), CUSPARSE_INDEX_32I,
                 CUSPARSE_INDEX_32I, CUSPARSE_INDEX_BASE_ZERO, data_type_of(matrix.precision));
  return own(descriptor, "cusparseDestroySpMat");
}

template <class T>
DeviceMatrix multiply_with(cusparseSpGEMMAlg_t algorithm, float chunk_fraction, const DeviceMatrix& a,
                           const DeviceMatrix& b, const Allocate& allocate) {
  using Scratch = gpu::Buffer<std::byte>;
  const Cusparse& library = Cusparse::get();
  DeviceMatrix c = allocate(0, gpu::Buffer<Index>(a.row_index_size()));
  const auto a_descriptor = describe(a);
  const auto b_descriptor = describe(b);
  const auto c_descriptor = describe(c);
  cusparseSpGEMMDescr_t created = nullptr;
  SEEDJUDGE_CALL(library, cusparseSpGEMM_createDescr, &created);
  const auto plan = own(created, "cusparseSpGEMM_destroyDescr");
  const T one = 1;
  const T zero = 0;
  // Every step begins with the same arguments.
#define SEEDJUDGE_STEP(function, ...)                                                                   \
  SEEDJUDGE_CALL(library, function, library.handle, CUSPARSE_OPERATION_NON_TRANSPOSE,                   \
                 CUSPARSE_OPERATION_NON_TRANSPOSE, &one, a_descriptor.get(), b_descriptor.get(), &zero, \
                 c_descriptor.get(), data_type_of(a.precision), algorithm, __VA_ARGS__)

  std::size_t work_bytes = 0;
  SEEDJUDGE_STEP(cusparseSpGEMM_workEstimation, plan.get(), &work_bytes, nullptr);
  const Scratch work(work_bytes);
  SEEDJUDGE_STEP(cusparseSpGEMM_workEstimation, plan.get(), &work_bytes, work.data());

  std::size_t compute_bytes = 0;
  if (algorithm == CUSPARSE_SPGEMM_ALG1) {
    SEEDJUDGE_STEP(cusparseSpGEMM_compute, plan.get(), &compute_bytes, nullptr);
  } else {
    std::size_t bytes = 0;
    SEEDJUDGE_STEP(cusparseSpGEMM_estimateMemory, plan.get(), chunk_fraction, &bytes, nullptr, nullptr);
    const Scratch estimate(bytes);
    SEEDJUDGE_STEP(cusparseSpGEMM_estimateMemory, plan.get(), chunk_fraction, &bytes, estimate.data(), &compute_bytes);
  }
  const Scratch compute(compute_bytes);
  SEEDJUDGE_STEP(cusparseSpGEMM_compute, plan.get(), &compute_bytes, compute.data());

  std::int64_t rows = 0;
  std::int64_t cols = 0;
  std::int64_t entries = 0;
  SEEDJUDGE_CALL(library, cusparseSpMatGetSize, c_descriptor.get(), &rows, &cols, &entries);
  c = allocate(entries, std::move(c.row_index));
  if (entries == 0) {
    c.row_index.fill_bytes(0);
    return c;
  }
  SEEDJUDGE_CALL(library, cusparseCsrSetPointers, c_descriptor.get(), c.row_index.data(), c.columns.data(),
                 c.values.data());
  SEEDJUDGE_STEP(cusparseSpGEMM_copy, plan.get());
#undef SEEDJUDGE_STEP
  return c;
}

/// Users number them from 1, as cuSPARSE does.
constexpr std::array algorithms{CUSPARSE_SPGEMM_ALG1, CUSPARSE_SPGEMM_ALG2, CUSPARSE_SPGEMM_ALG3};

/// Calls `solve` with the algorithm that the settings choose, or with each in turn until one succeeds. Returns the
/// notes.
Facts choose_algorithm(const Settings& settings, Progress& progress,
                       const std::function<void(const Multiply&)>& solve) {
  // Do these outside the retries, because no other algorithm would fix their errors.
  const double chunk_fraction = static_cast<double>(settings.integer("chunk", 1, 100)) / 100;
  const std::string version = Cusparse::get().version();

  const auto solve_with = [&](std::size_t number) {
    const cusparseSpGEMMAlg_t algorithm = algorithms.at(number - 1);
    solve([&](const DeviceMatrix& a, const DeviceMatrix& b, const Allocate& allocate) {
      return with_value_type(a.precision,
                             [&]<class T>(T) { return multiply_with<T>(algorithm, chunk_fraction, a, b, allocate); });
    });
    Facts notes{{"cusparse", version}, {"algorithm", formatted("ALG{}", number)}};
    if (algorithm == CUSPARSE_SPGEMM_ALG3) notes.push_back({"chunk_fraction", chunk_fraction});
    return notes;
  };
  if (settings.text("algorithm") != "auto") return solve_with(settings.integer("algorithm", 1, algorithms.size()));
  for (std::size_t number = 1; number < algorithms.size(); ++number) {
    try {
      return solve_with(number);
    } catch (const std::runtime_error& error) {
      progress.warn(formatted("cuSPARSE's ALG{} gave up: {}", number, error.what()));
    }
  }
  return solve_with(algorithms.size());
}

Solved<Matrix> solve_with_cusparse(const Instance& instance, const SolveRequest& request) {
  refuse_plainly_oversized(instance);
  Solved<Matrix> solved;
  Facts notes = choose_algorithm(request.settings, request.context.progress,
                                 [&](const Multiply& multiply) { solved = solve_on_gpu(instance, request, multiply); });
  solved.notes = std::move(notes);
  return solved;
}

Facts solve_call_with_cusparse(const seedjudge_call& call, const Settings& settings) {
  return choose_algorithm(settings, Progress::silent(),
                          [&](const Multiply& multiply) { solve_call(call, settings, multiply); });
}

const SolverRegistration<SparseProduct> peer{
    {.name = "cusparse",
     .summary = "A baseline: NVIDIA's cusparseSpGEMM, which sums in an order of its own",
     .device = Device::gpu,
     .settings = {result_setting(),
                  {"algorithm", "auto", "auto takes the first that succeeds", {"auto", "1", "2", "3"}},
                  {"chunk", "20", "the percentage of the products that algorithm 3 holds at once"}}},
    solve_with_cusparse,
    solve_call_with_cusparse};

}  // namespace
}  // namespace seedjudge::spgemm
