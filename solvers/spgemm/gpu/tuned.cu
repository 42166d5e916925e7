// Counts each row of the product, allocates exactly that, and fills it in. Each method for a row has a header of its
// own, and survey.cuh chooses between them. Every sum is made in order unless it is provably exact, so the bits are
// those of the CPU.

#include <bit>
#include <optional>

#include "solvers/spgemm/gpu/dense_tiers.cuh"
#include "solvers/spgemm/gpu/sorted_rows.hpp"
#include "solvers/spgemm/gpu/survey.cuh"
#include "solvers/spgemm/kernels.hpp"

namespace seedjudge::spgemm {
namespace {

double mean_length(const DeviceMatrix& matrix) { return matrix.entries / std::max(1.0, 1.0 * matrix.rows); }

/// B's pattern, packed into bitmap words. It stays unpacked if the rows are so short on average that few would use the
/// words, or if the words would be large compared with A and the product.
struct PackedPattern {
  PackedPattern(const DeviceMatrix& a, const DeviceMatrix& b) : view{pattern_of(b)} {
    constexpr Index least_length = 8;
    if (mean_length(a) * mean_length(b) <= most_short_products || mean_length(b) < least_length) return;
    if (a.entries + a.rows * mean_length(b) < b.entries) return;
    words = gpu::Buffer<Word>(b.entries);
    ends = gpu::Buffer<Index>(b.rows);
    launch(pack_rows, warp_for_each(b.rows), view, words.data(), ends.data());
    launch(expand_long_rows, warp_for_each(divide_up(b.entries, longest_packed_row)), view, b.entries, words.data());
    view.words = words.data();
    view.word_ends = ends.data();
  }

  Pattern view;
  gpu::Buffer<Word> words;
  gpu::Buffer<Index> ends;
};

template <class T>
Operands<T> operands_of(const DeviceMatrix& a, const DeviceMatrix& b, const DeviceMatrix& c) {
  return {a.csr<T>(), b.csr<T>(), c.row_index.data(), c.columns.data(), c.values_as<T>()};
}

/// For a small product, kernel launches cost more than the arithmetic, so this treats every row as dense. It returns
/// nothing if the product is not small, or if a row has too many factors.
template <class T>
std::optional<DeviceMatrix> multiply_small(const DeviceMatrix& a, const DeviceMatrix& b, const Allocate& allocate) {
  constexpr Index most_side = 1 << 14;
  constexpr Index most_entries = 1 << 20;
  constexpr Index most_factors = 2048;
  constexpr Index longest_for_a_warp = 256;
  if (std::max(a.rows, b.cols) > most_side || a.entries > most_entries) return std::nullopt;
  gpu::Buffer<Index> offsets(a.row_index_size());
  count_dense(a, pattern_of(b), {}, {a.rows, Tiers::threads(0)}, offsets.data(), most_factors);
  const CountSummary summary = counts_to_offsets(offsets).read(0);
  if (summary.largest == no_index) return std::nullopt;
  DeviceMatrix c = allocate(summary.total, std::move(offsets));
  const Tiers tiers{b.cols, sizeof(T)};
  const Index tier = tiers.of(summary.largest);
  const Index threads = summary.largest <= longest_for_a_warp ? warp_size : Tiers::threads(tier);
  fill_dense(operands_of<T>(a, b, c), pattern_of(b), {}, {a.rows, threads}, tiers.words,
             std::min(summary.largest, tiers.slots[tier]), /*exact_length=*/0);
  return c;
}

template <class T, Index Ways>
class LargeProduct {
 public:
  LargeProduct(const DeviceMatrix& a, const DeviceMatrix& b)
      : a_{a},
        b_{b},
        pattern_{a, b},
        offsets_(a.row_index_size()),
        methods_(a.rows),
        for_warps_(std::min(a.rows, a.entries)) {}

  DeviceMatrix multiply(const Allocate& allocate) && {
    SortedRows sorted{a_, b_, count(), offsets_};
    const gpu::Buffer<CountSummary> summary = counts_to_offsets(offsets_);
    const DenseRows<T> dense{a_, b_, dense_.data(), found_.dense, offsets_.data()};
    const std::uint64_t entries = summary.read(0).total;
    sorted.make_room(entries);
    DeviceMatrix product = allocate(entries, std::move(offsets_));
    // Launch the kernels with the longest-running blocks first.
    Branches branches;
    const Operands<T> c = operands_of<T>(a_, b_, product);
    dense.fill(c, pattern_.view, branches);
    if (cut_) cut_->fill(c, branches);
    fill_light_rows(c, branches);
    sorted.fill(product);
    return product;
  }

