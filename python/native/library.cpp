// The built-in challenges on the caller's own arrays.
#include <nanobind/stl/pair.h>

#include "arena/device_choice.hpp"
#include "arena/pipeline.hpp"
#include "challenges/hypergraph/challenge.hpp"
#include "challenges/hypergraph/limits.hpp"
#include "challenges/kronecker/characters.hpp"
#include "challenges/registry.hpp"
#include "challenges/sparse/matrix_arrays.hpp"
#include "challenges/spgemm/challenge.hpp"
#include "challenges/transpose/challenge.hpp"
#include "common/text/format.hpp"
#include "python/native/arrays.hpp"
#include "python/native/bindings.hpp"
#include "python/native/call.hpp"
#include "solvers/sparse/lent_matrix.hpp"

namespace seedjudge::python {
namespace {

/// Makes and checks an instance. It returns that or, if it `solves`, the arrays of our solver's answer.
template <Challenge C, class Make>
nb::object checked_or_solved(const Options& options, bool solves, const Make& make) {
  static const AnyChallenge& challenge = find_challenge(C::name);
  Request request{{.challenge = challenge, .seed = options.seed("seed")}, options.solver()};
  std::optional<AnyInstance> instance;
  std::optional<AnySolution> solution;
  perform(options, solves ? worker_for_solver(options, Worker::quickest) : Worker::cpu_only,
          [&](const Resources& resources) {
            instance = AnyInstance::holding(make(Context{resources.threads, Device::cpu, resources.progress}));
            request.instance.in_memory = instance;
            if (!solves) return;
            const Plan plan{std::move(request), resources.device};
            SolverRun run = execute(plan, {.instance = instance, .is_judged = false}, resources).solver.value();
            if (!run.solution) throw SolverError{run.error_code(), run.failure};
            solution = std::move(run.solution);
          });
  if (!solves) return nb::cast(Instance{request.instance});
  return lent(C::array_views().to_answer(*instance, *solution), Access::write, *solution);
}

nb::tuple flatten(const nb::iterable& edges) {
  std::vector<std::uint32_t> offsets{0};
  std::vector<hypergraph::NodeId> pins;
  hypergraph::NodeId nodes = 0;
  for (const nb::handle edge : edges) {
    for (const nb::handle pin : edge) {
      hypergraph::NodeId node = 0;
      if (PyIndex_Check(pin.ptr()) == 0 || !nb::try_cast(pin, node) || node >= hypergraph::max_nodes)
        throw InputError{ErrorCode::out_of_range,
                         formatted("edge {} has the node {:.40}; nodes are whole numbers from 0 to {}",
                                   offsets.size() - 1, nb::repr(pin).c_str(), hypergraph::max_nodes - 1)};
      pins.push_back(node);
      nodes = std::max(nodes, node + 1);
    }
    if (pins.size() > hypergraph::max_pins)
      throw InputError{ErrorCode::limit_exceeded, formatted("the pins pass the limit of {}", hypergraph::max_pins)};
    offsets.push_back(pins.size());
  }
  Arrays flat;
  flat.add("offsets", std::move(offsets));
  flat.add("pins", std::move(pins));
  return nb::make_tuple(nodes, lent(flat.arrays[0], Access::read), lent(flat.arrays[1], Access::read));
}

nb::object hypergraph_of(const nb::tuple& given, const nb::dict& keywords, bool solves) {
  using namespace hypergraph;
  const Options options{keywords};
  const Array<const PartId> fixed = borrowed_as<PartId>("fixed", given[5]);
  HypergraphArrays arrays{.nodes = nb::cast<NodeId>(given[0]),
                          .offsets = borrowed_as<std::uint32_t>("offsets", given[1]),
                          .pins = borrowed_as<NodeId>("pins", given[2]),
                          .edge_weights = borrowed_as<Weight>("edge_weights", given[4]),
                          .fixed = fixed};
  for (const nb::handle kind : given[3]) arrays.node_weights.push_back(borrowed_as<Weight>("node_weights", kind));
  const Settings track = options.track();
  return checked_or_solved<Partitioning>(options, solves,
                                         [&](const Context&) { return Partitioning::from_arrays(track, arrays); });
}

/// Takes (rows, cols, offsets, columns, values), where a dense matrix has None for the offsets and columns.
sparse::Matrix matrix_of(const nb::tuple& given, Device memory) {
  const NamedArray values = borrowed("the matrix", nb::cast<GivenArray>(given[4]), memory);
  const sparse::Shape shape{given[2].is_none() ? sparse::Layout::dense : sparse::Layout::csr,
                            sparse::precision_for(values.type), nb::cast<sparse::Index>(given[0]),
                            nb::cast<sparse::Index>(given[1])};
  return {shape.with_entries(values.size(), "the matrix"), borrowed_as<sparse::Index>("the offsets", given[2], memory),
          borrowed_as<sparse::Index>("the columns", given[3], memory), values.bytes};
}

std::vector<sparse::Matrix> matrices_of(const nb::list& given, Device memory) {
  std::vector<sparse::Matrix> matrices;
  for (const nb::handle matrix : given) matrices.push_back(matrix_of(nb::cast<nb::tuple>(matrix), memory));
  return matrices;
}

nb::object product_of(const std::vector<sparse::Matrix>& factors, const nb::dict& options, bool solves) {
  const auto make = [&](const Context& context) { return spgemm::SparseProduct::from_arrays(factors, context); };
  return checked_or_solved<spgemm::SparseProduct>(Options{options}, solves, make);
}

nb::object transposition_of(const std::vector<sparse::Matrix>& given, const nb::dict& options, bool solves) {
  const auto make = [&](const Context& context) { return transpose::Transposition::from_arrays(given.at(0), context); };
  return checked_or_solved<transpose::Transposition>(Options{options}, solves, make);
}

template <auto work>
nb::object on_converted(const nb::list& given, const nb::dict& options, bool solves) {
  return work(matrices_of(given, Device::cpu), options, solves);
}

/// One of SciPy's CSR matrices, unless it would have to be converted. The usual case thus skips the Python code that
/// converts, which after a large job would run from cold caches.
std::optional<sparse::Matrix> scipy_as_is(nb::handle csr) {
  using Indices = nb::ndarray<const std::int32_t, nb::c_contig>;
  const auto fits = [&](const char* name, auto& view) {
    return nb::try_cast(csr.attr(name), view, /*convert=*/false) && view.ndim() == 1 &&
           reinterpret_cast<std::uintptr_t>(view.data()) % view.itemsize() == 0;
  };
  std::pair<sparse::Index, sparse::Index> size;
  Indices offsets;
  Indices columns;
  GivenArray values;
  if (!nb::try_cast(csr.attr("_shape"), size) || !fits("indptr", offsets) || !fits("indices", columns) ||
      !fits("data", values) || (values.dtype() != nb::dtype<double>() && values.dtype() != nb::dtype<float>()))
    return std::nullopt;
  const sparse::Shape shape{sparse::Layout::csr, static_cast<sparse::Precision>(values.itemsize()), size.first,
                            size.second};
  return {{shape.with_entries(values.size(), "the matrix"), borrowed("indptr", GivenArray{offsets}).as<sparse::Index>(),
           borrowed("indices", GivenArray{columns}).as<sparse::Index>(), borrowed("data", values).bytes}};
}

/// It returns None if the Python code has to convert a matrix, or to word a fault.
template <auto work>
nb::object on_scipy_as_is(const nb::list& given, const nb::dict& options) try {
  std::vector<sparse::Matrix> matrices;
  for (const nb::handle csr : given) {
    const auto matrix = scipy_as_is(csr);
    if (!matrix) return nb::none();
    matrices.push_back(*matrix);
  }
  return work(matrices, options, /*solves=*/true);
} catch (const FormatError&) {
  return nb::none();
}

/// The solution's rows and columns, and whether it is sparse. None unless it is a matrix.
nb::object answer_shape(const Instance& instance) {
  const AnyInstance& problem = instance.request.in_memory.value();
  const auto as_tuple = [](const sparse::Shape& shape) {
    return nb::make_tuple(shape.rows, shape.cols, shape.layout != sparse::Layout::dense);
  };
  if (&instance.request.challenge == &find_challenge(spgemm::SparseProduct::name))
    return as_tuple(problem.as<spgemm::Instance>().result_shape());
  if (&instance.request.challenge == &find_challenge(transpose::Transposition::name))
    return as_tuple(problem.as<transpose::Instance>().matrix.transposed());
  return nb::none();
}

/// Multiplies or transposes matrices that lie on the GPU. If one is to be sorted first, it returns that one's name.
nb::object on_gpu(const nb::list& given, bool multiplies) try {
  const std::vector<sparse::Matrix> matrices = matrices_of(given, Device::gpu);
  const auto work = [&](const Resources&) -> sparse::Matrix {
    choose_device(Device::gpu);
#if SEEDJUDGE_HAS_CUDA
    return multiplies ? sparse::multiply_lent(matrices.at(0), matrices.back()) : sparse::transpose_lent(matrices.at(0));
#else
    throw std::logic_error{multiplies ? "a product without GPU code" : "a transpose without GPU code"};
#endif
  };
  Arrays answer;
  sparse::add_matrix(answer, "", computed(Options{}, Worker::caller, work));
  nb::dict arrays;
  for (const NamedArray& array : answer.arrays) arrays[array.name.c_str()] = lent(array, Access::write, Device::gpu);
  return arrays;
} catch (const sparse::UnsortedMatrix& error) {
  return to_str(error.file);
}

void release_gpu_memory() {
  perform(Options{}, Worker::quickest, [](const Resources&) {
#if SEEDJUDGE_HAS_CUDA
    if (!why_no_gpu()) sparse::release_unused_device_memory();
#endif
  });
}

kronecker::Partition partition_of(nb::handle given) {
  std::vector<int> parts;
  int size = 0;
  for (const nb::handle item : given) {
    int part = 0;
    const bool fits = PyIndex_Check(item.ptr()) != 0 && nb::try_cast(item, part) && part >= 0 &&
                      part <= kronecker::max_n - size && (parts.empty() || part <= parts.back());
    if (!fits)
      throw InputError{
          ErrorCode::bad_value,
          formatted("{:.80} is not a partition: it must have whole numbers that do not rise, and add up to "
                    "at most {}",
                    nb::repr(given).c_str(), kronecker::max_n)};
    parts.push_back(part);
    size += part;
  }
  std::erase(parts, 0);
  return kronecker::Partition::of(parts);
}

nb::list coefficients(const nb::iterable& given, const nb::dict& options) {
  std::vector<kronecker::Triple> triples;
  int largest_n = 1;
  for (const nb::handle item : given) {
    std::vector<kronecker::Partition> three;
    for (const nb::handle partition : item) three.push_back(partition_of(partition));
    const int n = three.empty() ? 0 : three[0].size();
    if (three.size() != 3 || n == 0 || three[1].size() != n || three[2].size() != n)
      throw InputError{
          ErrorCode::dimension_mismatch,
          formatted("{:.120} must be three partitions of the same number above 0", nb::repr(item).c_str())};
    triples.push_back({three[0], three[1], three[2]});
    largest_n = std::max(largest_n, n);
  }
  const auto work = [&](const Resources& resources) {
    return coefficients_of(triples, kronecker::Characters{largest_n, resources.threads},
                           {resources.threads, Device::cpu, resources.progress});
  };
  nb::list values;
  for (const kronecker::Wide value : computed(Options{options}, Worker::cpu_only, work))
    values.append(nb::steal(PyLong_FromString(kronecker::decimal(value).c_str(), nullptr, /*base=*/10)));
  return values;
}

}  // namespace

void bind_library(nb::module_& module) {
  module.def("flatten", flatten);
  module.def("hypergraph", hypergraph_of);
  module.def("product", on_converted<product_of>);
  module.def("transposition", on_converted<transposition_of>);
  module.def("fits_as_is", [](nb::handle csr) { return scipy_as_is(csr).has_value(); });
  module.def("product_as_is", on_scipy_as_is<product_of>);
  module.def("transpose_as_is", on_scipy_as_is<transposition_of>);
  module.def("answer_shape", answer_shape);
  module.def("on_gpu", on_gpu);
  module.def("release_gpu_memory", release_gpu_memory);
  module.def("kronecker", coefficients);
}

}  // namespace seedjudge::python
