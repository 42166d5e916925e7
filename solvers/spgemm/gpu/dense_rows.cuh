#pragma once

#include "solvers/spgemm/gpu/ordered_sums.cuh"

// A dense row fills a good part of its range of columns. One block computes it, and marks the columns in a bitmap in
// shared memory. If the row has more entries than there are slots for sums, it is computed in several parts.
namespace seedjudge::spgemm {

inline constexpr Index staged_rows = 256;

/// Maps each block to a row. If `rows` is null, block i gets row i.
struct RowList {
  const Index* rows;

  [[nodiscard]] __device__ Index mine() const { return rows != nullptr ? rows[blockIdx.x] : blockIdx.x; }
};

/// Distributes the entries of a row of A over the block, in batches of one entry per lane. If there are fewer batches
/// than warps, several warps share a batch. Calls visit(entry, first, stride), where the entry may be past the row's
/// end. The warp should process the chunks of its batch's `Chain` at `first`, `first + stride` and so on.
template <class Visit>
__device__ void for_each_batch(Extent row, Visit visit) {
  const Index warp = Warp::in_block();
  const Index warps = blockDim.x / warp_size;
  const Index least_batches = divide_up(row.end - row.begin, warp_size);
  const Index group_bits = 32 - __clz(min(warps, least_batches) - 1);
  const Index groups = 1U << group_bits;
  const Index batches = (least_batches + groups - 1) >> group_bits << group_bits;
  for (Index batch = warp & (groups - 1); batch < batches; batch += groups)
    visit(row.begin + Warp::rank() * batches + batch, (warp >> group_bits) * Chain::chunk,
          (warps >> group_bits) * Chain::chunk);
}

template <class Visit>
__device__ void for_each_word(Extent row, const Index* a_columns, const Pattern& b, Visit visit) {
  for_each_batch(row, [&](Index at, Index first, Index stride) {
    const Chain chain{at < row.end ? b.packed_row(a_columns[at]) : Extent{}};
    for (; first < chain.size(); first += stride) chain.visit_words(first, b, visit);
  });
}

/// If all values are integers and no sum can round, any order gives the same bits, so this adds with atomics.
template <class T, class Clip, class Place>
__device__ void sum_whole_numbers(const Operands<T>& c, Extent row, Slot<T>* slots, Clip clip, Place place_of) {
  struct Term {
    Index column;
    T product;
  };
  __syncthreads();
  for_each_batch(row, [&](Index at, Index first, Index stride) {
    const Chain chain{at < row.end ? clip(c.row_of_b(at)) : Extent{}};
    const T factor = chain.by_owner(at < row.end ? c.a.values[at] : T{0});
    for (; first < chain.size(); first += stride)
      chain.visit_chunk(
          first,
          [&](Chain::Link link) {
            return Term{__ldg(c.b.columns + link.position),
                        __shfl_sync(all_lanes, factor, link.owner) * __ldg(c.b.values + link.position)};
          },
          [&](Term term, bool live) {
            int* sum = &slots[place_of(term.column)].whole_sum;
            if (live) atomicAdd(sum, static_cast<int>(term.product));
          });
  });
  __syncthreads();
}

/// The words from the first to the last that a row of the product uses.
__device__ inline Extent span_of(Extent row, const Index* a_columns, const Pattern& b) {
  __shared__ Extent span;
  if (threadIdx.x == 0) span = {no_index, 0};
  __syncthreads();
  for (Index at = row.begin + threadIdx.x; at < row.end; at += blockDim.x)
    if (const Extent other = b.row(a_columns[at]); other.begin < other.end) {
      atomicMin(&span.begin, b.columns[other.begin] / word_bits);
      atomicMax(&span.end, b.columns[other.end - 1] / word_bits + 1);
    }
  __syncthreads();
  return span;
}

/// Fills `cells` with a row's bitmap, and returns the range of words that it covers, which must be at most `most_words`
/// long.
template <class Cell>
__device__ Extent mark_columns(Extent row, const Index* a_columns, const Pattern& b, Cell* cells, Index most_words) {
  Extent span{0, divide_up(b.cols, word_bits)};
  if (span.end > most_words) span = span_of(row, a_columns, b);
  for (Index i = threadIdx.x; i < span.size(); i += blockDim.x) cells[i] = {};
  __syncthreads();
  for_each_word(row, a_columns, b, [&](Word word, bool live) {
    if (live) atomicOr(&cells[word.index - span.begin].mask, word.mask);
  });
  __syncthreads();
  return span;
}

struct BareWord {
  Index mask;
};

/// A row of more than `most_factors` gets the length `no_index`.
__global__ void __launch_bounds__(most_block_threads)
    count_dense_rows(Pattern a, Pattern b, RowList list, Index most_words, Index most_factors, Index* lengths) {
  BareWord* cells = dynamic_shared<BareWord>();
  const Index row = list.mine();
  const Extent factors = a.row(row);
  if (factors.size() == 0 || factors.size() > most_factors) {
    if (threadIdx.x == 0) lengths[row] = factors.size() == 0 ? 0 : no_index;
    return;
  }
  const Index words = mark_columns(factors, a.columns, b, cells, most_words).size();
  Index length = 0;
  for (Index i = threadIdx.x; i < words; i += blockDim.x) length += __popc(cells[i].mask);
  length = block_sums(length).total;
  if (threadIdx.x == 0) lengths[row] = length;
}

__device__ inline void rank_words(RankedWord* cells, Index words) {
  // An odd number of words per thread avoids bank conflicts.
  const Index share = divide_up(words, blockDim.x) | 1;
  const Index begin = threadIdx.x * share;
  const Index end = min(words, begin + share);
  Index count = 0;
  for (Index i = begin; i < end; ++i) count += __popc(cells[i].mask);
  for (Index i = begin, rank = block_sums(count).before; i < end; rank += __popc(cells[i++].mask)) cells[i].rank = rank;
  __syncthreads();
}

/// `most_slots` must be enough for one bitmap word, or for the whole row. The sums are known to be exact for rows of A
/// with up to `exact_length` entries.
template <class T>
__global__ void __launch_bounds__(most_block_threads)
    fill_dense_rows(Operands<T> c, Pattern b, RowList list, Index most_words, Index most_slots, Index exact_length) {
  __shared__ ScaledRow<T> staged[staged_rows];
  RankedWord* cells = dynamic_shared<RankedWord>();
  auto* slots = reinterpret_cast<Slot<T>*>(cells + most_words);
  const Index row = list.mine();
  const Extent target = c.row_of_c(row);
  if (target.size() == 0) return;
  const Extent factors = c.row_of_a(row);
  const bool exact = factors.size() <= exact_length;
  const Extent span = mark_columns(factors, c.a.columns, b, cells, most_words);
  rank_words(cells, span.size());
  for (Index from = 0, done = 0; done < target.size();) {
    const Index to = target.size() - done <= most_slots
                         ? span.size()
                         : first_where(span.size(), [&](Index i) { return cells[i].rank > done + most_slots; }) - 1;
    const Index count = (to < span.size() ? cells[to].rank : target.size()) - done;
    for (Index i = from + threadIdx.x; i < to; i += blockDim.x)
      list_columns({span.begin + i, cells[i].mask}, slots + (cells[i].rank - done));
    const auto clip = [&](Extent whole) -> Extent {
      if (count == target.size()) return whole;
      return b.clip(whole, {(span.begin + from) * word_bits, (span.begin + to) * word_bits});
    };
    const auto place_of = [&](Index column) {
      return RankedWord{cells[column / word_bits - span.begin]}.place_of(column) - done;
    };
    store_columns<Block>(slots, count, c.columns + target.begin + done);
    if (exact)
      sum_whole_numbers(c, factors, slots, clip, place_of);
    else
      sum_in_order<Block, /*Depth=*/8>(c, factors, slots, staged, min(staged_rows, blockDim.x), clip, place_of);
#pragma unroll 2
    for (Index i = threadIdx.x; i < count; i += blockDim.x)
      __stcs(c.values + target.begin + done + i, exact ? static_cast<T>(slots[i].whole_sum) : slots[i].sum);
    __syncthreads();
    from = to;
    done += count;
  }
}

}  // namespace seedjudge::spgemm
