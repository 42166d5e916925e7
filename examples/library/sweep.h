// Decides the graphs of a sweep, one at a time. A set of edges or colours is an integer with a bit for each.
#pragma once

#include <seedjudge.h>

#ifdef __CUDACC__
#define ANYWHERE __host__ __device__
#else
#define ANYWHERE
#endif
#ifdef __CUDA_ARCH__
#define COUNT_BITS __popcll
#else
#define COUNT_BITS __builtin_popcountll
#endif

enum { MAX_VERTICES = 16, MAX_PAIRS = 120, MAX_EDGES = 64, NO_EDGE = 255 };

typedef struct {
  int vertices, picks, forced_count, free_count;
  int32_t forced[MAX_PAIRS], free[MAX_PAIRS];
  uint64_t binomials[MAX_EDGES + 1][MAX_EDGES + 1];
} Sweep;

// Fills in all but the two lists of edges, or says that this is no sweep that fits.
static int start_sweep(const seedjudge_call* call, Sweep* sweep) {
  if (seedjudge_get_parameter(call, "task") != 0 || seedjudge_get_parameter(call, "every_witness")) return 0;
  memset(sweep, 0, sizeof *sweep);
  sweep->vertices = (int)seedjudge_get_parameter(call, "vertices");
  sweep->picks = (int)seedjudge_get_parameter(call, "picks");
  sweep->forced_count = (int)seedjudge_get_array(call, "forced")->size;
  sweep->free_count = (int)seedjudge_get_array(call, "free")->size;
  for (int n = 0; n <= MAX_EDGES; ++n)
    for (int k = 0; k <= n; ++k)
      sweep->binomials[n][k] = k == 0 ? 1 : sweep->binomials[n - 1][k - 1] + sweep->binomials[n - 1][k];
  return sweep->free_count <= MAX_EDGES && sweep->forced_count + sweep->picks <= MAX_EDGES;
}

ANYWHERE static uint64_t digest_of(uint64_t rank) {
  uint64_t mixed = rank + 0x9E3779B97F4A7C15;
  mixed = (mixed ^ mixed >> 30) * 0xBF58476D1CE4E5B9;
  mixed = (mixed ^ mixed >> 27) * 0x94D049BB133111EB;
  return mixed ^ mixed >> 31;
}

// The candidate that conflicts with the most others.
ANYWHERE static int busiest_edge(const uint64_t* conflicts, int edges, uint64_t candidates) {
  int busiest = 0;
  for (int edge = 0, most = -1; edge < edges; ++edge)
    if (candidates >> edge & 1 && COUNT_BITS(conflicts[edge] & candidates) > most)
      most = COUNT_BITS(conflicts[edge] & candidates), busiest = edge;
  return busiest;
}

// Conflicting edges need different colours, so a clique of them either refutes the graph or starts the colouring. The
// search then backtracks over the other edges, always taking one with the fewest colours open.
ANYWHERE static int colour_edges(const uint64_t* conflicts, int edges, int colours, uint8_t* colour_of) {
  uint64_t members[MAX_VERTICES] = {0}, done = 0;
  int clique = 0;
  for (uint64_t candidates = edges == 0 ? 0 : ~0ULL >> (64 - edges); candidates != 0; ++clique) {
    if (clique == colours) return 0;
    const int edge = busiest_edge(conflicts, edges, candidates);
    colour_of[edge] = (uint8_t)clique;
    done |= members[clique] = 1ULL << edge;
    candidates &= conflicts[edge];
  }

  int edge_at[MAX_EDGES];
  uint32_t untried[MAX_EDGES];
  for (int depth = 0; depth < edges - clique; ++depth) {
    for (int edge = 0, best = INT32_MAX; edge < edges && best > 0; ++edge) {
      if (done >> edge & 1) continue;
      uint32_t open = 0;
      int count = 0;
      // Of the colours that are still unused, only the first is worth a try.
      for (int colour = 0; colour < colours && (colour == 0 || members[colour - 1] != 0); ++colour)
        if ((members[colour] & conflicts[edge]) == 0) open |= 1U << colour, ++count;
      const int rank = count * MAX_EDGES - COUNT_BITS(conflicts[edge] & ~done);  // Ties go to the busiest edge.
      if (rank < best) best = rank, edge_at[depth] = edge, untried[depth] = open;
    }
    while (untried[depth] == 0) {
      if (depth-- == 0) return 0;
      members[colour_of[edge_at[depth]]] ^= 1ULL << edge_at[depth];
      done ^= 1ULL << edge_at[depth];
    }
    uint8_t colour = 0;
    while ((untried[depth] >> colour & 1) == 0) ++colour;
    untried[depth] ^= 1U << colour;
    colour_of[edge_at[depth]] = colour;
    members[colour] |= 1ULL << edge_at[depth];
    done |= 1ULL << edge_at[depth];
  }
  return 1;
}

// Whether the graph of this rank can be coloured with every 4-cycle rainbow. If so, `row` gets a colour for each pair.
ANYWHERE static int colour_graph(const Sweep* sweep, uint64_t rank, uint8_t* row) {
  const int n = sweep->vertices;
  memset(row, NO_EDGE, n * (n - 1) / 2);
  for (int i = 0; i < sweep->forced_count; ++i) row[sweep->forced[i]] = 0;
  for (int i = sweep->free_count - 1, picks = sweep->picks; picks > 0; --i)
    if (sweep->binomials[i][picks] <= rank) rank -= sweep->binomials[i][picks--], row[sweep->free[i]] = 0;

  int edges = 0, ends[MAX_EDGES][2];
  uint64_t edge_between[MAX_VERTICES][MAX_VERTICES] = {{0}}, conflicts[MAX_EDGES] = {0};
  for (int u = 0, pair = 0; u < n; ++u)
    for (int v = u + 1; v < n; ++v)
      if (row[pair++] != NO_EDGE) {
        ends[edges][0] = u, ends[edges][1] = v;
        edge_between[u][v] = edge_between[v][u] = 1ULL << edges++;
      }
  // The edges of a 4-cycle u v w x conflict with each other.
  for (int edge = 0; edge < edges; ++edge)
    for (int w = 0, u = ends[edge][0], v = ends[edge][1]; w < n; ++w)
      for (int x = 0; x < n && w != u && edge_between[v][w]; ++x)
        if (x != v && edge_between[w][x] && edge_between[x][u])
          conflicts[edge] |= edge_between[v][w] | edge_between[w][x] | edge_between[x][u];

  uint8_t colour_of[MAX_EDGES];
  if (!colour_edges(conflicts, edges, n, colour_of)) return 0;
  for (int pair = 0, edge = 0; edge < edges; ++pair)
    if (row[pair] != NO_EDGE) row[pair] = colour_of[edge++];
  return 1;
}
