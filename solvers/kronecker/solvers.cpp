#include <cmath>

#include "challenges/kronecker/challenge.hpp"
#include "challenges/kronecker/table/products.hpp"
#include "common/report/facts.hpp"
#include "common/text/format.hpp"
#include "solvers/deadline.hpp"
#include "solvers/estimates.hpp"

#if SEEDJUDGE_HAS_CUDA
#include "common/gpu/cuda.hpp"
#include "solvers/kronecker/gpu_products.hpp"
#endif

namespace seedjudge::kronecker {
namespace {

ResidueTable table_of(std::span<const Partition> rows, const Context& context) {
  return ResidueTable::make(rows, Characters{rows.front().size(), context.threads}, context);
}

Facts notes_on(const ResidueTable& table) {
  return {count_fact("primes", table.modulus.primes),
          count_fact("heavy_classes", table.heavy_classes() + 1),
          {"error_bound", table.error_bound},
          {"error_allowed", table.modulus.product / 2.0}};
}

/// Nearly all the work for a list is in computing characters, so every solver does it on the CPU.
Coefficients solve_list(const Instance& instance, const Context& context) {
  const auto& list = std::get<ListJob>(instance);
  const std::vector<Wide> found = coefficients_of(list.triples, Characters{list.largest_n(), context.threads}, context);
  const Array<Wide> values = allocate_coefficients(found.size());
  std::ranges::copy(found, values.begin());
  return {instance, values};
}

const std::vector<std::string> instruction_names{"portable", "avx2", "avx512-vnni", "best"};

Instructions instructions_in(const Settings& settings) {
  if (settings.text("instructions") == "best") return best_instructions();
  const auto chosen = static_cast<Instructions>(settings.choice("instructions", instruction_names));
  if (chosen > best_instructions())
    throw MachineError{ErrorCode::missing_dependency,
                       formatted("this processor has no {}", settings.text("instructions"))};
  return chosen;
}

Solved<Solution> solve_on_cpu(const Instance& instance, const SolveRequest& request) {
  const Context& context = request.context;
  const Instructions instructions = instructions_in(request.settings);
  if (std::holds_alternative<ListJob>(instance)) return {solve_list(instance, context)};
  if (const auto* job = std::get_if<BlockJob>(&instance)) {
    const BlockRows block{*job};
    const ResidueTable table = table_of(block.rows, context);
    return {.solution = Coefficients{instance, Products{table, context, instructions}.values(block.box)},
            .notes = notes_on(table)};
  }
  const auto& job = std::get<TableJob>(instance);
  const ResidueTable& table = request.cache.get([&] { return table_of(job.layout->representatives(), context); });
  std::vector<Box> boxes(job.units().size());
  for (std::uint32_t at = 0; at < boxes.size(); ++at) boxes[at] = job.layout->box_of(job.units().begin + at);
  const Counted counted = Products{table, context, instructions}.count(boxes, job.layout->keys());
  return {.solution = TableAnswer::of(job, counted.tallies, counted.peak), .notes = notes_on(table)};
}

const SolverRegistration<Kronecker> cpu{
    {.name = "cpu",
     .summary = "Exact: int8 products modulo small primes, placed by a double-precision estimate",
     .preference = 1,
     .settings = {{"instructions", "best", "the vector instructions to use", instruction_names}}},
    giving_up_in_time(solve_on_cpu)};

#if SEEDJUDGE_HAS_CUDA

struct TableOnGpu {
  explicit TableOnGpu(const ResidueTable& table) : products{table}, notes{notes_on(table)} {}

  GpuProducts products;
  Facts notes;
};

Solved<Solution> solve_on_gpu(const Instance& instance, const SolveRequest& request) {
  const Context& context = request.context;
  const TensorKernel kernel = request.settings.text("kernel") == "best" ? TensorKernel::best : TensorKernel::portable;
  if (std::holds_alternative<ListJob>(instance))
    return {.solution = solve_list(instance, context), .notes = {{"ran_on", "cpu"}}};
  if (const auto* job = std::get_if<BlockJob>(&instance)) {
    const BlockRows block{*job};
    const TableOnGpu table{table_of(block.rows, context)};
    return {.solution = Coefficients{instance, table.products.values(block, kernel)}, .notes = table.notes};
  }
  const auto& job = std::get<TableJob>(instance);
  const TableOnGpu& table =
      request.cache.get([&] { return TableOnGpu{table_of(job.layout->representatives(), context)}; });
  Solved<Solution> solved{.notes = table.notes};
  solved.resident = gpu::measure([&] { solved.solution = table.products.count(job, kernel, context.progress); });
  return solved;
}

const SolverRegistration<Kronecker> on_gpu{
    {.name = "gpu",
     .summary = "Exact: the same method on int8 and double-precision tensor cores",
     .device = Device::gpu,
     .preference = 1,
     .settings = {{"kernel", "best", "portable leaves out Hopper's own int8 instructions", {"best", "portable"}}}},
    giving_up_in_time(solve_on_gpu)};

Solved<Solution> solve_in_double(const Instance& instance, const SolveRequest& request) {
  const auto* job = std::get_if<TableJob>(&instance);
  if (job == nullptr)
    throw InputError{ErrorCode::unsupported, "gpu-fp64 computes only tables; use the solver gpu for a list or a block"};
  const GpuBaseline& baseline = request.cache.get([&] { return GpuBaseline{*job->layout, request.context}; });
  if (baseline.error_bound() >= 0.5 && request.settings.text("unsafe") == "no")
    throw InputError{ErrorCode::unsupported, formatted("in double precision, coefficients of {} may be off by up to "
                                                       "{}; use the exact solver gpu, or --set unsafe=yes",
                                                       job->track(), std::llround(baseline.error_bound()))};
  Solved<Solution> solved{.notes = {{"error_bound", baseline.error_bound()}}};
  solved.resident = gpu::measure([&] { solved.solution = baseline.count(*job, request.context.progress); });
  return solved;
}

const SolverRegistration<Kronecker> in_double{
    {.name = "gpu-fp64",
     .summary = "The baseline: slab by slab, a thread for each triple, in double precision",
     .device = Device::gpu,
     .settings = {{"unsafe", "no", "run even where rounding may change a coefficient", {"no", "yes"}}}},
    giving_up_in_time(solve_in_double)};

#endif

/// A list never uses the GPU.
Estimate estimate_solving(const Instance& instance) {
  constexpr Seconds per_term{2e-11};
  if (const auto* table = std::get_if<TableJob>(&instance)) return {cost_of_all_units(*table)};
  const auto* block = std::get_if<BlockJob>(&instance);
  if (block == nullptr) return {};
  return {static_cast<double>(block->size() * Partitions::of(block->n()).size()) * per_term};
}

const EstimatesRegistration<Kronecker> estimates{
    {.generating = [](const Settings& /*track*/) { return Estimate{}; }, .solving = estimate_solving}};

}  // namespace
}  // namespace seedjudge::kronecker
