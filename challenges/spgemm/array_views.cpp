#include <cmath>

#include "challenges/sparse/matrix_arrays.hpp"
#include "challenges/spgemm/challenge.hpp"
#include "common/text/format.hpp"

namespace seedjudge::spgemm {
namespace {

class Views final : public sparse::MatrixViews {
 public:
  [[nodiscard]] InstanceView view(const AnyInstance& any) const override {
    const auto& instance = any.as<Instance>();
    Arrays data{{{"rows", instance.a.rows},
                 {"inner", instance.a.cols},
                 {"cols", instance.b.cols},
                 {"products", instance.products},
                 {"largest_entry", instance.largest_entry.value_or(0)}}};
    sparse::add_matrix(data, "a_", instance.a);
    sparse::add_matrix(data, "b_", instance.b);
    const std::uint64_t most_entries = std::min(instance.products, std::uint64_t{instance.a.rows} * instance.b.cols);
    InstanceView view{data,
                      sparse::answer_arrays(instance.result_shape(), most_entries),
                      {sparse::fingerprint_of(data, "a_", sparse::Layout::csr)}};
    if (!instance.is_square_of_a())
      view.fingerprints.push_back(sparse::fingerprint_of(data, "b_", sparse::Layout::csr));
    return view;
  }

  [[nodiscard]] AnySolution to_solution(const AnyInstance& instance, const Arrays& answer) const override {
    return AnySolution::holding(sparse::answer_in(answer, instance.as<Instance>().result_shape()));
  }

  [[nodiscard]] AnyInstance to_instance(const Arrays& data) const override {
    const std::int64_t inner = data.parameter("inner");
    Instance instance{.a = sparse::matrix_in(data, "a_", sparse::Layout::csr, data.parameter("rows"), inner),
                      .b = sparse::matrix_in(data, "b_", sparse::Layout::csr, inner, data.parameter("cols")),
                      .products = static_cast<std::uint64_t>(data.parameter("products"))};
    if (const std::int64_t largest = data.parameter("largest_entry"); largest > 0) instance.largest_entry = largest;
    return AnyInstance::holding(std::move(instance));
  }

  [[nodiscard]] std::optional<AnyInstance> warm_up(const AnyInstance& any, const Seed& seed,
                                                   const Context& context) const override {
    const auto& instance = any.as<Instance>();
    if (const auto similar = sparse::similar_track(instance.track))
      return AnyInstance::holding(SparseProduct::generate(*similar, seed, context));
    // Products of random entries seldom meet, so with as many products the result could be far larger.
    const double products = std::min<double>(instance.products, 4.0 * (instance.a.entries + instance.b.entries));
    const double volume = std::max(1.0 * instance.a.rows * instance.a.cols * instance.b.cols, 1.0);
    Settings track = sparse::random_track(
        instance.result_shape(),
        std::min({sparse::density_of(instance.a), sparse::density_of(instance.b), std::sqrt(products / volume)}));
    track.add(formatted("inner={}", instance.a.cols));
    try {
      return AnyInstance::holding(SparseProduct::generate(track, seed, context));
    } catch (const InputError&) {
      return std::nullopt;  // A file's rows may be longer than the generator allows.
    }
  }
};

}  // namespace

const ArrayViews& SparseProduct::array_views() {
  static const Views views;
  return views;
}

}  // namespace seedjudge::spgemm
