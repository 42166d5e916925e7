// Sweeps by deciding each graph on its own. Neighbouring ranks share most of their edges, so much could be saved.
#include <seedjudge.h>

#include "sweep.h"

int seedjudge_solve(const seedjudge_call* call) {
  static Sweep sweep;
  if (!start_sweep(call, &sweep)) {
    fputs("this solver takes only sweeps with a witness a chunk, such as --track size=tiny\n", stderr);
    return 1;
  }
  memcpy(sweep.forced, seedjudge_get_array(call, "forced")->data, sweep.forced_count * sizeof(int32_t));
  memcpy(sweep.free, seedjudge_get_array(call, "free")->data, sweep.free_count * sizeof(int32_t));
  const uint64_t first = seedjudge_get_parameter(call, "first_rank"),
                 ranks = seedjudge_get_parameter(call, "rank_count");
  const uint64_t chunk_size = seedjudge_get_parameter(call, "chunk_size"),
                 chunks = (ranks + chunk_size - 1) / chunk_size;

  uint64_t* counts = (uint64_t*)call->allocate(call, "counts", SEEDJUDGE_U64, chunks);
  uint64_t* digests = (uint64_t*)call->allocate(call, "digests", SEEDJUDGE_U64, chunks);
  uint64_t *lowest = (uint64_t*)malloc(chunks * sizeof(uint64_t)), witnesses = 0;
  memset(counts, 0, chunks * sizeof(uint64_t));
  memset(digests, 0, chunks * sizeof(uint64_t));
  for (uint64_t i = 0; i < ranks; ++i) {
    uint8_t row[MAX_PAIRS];
    if (!colour_graph(&sweep, first + i, row)) continue;
    if (counts[i / chunk_size]++ == 0) lowest[witnesses++] = first + i;
    digests[i / chunk_size] += digest_of(first + i);
  }

  const int pairs = sweep.vertices * (sweep.vertices - 1) / 2;
  memcpy(call->allocate(call, "ranks", SEEDJUDGE_U64, witnesses), lowest, witnesses * sizeof(uint64_t));
  uint8_t* colours = (uint8_t*)call->allocate(call, "colours", SEEDJUDGE_U8, witnesses * pairs);
  for (uint64_t i = 0; i < witnesses; ++i) colour_graph(&sweep, lowest[i], colours + i * pairs);
  free(lowest);
  return 0;
}
