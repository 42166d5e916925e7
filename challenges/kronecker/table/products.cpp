#include "challenges/kronecker/table/products.hpp"

#include <mutex>

#include "challenges/kronecker/table/tile_kernels.hpp"
#include "common/system/threads.hpp"

namespace seedjudge::kronecker {
namespace {

using tiles::Tile;

/// One thread's scratch space, and the largest value that it has found.
struct Worker {
  Array<std::byte> memory;
  tiles::LiveClasses live;
  Peak peak;

  tiles::Scratch& scratch() {
    if (memory.empty()) memory = Array<std::byte>(sizeof(tiles::Scratch) + alignof(tiles::Scratch));
    void* start = memory.data();
    std::size_t room = memory.size();
    return *static_cast<tiles::Scratch*>(std::align(alignof(tiles::Scratch), sizeof(tiles::Scratch), start, room));
  }
};

/// Computes a tile into the worker's scratch space, and tallies it if there are keys.
template <class Isa>
Tally work_on(const ResidueTable& table, const RowKey* keys, const Tile& tile, Worker& worker) {
  tiles::Scratch& scratch = worker.scratch();
  tiles::compute<Isa>(table, worker.live, tile, scratch);
  Tally tally;
  if (keys != nullptr) tiles::count(table.modulus, keys, tile, scratch, tally, worker.peak);
  return tally;
}

#ifdef __x86_64__
[[SEEDJUDGE_AVX2, gnu::flatten]] Tally work_with_avx2(const ResidueTable& table, const RowKey* keys, const Tile& tile,
                                                      Worker& worker) {
  return work_on<tiles::Avx2>(table, keys, tile, worker);
}

[[SEEDJUDGE_AVX512_VNNI, gnu::flatten]] Tally work_with_vnni(const ResidueTable& table, const RowKey* keys,
                                                             const Tile& tile, Worker& worker) {
  return work_on<tiles::Avx512Vnni>(table, keys, tile, worker);
}
#endif

Tally work(const Products& products, const RowKey* keys, const Tile& tile, Worker& worker) {
  worker.live.select(products.table, tile.i);
#ifdef __x86_64__
  if (products.instructions == Instructions::avx512_vnni) return work_with_vnni(products.table, keys, tile, worker);
  if (products.instructions == Instructions::avx2) return work_with_avx2(products.table, keys, tile, worker);
#endif
  return work_on<tiles::Portable>(products.table, keys, tile, worker);
}

enum class Wanted { all, descending };

/// Calls visit(tile) on the tiles of slab i in a box, or on their parts where i >= j >= k.
template <class Visit>
void for_each_tile(std::uint32_t i, Box box, Wanted wanted, const Visit& visit) {
  const bool descending = wanted == Wanted::descending;
  if (descending) box.j.end = std::min(box.j.end, i + 1);
  for (std::uint32_t j = box.j.begin; j < box.j.end; j += tile_side) {
    const Range rows{j, std::min(box.j.end, j + tile_side)};
    const std::uint32_t end = descending ? std::min(box.k.end, rows.end) : box.k.end;
    for (std::uint32_t k = box.k.begin; k < end; k += tile_side)
      visit(Tile{i, rows, {k, std::min(end, k + tile_side)}, descending && j == k});
  }
}

/// Calls take(i, j, k, value) on a box's coefficients, from any thread.
template <class Take>
void for_each_value(const Products& products, const Box& box, Wanted wanted, const Take& take) {
  const Modulus modulus = products.table.modulus;
  std::vector<Worker> workers(products.context.threads.size());
  share_out(products.context.threads, box.i.size(), [&](std::size_t worker, std::size_t slab) {
    for_each_tile(box.i.begin + slab, box, wanted, [&](const Tile& tile) {
      work(products, nullptr, tile, workers[worker]);
      const tiles::Scratch& scratch = workers[worker].scratch();
      for (std::uint32_t j = 0; j < tile.j.size(); ++j)
        for (std::uint32_t k = 0; k < tile.width(j + 1); ++k)
          take(tile.i, tile.j.begin + j, tile.k.begin + k, modulus.exact(tiles::decode(modulus, scratch, j, k, 0)));
    });
    products.context.progress.update("multiplying", static_cast<double>(slab) / box.i.size());
  });
}

}  // namespace

Instructions best_instructions() {
#ifdef __x86_64__
  if (__builtin_cpu_supports("avx512vnni") && __builtin_cpu_supports("avx512bw") &&
      __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512vl"))
    return Instructions::avx512_vnni;
  if (__builtin_cpu_supports("avx2")) return Instructions::avx2;
#endif
  return Instructions::portable;
}

BlockRows::BlockRows(const BlockJob& job) {
  const std::uint32_t side = job.side();
  const std::uint32_t padded = padded_to_tiles(side);
  box = {{2 * padded, 2 * padded + side}, {padded, padded + side}, {0, side}};
  rows.assign(box.i.end, job.lists[0].front());
  std::ranges::copy(job.lists[0], rows.begin() + box.i.begin);
  std::ranges::copy(job.lists[1], rows.begin() + box.j.begin);
  std::ranges::copy(job.lists[2], rows.begin() + box.k.begin);
}

Counted Products::count(std::span<const Box> boxes, std::span<const RowKey> keys) const {
  // Adjacent boxes with the same slabs are processed together, slab by slab, so that they reuse `LiveClasses`.
  struct Task {
    std::uint32_t slab;
    Range boxes;
  };
  constexpr std::uint32_t most_together = 16;
  std::vector<Task> tasks;
  for (Range group; group.end < boxes.size();) {
    group.begin = group.end;
    while (group.end < boxes.size() && group.size() < most_together && boxes[group.end].i == boxes[group.begin].i)
      ++group.end;
    for (std::uint32_t slab = boxes[group.begin].i.begin; slab < boxes[group.begin].i.end; ++slab)
      tasks.push_back({slab, group});
  }

  Counted counted{.tallies = std::vector<Tally>(boxes.size())};
  std::vector<Worker> workers(context.threads.size());
  std::mutex adding;
  share_out(context.threads, tasks.size(), [&](std::size_t worker, std::size_t at) {
    for (std::uint32_t box = tasks[at].boxes.begin; box < tasks[at].boxes.end; ++box)
      for_each_tile(tasks[at].slab, boxes[box], Wanted::descending, [&](const Tile& tile) {
        const Tally tally = work(*this, keys.data(), tile, workers[worker]);
        const std::lock_guard lock{adding};
        counted.tallies[box].add(tally);
      });
    context.progress.update("multiplying", static_cast<double>(tasks[at].boxes.begin) / boxes.size());
  });
  for (const Worker& worker : workers) counted.peak.offer(worker.peak);
  return counted;
}

Array<Wide> Products::values(const Box& box) const {
  Array<Wide> values = allocate_coefficients(std::size_t{box.i.size()} * box.j.size() * box.k.size());
  for_each_value(*this, box, Wanted::all, [&](std::size_t i, std::size_t j, std::size_t k, Wide value) {
    values[((i - box.i.begin) * box.j.size() + j - box.j.begin) * box.k.size() + k - box.k.begin] = value;
  });
  return values;
}

Array<Wide> list_table(const Layout& layout, const Context& context) {
  const Range all{0, static_cast<std::uint32_t>(layout.partitions().size())};
  Array<Wide> values = allocate_coefficients(triples_among(all.size()));
  const auto table = ResidueTable::make(layout.partitions(), Characters{layout.n(), context.threads}, context);
  for_each_value({table, context}, {all, all, all}, Wanted::descending,
                 [&](std::size_t i, std::size_t j, std::size_t k, Wide value) { values[csv_slot(k, j, i)] = value; });
  return values;
}

Seconds cost_of_all_units(const TableJob& job) {
  // The time for one triple of representatives and one class, indexed by `Instructions`.
  constexpr std::array time_of_a_term{Seconds{12e-11}, Seconds{3e-11}, Seconds{1.5e-11}};
  const auto triples = static_cast<double>(triples_among(job.slabs().end) - triples_among(job.slabs().begin));
  const auto classes = static_cast<double>(Partitions::of(job.layout->n()).size());
  return triples * classes * time_of_a_term[static_cast<int>(best_instructions())];
}

}  // namespace seedjudge::kronecker
