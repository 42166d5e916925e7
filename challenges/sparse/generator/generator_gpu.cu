#include "challenges/sparse/generator/generator.hpp"
#include "common/launch.cuh"

namespace seedjudge::sparse {
namespace {

template <class T>
void fetch(std::span<T> host, const gpu::Buffer<T>& device) {
  gpu::copy(host.data(), device.data(), host.size_bytes());
}

template <class Rows>
Matrix build_rows(const Recipe& recipe, Rows rows) {
  const Array<Index> host_offsets(std::size_t{recipe.rows} + 1);
  const auto offsets = gpu::Buffer<Index>::zeros(host_offsets.size());
  gpu::for_each(recipe.rows, [rows, out = offsets.data()] __device__(Index row) { out[row] = length_of(rows, row); });
  fetch(host_offsets, offsets);
  const Draft<float> draft = sparse_draft(recipe, host_offsets);
  gpu::copy(offsets.data(), host_offsets.data(), host_offsets.size_bytes());

  const gpu::Buffer<Index> columns(draft.shape.entries);
  const gpu::Buffer<float> values(draft.shape.entries);
  gpu::for_each(recipe.rows, [rows, recipe, at = offsets.data(), columns = columns.data(),
                              values = values.data()] __device__(Index row) {
    fill_row(rows, row, {recipe.seed, recipe.values, row}, columns + at[row], values + at[row]);
  });
  fetch(draft.columns, columns);
  fetch(draft.values, values);
  return draft.finish();
}

Matrix build_dense(const Recipe& recipe) {
  const Draft<float> draft = dense_draft(recipe);
  const gpu::Buffer<float> values(draft.shape.entries);
  gpu::for_each(values.size(), [recipe, out = values.data()] __device__(Index at) {
    out[at] = RowValues{recipe.seed, recipe.values, at / recipe.cols}(at % recipe.cols);
  });
  fetch(draft.values, values);
  return draft.finish();
}

/// The number of edges is a power of two, so a bitonic network sorts them.
gpu::Buffer<std::uint64_t> sorted_edges(RmatEdges edge_at) {
  gpu::Buffer<std::uint64_t> buffer(edge_at.count());
  std::uint64_t* edges = buffer.data();
  gpu::for_each(buffer.size(), [=] __device__(std::size_t edge) { edges[edge] = edge_at(edge); });
  for (std::size_t run = 2; run <= buffer.size(); run *= 2)
    for (std::size_t gap = run / 2; gap > 0; gap /= 2)
      gpu::for_each(buffer.size() / 2, [=] __device__(std::size_t pair) {
        const std::size_t low = 2 * pair - (pair & (gap - 1));
        const std::uint64_t first = edges[low];
        const std::uint64_t second = edges[low + gap];
        if ((first > second) != ((low & run) == 0)) return;
        edges[low] = second;
        edges[low + gap] = first;
      });
  return buffer;
}

}  // namespace

Matrix generate_on_gpu(const Recipe& recipe) {
  if (recipe.family == Family::dense) return build_dense(recipe);
  if (recipe.family == Family::rmat) {
    const auto edges = sorted_edges({recipe.seed, recipe.size});
    return build_rows(recipe, EdgeRows{edges.data(), edges.size()});
  }
  return with_rows_of(recipe, [&](const auto& rows) { return build_rows(recipe, rows); });
}

}  // namespace seedjudge::sparse
