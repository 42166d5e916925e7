// The work of the Python module's calls, in C++. targets.py loads this beside the module and times both.
#include <ctime>

#include "arena/pipeline.hpp"
#include "challenges/hypergraph/challenge.hpp"
#include "challenges/kronecker/characters.hpp"
#include "challenges/registry.hpp"
#include "challenges/spgemm/challenge.hpp"
#include "challenges/transpose/challenge.hpp"

namespace {

using namespace seedjudge;
using hypergraph::Partitioning;

struct Csr {
  std::uint32_t rows;
  std::uint32_t cols;
  const std::uint32_t* offsets;
  const std::uint32_t* columns;
  const double* values;
};

ThreadPool one_thread{1};
const Resources resources{.threads = one_thread, .device = Device::cpu};
std::optional<AnyInstance> held;
std::optional<AnySolution> held_solution;

sparse::Matrix matrix_of(const Csr& csr) {
  const std::size_t entries = csr.offsets[csr.rows];
  return sparse::csr_matrix(csr.rows, csr.cols, borrow(std::span{csr.offsets, csr.rows + 1}),
                            borrow(std::span{csr.columns, entries}), borrow(std::span{csr.values, entries}));
}

template <Challenge C>
void answer(typename C::Instance made, const char* settings = "") {
  const AnyInstance instance = AnyInstance::holding(std::move(made));
  const Plan plan{
      {{.challenge = find_challenge(C::name), .in_memory = instance}, {.settings = Settings::parse(settings)}},
      Device::cpu};
  execute(plan, {.instance = instance, .is_judged = false}, resources);
}

InstanceRequest held_instance() { return {.challenge = find_challenge("transpose"), .in_memory = held}; }

double thread_seconds() {
  timespec now{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return static_cast<double>(now.tv_sec) + 1e-9 * static_cast<double>(now.tv_nsec);
}

template <class Work>
double seconds_of(const Work& work) {
  const double start = thread_seconds();
  work();
  return thread_seconds() - start;
}

}  // namespace

extern "C" {

double time_partition(const Csr* csr) {
  return seconds_of([&] {
    const sparse::Matrix edges = matrix_of(*csr);
    answer<Partitioning>(
        Partitioning::from_arrays(Settings::parse("parts=2"),
                                  {.nodes = csr->cols, .offsets = edges.row_index, .pins = edges.columns}),
        "effort=fast");
  });
}

double time_spgemm(const Csr* csr) {
  using spgemm::SparseProduct;
  return seconds_of([&] { answer<SparseProduct>(SparseProduct::from_arrays({matrix_of(*csr)}, {one_thread})); });
}

double time_transpose(const Csr* csr) {
  using transpose::Transposition;
  return seconds_of([&] { answer<Transposition>(Transposition::from_arrays(matrix_of(*csr), {one_thread})); });
}

double time_kronecker(int n) {
  return seconds_of([&] {
    const auto hook = kronecker::Partition::of(std::vector{n - 1, 1});
    const std::vector<kronecker::Triple> triples{{hook, hook, hook}};
    coefficients_of(triples, kronecker::Characters{n, one_thread}, {one_thread});
  });
}

/// Makes the instance and the solution that the next two functions use.
void hold(const char* track) {
  const InstanceSource source{{find_challenge("transpose"), Settings::parse(track), Seed::from_text("calls")}};
  held = make_instance(source, resources).instance;
  held_solution = solve({held_instance()}, resources).solver.value().solution;
}

double time_solve() {
  return seconds_of([] { solve({held_instance()}, resources); });
}

double time_verify() {
  return seconds_of([] { verify(held_instance(), held_solution.value(), resources); });
}
}
