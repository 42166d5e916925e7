#include "challenges/sparse/matrix_arrays.hpp"
#include "challenges/transpose/challenge.hpp"

namespace seedjudge::transpose {
namespace {

class Views final : public sparse::MatrixViews {
 public:
  [[nodiscard]] InstanceView view(const AnyInstance& instance) const override {
    const sparse::Matrix& matrix = instance.as<Instance>().matrix;
    Arrays data{{{"rows", matrix.rows}, {"cols", matrix.cols}, {"dense", matrix.layout == sparse::Layout::dense}}};
    sparse::add_matrix(data, "", matrix);
    return {data,
            sparse::answer_arrays(matrix.transposed(), matrix.entries),
            {sparse::fingerprint_of(data, "", matrix.layout)}};
  }

  [[nodiscard]] AnySolution to_solution(const AnyInstance& instance, const Arrays& answer) const override {
    return AnySolution::holding(sparse::answer_in(answer, instance.as<Instance>().matrix.transposed()));
  }

  [[nodiscard]] AnyInstance to_instance(const Arrays& data) const override {
    const sparse::Layout layout = data.parameter("dense") != 0 ? sparse::Layout::dense : sparse::Layout::csr;
    return AnyInstance::holding(
        Instance{sparse::matrix_in(data, "", layout, data.parameter("rows"), data.parameter("cols"))});
  }

  [[nodiscard]] std::optional<AnyInstance> warm_up(const AnyInstance& instance, const Seed& seed,
                                                   const Context& context) const override {
    const sparse::Matrix& matrix = instance.as<Instance>().matrix;
    const Settings track = sparse::similar_track(instance.as<Instance>().track)
                               .value_or(sparse::random_track(matrix, sparse::density_of(matrix)));
    return AnyInstance::holding(Transposition::generate(track, seed, context));
  }
};

}  // namespace

const ArrayViews& Transposition::array_views() {
  static const Views views;
  return views;
}

}  // namespace seedjudge::transpose
