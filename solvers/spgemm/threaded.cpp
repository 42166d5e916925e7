#include <sys/resource.h>

#include <atomic>
#include <map>
#include <mutex>

#include "common/error.hpp"
#include "common/system/compiler.hpp"
#include "common/system/machine.hpp"
#include "solvers/spgemm/cpu_solvers.hpp"
#include "solvers/spgemm/row_multiplier.hpp"

namespace seedjudge::spgemm {
namespace {

using namespace sparse;

/// Splits the rows into batches that one thread takes at a time, and whose entries fit in its cache until they are
/// copied to the result.
class Batches {
 public:
  Batches(const Instance& instance, ThreadPool& threads, Progress& progress)
      : borders_{0, instance.a.rows}, progress_{progress} {
    constexpr std::size_t entries_per_task = 1 << 17;
    std::mutex mutex;
    threads.run_ranges(instance.a.entries, entries_per_task, [&](Index begin, Index end) {
      const std::span<const Index> offsets = instance.a.row_index;
      const Index* b_offsets = instance.b.row_index.data();
      std::vector<Index> borders;
      std::size_t work = 0;
      for (Index at = begin; at < end; ++at) {
        const Index k = instance.a.columns[at];
        work += work_per_factor + b_offsets[k + 1] - b_offsets[k];
        if (work < work_per_batch && at + 1 < end) continue;
        borders.push_back(std::upper_bound(offsets.begin(), offsets.end(), at) - offsets.begin());
        work = 0;
      }
      const std::lock_guard lock{mutex};
      borders_.insert(borders_.end(), borders.begin(), borders.end());
    });
    std::sort(borders_.begin(), borders_.end());
    borders_.erase(std::unique(borders_.begin(), borders_.end()), borders_.end());
  }

  [[nodiscard]] std::size_t size() const { return borders_.size() - 1; }

  /// Calls visit(multiplier, batch, first row, end row) for each batch, with a multiplier for each thread.
  template <class T, class Visit>
  void run(const RowMultiplier<T>& unused, ThreadPool& threads, Visit visit) const {
    std::atomic<std::size_t> next = 0;
    threads.run(std::min<std::size_t>(threads.size(), size()), [&](std::size_t /*thread*/) {
      RowMultiplier<T> multiplier = unused;
      for (std::size_t batch = next++; batch < size(); batch = next++) {
        progress_.heartbeat();
        visit(multiplier, batch, borders_[batch], borders_[batch + 1]);
      }
    });
  }

 private:
  // Work is measured in products.
  static constexpr std::size_t work_per_batch = 1 << 14;
  static constexpr std::size_t work_per_factor = 2;

  std::vector<Index> borders_;
  Progress& progress_;
};

/// Copies each batch into the result as soon as the sizes of all earlier batches are known. A batch that finishes early
/// is stored, and the thread that fills the gap copies it, so no thread has to wait.
template <class T>
class Assembly {
 public:
  /// `starts` holds the known offsets of batches in the result: that of the first, or all of them if the entries were
  /// counted.
  Assembly(const Draft<T>& result, std::vector<std::uint64_t> starts) : result_{result}, starts_{std::move(starts)} {}

  void add(std::size_t batch, Terms<T> entries, std::size_t size) {
    std::unique_lock lock{mutex_};
    if (batch >= starts_.size()) {
      lock.unlock();
      Early early{{entries.columns, entries.columns + size}, {entries.values, entries.values + size}};
      lock.lock();
      early_.emplace(batch, std::move(early));
    } else {
      place(batch, entries, size, lock);
    }
    while (auto ready = early_.extract(starts_.size() - 1)) {
      Early& early = ready.mapped();
      place(ready.key(), {early.columns.data(), early.values.data()}, early.columns.size(), lock);
    }
  }

 private:
  struct Early {
    std::vector<Index> columns;
    std::vector<T> values;
  };

  void place(std::size_t batch, Terms<T> entries, std::size_t size, std::unique_lock<std::mutex>& lock) {
    const std::uint64_t start = starts_[batch];
    if (batch + 1 == starts_.size()) starts_.push_back(start + size);
    lock.unlock();
    std::copy_n(entries.columns, size, result_.columns.data() + start);
    std::copy_n(entries.values, size, result_.values.data() + start);
    lock.lock();
  }

