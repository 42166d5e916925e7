#include "challenges/sparse/generator/generator.hpp"

#include "common/text.hpp"

namespace seedjudge::sparse {
namespace {

constexpr std::string_view generated_name = "the generated matrix";

template <class Body>
void run_each(std::size_t count, ThreadPool& threads, Body body) {
  constexpr std::size_t tasks = 1024;
  threads.run_ranges(count, count / tasks + 1, [&](std::size_t begin, std::size_t end) {
    for (std::size_t index = begin; index < end; ++index) body(index);
  });
}

template <class Rows>
Matrix build_rows(const Recipe& recipe, const Rows& rows, ThreadPool& threads) {
  const Array<Index> offsets(std::size_t{recipe.rows} + 1);
  run_each(recipe.rows, threads, [&](Index row) { offsets[row] = length_of(rows, row); });
  const Draft<float> draft = sparse_draft(recipe, offsets);
  run_each(recipe.rows, threads, [&](Index row) {
    fill_row(rows, row, {recipe.seed, recipe.values, row}, draft.columns.data() + offsets[row],
             draft.values.data() + offsets[row]);
  });
  return draft.finish();
}

/// Sorts in parallel by partitioning on one bit at a time, from the highest, until the parts are small.
void sort_edges(std::span<std::uint64_t> edges, unsigned bits, ThreadPool& threads) {
  constexpr std::size_t small = 1 << 16;
  if (edges.size() <= small || bits == 0) return std::sort(edges.begin(), edges.end());
  const std::size_t low =
      std::partition(edges.begin(), edges.end(), [&](std::uint64_t edge) { return (edge >> (bits - 1) & 1) == 0; }) -
      edges.begin();
  threads.run(
      2, [&](std::size_t half) { sort_edges(half == 0 ? edges.first(low) : edges.subspan(low), bits - 1, threads); });
}

Matrix generate_on_cpu(const Recipe& recipe, ThreadPool& threads) {
  if (recipe.family == Family::dense) {
    const Draft<float> draft = dense_draft(recipe);
    run_each(recipe.rows, threads, [&](Index row) {
      const RowValues value_at{recipe.seed, recipe.values, row};
      for (Index column = 0; column < recipe.cols; ++column)
        draft.values[row * recipe.cols + column] = value_at(column);
    });
    return draft.finish();
  }
  if (recipe.family == Family::rmat) {
    const RmatEdges edge_at{recipe.seed, recipe.size};
    require_memory(edge_at.count() * sizeof(std::uint64_t), generated_name);
    const Array<std::uint64_t> edges(edge_at.count());
    run_each(edges.size(), threads, [&](std::size_t edge) { edges[edge] = edge_at(edge); });
    sort_edges(edges, 32 + recipe.size, threads);
    return build_rows(recipe, EdgeRows{edges.data(), edges.size()}, threads);
  }
  return with_rows_of(recipe, [&](const auto& rows) { return build_rows(recipe, rows, threads); });
}

}  // namespace

Draft<float> dense_draft(const Recipe& recipe) {
  const Shape shape{Layout::dense, Precision::f32, recipe.rows, recipe.cols};
  return {shape.with_entries(std::uint64_t{recipe.rows} * recipe.cols, generated_name), generated_name};
}

Draft<float> sparse_draft(const Recipe& recipe, const Array<Index>& lengths) {
  const Shape shape{Layout::csr, Precision::f32, recipe.rows, recipe.cols};
  Draft<float> draft{shape.with_entries(counts_to_offsets(lengths), generated_name), generated_name};
  draft.row_index = lengths;
  return draft;
}

Matrix generate_matrix(const Recipe& recipe, const Context& context) {
#if SEEDJUDGE_HAS_CUDA
  if (context.device == Device::gpu) return to_precision(generate_on_gpu(recipe), recipe.precision);
#endif
  return to_precision(generate_on_cpu(recipe, context.threads), recipe.precision);
}

}  // namespace seedjudge::sparse
