// The built-in challenges on the caller's own arrays.
#include "arena/device_choice.hpp"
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

template <Challenge C, class Make>
Instance instance_from(const Options& options, const Make& make) {
  const auto checked = [&](const Resources& resources) {
    return AnyInstance::holding(make(Context{resources.threads, Device::cpu, resources.progress}));
  };
  return {{.challenge = find_challenge(C::name),
           .seed = options.seed("seed"),
           .in_memory = computed(options, Worker::cpu_only, checked)}};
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

Instance hypergraph_of(const nb::tuple& given, const nb::dict& keywords) {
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
  return instance_from<Partitioning>(options, [&](const Context&) { return Partitioning::from_arrays(track, arrays); });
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

Instance product_of(const nb::list& given, const nb::dict& options) {
  using spgemm::SparseProduct;
  return instance_from<SparseProduct>(Options{options}, [factors = matrices_of(given, Device::cpu)](const Context& on) {
    return SparseProduct::from_arrays(factors, on);
  });
}

Instance transposition_of(const nb::list& given, const nb::dict& options) {
  using transpose::Transposition;
  return instance_from<Transposition>(Options{options},
                                      [matrices = matrices_of(given, Device::cpu)](const Context& on) {
                                        return Transposition::from_arrays(matrices.at(0), on);
                                      });
}

/// None unless the solution is a matrix.
nb::object answer_shape(const Instance& instance) {
  const AnyInstance& problem = instance.request.in_memory.value();
  const auto as_tuple = [](const sparse::Shape& shape) { return nb::make_tuple(shape.rows, shape.cols); };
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
  sparse::add_matrix(answer, "", computed(Options{nb::dict{}}, Worker::caller, work));
  nb::dict arrays;
  for (const NamedArray& array : answer.arrays) arrays[array.name.c_str()] = lent(array, Access::write, Device::gpu);
  return arrays;
} catch (const sparse::UnsortedMatrix& error) {
  return to_str(error.file);
}

void release_gpu_memory() {
  perform(Options{nb::dict{}}, Worker::quickest, [](const Resources&) {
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
  module.def("product", product_of);
  module.def("transposition", transposition_of);
  module.def("answer_shape", answer_shape);
  module.def("on_gpu", on_gpu);
  module.def("release_gpu_memory", release_gpu_memory);
  module.def("kronecker", coefficients);
}

}  // namespace seedjudge::python
