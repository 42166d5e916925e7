// A thread decides each graph of a sweep. The threads of a warp backtrack in different ways, and so wait for each
// other, which is the first thing to improve.
#include "gpu.cuh"
#include "sweep.h"

using Count = unsigned long long;  // What CUDA's atomic functions take.

int seedjudge_solve(const seedjudge_call* call) {
  static Sweep on_host;
  if (!start_sweep(call, &on_host)) {
    fputs("this solver takes only sweeps with a witness a chunk, such as --track size=tiny\n", stderr);
    return 1;
  }
  Gpu gpu{call};
  gpu.copy(on_host.forced, gpu.input<int32_t>("forced"), on_host.forced_count);
  gpu.copy(on_host.free, gpu.input<int32_t>("free"), on_host.free_count);
  const Sweep* sweep = gpu.copy(gpu.zeros<Sweep>(1), &on_host, 1);
  const int64_t first = seedjudge_get_parameter(call, "first_rank"),
                ranks = seedjudge_get_parameter(call, "rank_count");
  const int64_t chunk_size = seedjudge_get_parameter(call, "chunk_size"),
                chunks = (ranks + chunk_size - 1) / chunk_size;

  Count *counts = gpu.answer<Count>("counts", SEEDJUDGE_U64, chunks), *lowest = gpu.zeros<Count>(chunks);
  Count* digests = gpu.answer<Count>("digests", SEEDJUDGE_U64, chunks);
  constexpr Count none = ~Count{0};
  gpu.for_each(chunks, [=] __device__(int64_t chunk) { counts[chunk] = digests[chunk] = 0, lowest[chunk] = none; });
  gpu.for_each(ranks, [=] __device__(int64_t i) {
    uint8_t row[MAX_PAIRS];
    if (!colour_graph(sweep, first + i, row)) return;
    atomicAdd(&counts[i / chunk_size], Count{1});
    atomicAdd(&digests[i / chunk_size], Count{digest_of(first + i)});
    atomicMin(&lowest[i / chunk_size], static_cast<Count>(first + i));
  });

  std::vector<Count> found;
  for (const Count rank : gpu.download(lowest, chunks))
    if (rank != none) found.push_back(rank);
  const int64_t witnesses = found.size(), pairs = on_host.vertices * (on_host.vertices - 1) / 2;
  const Count* witness_ranks = gpu.copy(gpu.answer<Count>("ranks", SEEDJUDGE_U64, witnesses), found.data(), witnesses);
  uint8_t* colours = gpu.answer<uint8_t>("colours", SEEDJUDGE_U8, witnesses * pairs);
  gpu.for_each(witnesses, [=] __device__(int64_t i) { colour_graph(sweep, witness_ranks[i], colours + i * pairs); });
  return 0;
}