  const Draft<T>& result_;
  std::mutex mutex_;
  std::vector<std::uint64_t> starts_;
  std::map<std::size_t, Early> early_;
};

// Only code that is inlined into a clone uses AVX2. Clang can neither flatten a clone nor clone a template.
#ifdef __clang__
#define SEEDJUDGE_ROW_KERNEL SEEDJUDGE_AVX2_CLONE
#else
#define SEEDJUDGE_ROW_KERNEL SEEDJUDGE_AVX2_CLONE __attribute__((flatten))
#endif
SEEDJUDGE_ROW_KERNEL std::size_t multiply_rows(RowMultiplier<float>& with, Index begin, Index end, Index* lengths) {
  return with.multiply(begin, end, lengths);
}
SEEDJUDGE_ROW_KERNEL std::size_t multiply_rows(RowMultiplier<double>& with, Index begin, Index end, Index* lengths) {
  return with.multiply(begin, end, lengths);
}

/// Untouched pages do count under `--memory-limit` or `ulimit`, and if the kernel does not overcommit memory.
bool untouched_memory_is_free() {
  constexpr std::size_t strict_accounting = 2;
  for (const auto resource : {RLIMIT_AS, RLIMIT_DATA})
    if (rlimit limit{}; getrlimit(resource, &limit) != 0 || limit.rlim_cur != RLIM_INFINITY) return false;
  static const std::size_t policy = kernel_figure("/proc/sys/vm/overcommit_memory", "", 0);
  return policy != strict_accounting;
}

/// Returns a shape with room for the most entries that the product can have, which saves counting them. It must fit in
/// memory twice, to allow for batches that finish early or for COO's row indices.
std::optional<Shape> upper_bound_shape(const Instance& instance) {
  const std::uint64_t most = std::min(instance.products, std::uint64_t{instance.a.rows} * instance.b.cols);
  if (most > max_entries || !untouched_memory_is_free()) return std::nullopt;
  const Shape shape = instance.result_shape().with_entries(most, product_name);
  try {
    require_memory(2 * shape.bytes(), product_name);
  } catch (const MachineError&) {
    return std::nullopt;
  }
  return shape;
}

template <class T>
Matrix multiply_batches(const Instance& instance, const PackedPattern* pattern, ThreadPool& threads, Layout wanted,
                        Sizing sizing, Progress& progress) {
  const Batches batches{instance, threads, progress};
  const RowMultiplier<T> unused{instance, pattern};
  std::vector<std::uint64_t> starts{0};
  std::optional<Shape> shape = sizing == Sizing::by_bound ? upper_bound_shape(instance) : std::nullopt;
  if (!shape) {
    starts.resize(batches.size() + 1);
    batches.run(unused, threads, [&](RowMultiplier<T>& multiplier, std::size_t batch, Index begin, Index end) {
      starts[batch + 1] = multiplier.count(begin, end);
    });
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    shape = checked_shape(instance, starts.back(), wanted);
  }

  Draft<T> c{*shape, product_name};
  Assembly<T> assembly{c, std::move(starts)};
  batches.run(unused, threads, [&](RowMultiplier<T>& multiplier, std::size_t batch, Index begin, Index end) {
    const std::size_t size = multiply_rows(multiplier, begin, end, c.row_index.data());
    assembly.add(batch, multiplier.entries(), size);
  });
  c.shape.entries = counts_to_offsets(c.row_index);
  c.columns = c.columns.prefix(c.shape.entries);
  c.values = c.values.prefix(c.shape.entries);
  return c.finish();
}

}  // namespace

Matrix multiply_on_threads(const Instance& instance, ThreadPool& threads, Layout wanted, Sizing sizing,
                           Progress& progress) {
  // Packing costs about as much as using each row of B this often.
  constexpr std::uint64_t least_uses = 8;
  refuse_plainly_oversized(instance);
  std::optional<PackedPattern> pattern;
  if (instance.products >= least_uses * instance.b.entries && PackedPattern::suits(instance.b, threads))
    pattern.emplace(instance.b, threads);
  return with_value_type(instance.a.precision, [&]<class T>(T) {
    return multiply_batches<T>(instance, pattern ? &*pattern : nullptr, threads, wanted, sizing, progress);
  });
}

}  // namespace seedjudge::spgemm
