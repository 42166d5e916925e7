#pragma once

#include "solvers/spgemm/ordered_sums.cuh"

// Any row can be left to a block, which marks its columns in a bitmap in shared memory. A row that is wider than the
// bitmap is taken in windows, and a window with more entries than there are slots is taken in parts.
namespace seedjudge::spgemm {

inline constexpr Index most_block_threads = 1024;
inline constexpr Index staged_rows = 256;

/// The rows that a kernel works on, one for each block: those listed, or without a list all.
struct RowList {
  const Index* rows;

  [[nodiscard]] __device__ Index mine() const { return rows != nullptr ? rows[blockIdx.x] : blockIdx.x; }
};

/// Spreads the entries of a row of A over the block. They are dealt out to batches of one for each lane, and where
/// batches are fewer than warps, several warps share each. Calls visit(entry, first, stride), where the entry may be
/// past the row's end, and the warp is to take the chunks of its batch's chain at `first`, `first + stride` and so on.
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

/// Where all values are whole and no sum can round, any order gives the same bits. Then no thread waits for another.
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

/// Fills `cells` with one window of a row's bitmap after another, skipping gaps, and calls visit(first word, words).
template <class Cell, class Visit>
__device__ void for_each_window(Extent row, const Index* a_columns, const Pattern& b, Cell* cells, Index most_words,
                                Visit visit) {
  __shared__ Index next_word;
  if (row.begin == row.end) return;
  Extent left{0, divide_up(b.cols, word_bits)};
  if (left.end > most_words) left = span_of(row, a_columns, b);
  while (left.begin < left.end) {
    const Index words = min(most_words, left.end - left.begin);
    for (Index i = threadIdx.x; i < words; i += blockDim.x) cells[i] = {};
    if (threadIdx.x == 0) next_word = left.end;
    __syncthreads();
    Index beyond = no_index;
    for_each_word(row, a_columns, b, [&](Word word, bool live) {
      const Index cell = word.index - left.begin;
      if (live && cell < words) atomicOr(&cells[cell].mask, word.mask);
      // Words before or in the window wrap around to more than any after it.
      beyond = min(beyond, cell - words);
    });
    if (beyond < left.end) atomicMin(&next_word, left.begin + words + beyond);
    __syncthreads();
    const Index next = next_word;
    visit(left.begin, words);
    __syncthreads();
    left.begin = next;
  }
}

struct BareWord {
  Index mask;
};

__global__ void __launch_bounds__(most_block_threads)
    count_long_rows(Pattern a, Pattern b, RowList list, Index most_words, Index* lengths) {
  BareWord* cells = dynamic_shared<BareWord>();
  const Index row = list.mine();
  Index length = 0;
  for_each_window(a.row(row), a.columns, b, cells, most_words, [&](Index /*first*/, Index words) {
    for (Index i = threadIdx.x; i < words; i += blockDim.x) length += __popc(cells[i].mask);
  });
  length = block_sums(length).total;
  if (threadIdx.x == 0) lengths[row] = length;
}

/// Returns the number of columns.
__device__ inline Index rank_window(RankedWord* cells, Index words) {
  // An odd share keeps the threads in different banks.
  const Index share = divide_up(words, blockDim.x) | 1;
  const Index begin = threadIdx.x * share;
  const Index end = min(words, begin + share);
  Index count = 0;
  for (Index i = begin; i < end; ++i) count += __popc(cells[i].mask);
  const Sums sums = block_sums(count);
  for (Index i = begin, rank = sums.before; i < end; rank += __popc(cells[i++].mask)) cells[i].rank = rank;
  __syncthreads();
  return sums.total;
}

/// There must be slots for a whole word, or for the whole row. Rows of A with up to `exact_length` entries have exact
/// sums.
template <class T>
__global__ void __launch_bounds__(most_block_threads)
    fill_long_rows(Operands<T> c, Pattern b, RowList list, Index most_words, Index most_slots, Index exact_length) {
  __shared__ ScaledRow<T> staged[staged_rows];
  RankedWord* cells = dynamic_shared<RankedWord>();
  auto* slots = reinterpret_cast<Slot<T>*>(cells + most_words);
  const Index row = list.mine();
  Index start = c.offsets[row];
  const Index length = c.offsets[row + 1] - start;
  const Extent factors = c.row_of_a(row);
  const bool exact = factors.end - factors.begin <= exact_length;
  for_each_window(factors, c.a.columns, b, cells, most_words, [&](Index first_word, Index words) {
    const Index entries = rank_window(cells, words);
    for (Index from = 0, done = 0; done < entries;) {
      const Index to = entries - done <= most_slots
                           ? words
                           : first_where(words, [&](Index i) { return cells[i].rank > done + most_slots; }) - 1;
      const Index count = (to < words ? cells[to].rank : entries) - done;
      for (Index i = from + threadIdx.x; i < to; i += blockDim.x)
        list_columns({first_word + i, cells[i].mask}, slots + (cells[i].rank - done));
      const auto clip = [&](Extent whole) -> Extent {
        if (count == length) return whole;
        const auto start_of = [&](Index word) {
          return whole.begin + first_where(whole.end - whole.begin, [&](Index i) {
                   return b.columns[whole.begin + i] / word_bits >= first_word + word;
                 });
        };
        return {start_of(from), start_of(to)};
      };
      const auto place_of = [&](Index column) {
        return RankedWord{cells[column / word_bits - first_word]}.place_of(column) - done;
      };
      store_columns<Block>(slots, count, c.columns + start);
      if (exact)
        sum_whole_numbers(c, factors, slots, clip, place_of);
      else
        sum_in_order<Block, /*Depth=*/8>(c, factors, slots, staged, min(staged_rows, blockDim.x), clip, place_of);
#pragma unroll 2
      for (Index i = threadIdx.x; i < count; i += blockDim.x)
        __stcs(c.values + start + i, exact ? static_cast<T>(slots[i].whole_sum) : slots[i].sum);
      __syncthreads();
      from = to;
      done += count;
      start += count;
    }
  });
}

}  // namespace seedjudge::spgemm