 private:
  /// Returns the rows that are left to be sorted.
  std::vector<HeavyRow> count() {
    const Survey survey{pattern_of(a_), pattern_.view, methods_.data(), offsets_.data(), tally_.data()};
    const gpu::Buffer<Index> for_blocks(a_.entries / tile_factors);
    // Rows that may well be short or clustered go to a warp in any case, so no thread need measure them.
    const Index most_factors = std::min<double>(warp_size, most_plain_products / std::max(1.0, mean_length(b_)));
    launch(survey_by_threads<Ways>, {divide_up(a_.rows, tiny_threads), tiny_threads}, survey, most_factors,
           for_warps_.data(), for_blocks.data());
    found_ = tally_.read(0);
    if (found_.packed_by_threads + found_.for_warps + found_.for_blocks == 0) return {};

    const gpu::Buffer<HeavyRow> heavy(found_.for_warps + found_.for_blocks);
    survey_the_rest(survey, for_blocks.data(), heavy.data());
    dense_ = gpu::Buffer<Index>(heavy.size());
    const gpu::Buffer<CutRow> cut(heavy.size());
    const gpu::Buffer<HeavyRow> sorted(heavy.size());
    choose_for_heavy_rows(heavy.data(), heavy.size(), bitmap_words(max_dimension), a_.entries * mean_length(b_),
                          {dense_.data(), cut.data(), sorted.data()}, tally_.data());
    found_ = tally_.read(0);

    Branches branches;
    if (found_.dense > 0)
      count_dense(a_, survey.b, {dense_.data()}, Grid{found_.dense, Tiers::threads(1)}.on(branches.next()),
                  offsets_.data());
    if (found_.cut > 0) {
      cut_.emplace(static_cast<Index>(found_.cut));
      cut_->count(survey.a, survey.b, cut.data(), found_.cut >> 32, offsets_.data(), branches.next());
    }
    launch(count_tiles<PackedTiles>, {found_.packed.tiles, tile_threads}, survey.a, survey.b, packed_->tiles(),
           offsets_.data());
    return sorted.download(found_.sorted);
  }

  void survey_the_rest(const Survey& survey, const Index* for_blocks, HeavyRow* heavy) {
    constexpr Index least_sample = 512;
    Branches branches;
    if (found_.for_blocks > 0)
      launch(survey_by_blocks, Grid{found_.for_blocks, most_block_threads}.on(branches.next()), survey, for_blocks,
             heavy);
    const Index rows = found_.for_warps;
    const Index spacing = std::bit_floor(rows / least_sample | 1);
    launch(survey_by_warps<true>, warp_for_each(divide_up(rows, spacing)), survey, for_warps_.data(), rows, spacing,
           heavy);
    if (spacing > 1)
      launch(survey_by_warps<false>, warp_for_each(rows), survey, for_warps_.data(), rows, spacing, heavy);
    packed_.emplace(survey.a, b_.cols, methods_.data(), offsets_.data(), found_.packed_by_threads + rows,
                    &tally_.data()->packed);
  }

  void fill_light_rows(const Operands<T>& c, Branches& branches) const {
    constexpr Index least_for_whole_warp = 12;
    const Index rows = found_.for_warps;
    if (const Index slots = found_.longest_clustered; slots > 0)
      launch(mean_length(b_) < least_for_whole_warp ? fill_clustered_rows<T, true> : fill_clustered_rows<T, false>,
             warp_for_each(rows, warps_per_block * slots * sizeof(T)).on(branches.next()), c, pattern_.view,
             for_warps_.data(), rows, methods_.data(), slots);
    if (found_.packed.tiles > 0)
      launch(fill_tiles<T, PackedTiles>, Grid{found_.packed.tiles, tile_threads}.on(branches.next()), c,
             packed_->tiles());
    if (found_.any_short)
      launch(b_.cols <= 1U << (32 - item_bits) ? fill_short_rows<T, Index> : fill_short_rows<T, unsigned long long>,
             warp_for_each(rows).on(branches.next()), c, for_warps_.data(), rows, methods_.data());
    if (found_.any_tiny)
      launch(fill_tiny_rows<T, Ways>, {divide_up(a_.rows, tiny_threads), tiny_threads}, c, methods_.data());
  }

  const DeviceMatrix& a_;
  const DeviceMatrix& b_;
  PackedPattern pattern_;
  gpu::Buffer<Index> offsets_;  ///< Holds the rows' lengths until the prefix sum.
  gpu::Buffer<Method> methods_;
  gpu::Buffer<Index> for_warps_;
  gpu::Buffer<Tally> tally_ = gpu::Buffer<Tally>::zeros(1);
  Tally found_{};  ///< The last copy of `tally_` that was read to the host.
  std::optional<PackedRows> packed_;
  std::optional<CutRows> cut_;
  gpu::Buffer<Index> dense_;
};

}  // namespace

DeviceMatrix multiply_tuned(const DeviceMatrix& a, const DeviceMatrix& b, const Allocate& allocate) {
  return with_value_type(a.precision, [&]<class T>(T) {
    if (std::optional<DeviceMatrix> product = multiply_small<T>(a, b, allocate)) return std::move(*product);
    // A wider merge can take more rows, but is slower on each.
    const double mean = mean_length(a);
    if (mean <= 4.5) return LargeProduct<T, 4>{a, b}.multiply(allocate);
    if (mean > 8 && mean <= 12) return LargeProduct<T, 12>{a, b}.multiply(allocate);
    return LargeProduct<T, 8>{a, b}.multiply(allocate);
  });
}

}  // namespace seedjudge::spgemm
