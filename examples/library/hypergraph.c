// Deals the nodes out evenly, then moves single nodes to whichever part lowers km1 most.
#include <seedjudge.h>

typedef struct {
  int64_t parts;
  const int32_t *node_offsets, *incident_edges;
  const int64_t *node_weights, *edge_weights, *max_part_weights;
  int32_t* part_of;
  int64_t* loads;
  int32_t* pins;  // How many pins each edge has in each part.
} Partition;

// Counts the node into its part if `sign` is 1, and out of it if `sign` is -1.
static void count_node(Partition* p, int64_t node, int sign) {
  p->loads[p->part_of[node]] += sign * p->node_weights[node];
  for (int32_t i = p->node_offsets[node]; i < p->node_offsets[node + 1]; ++i)
    p->pins[p->incident_edges[i] * p->parts + p->part_of[node]] += sign;
}

static int64_t room_in(const Partition* p, int32_t part) { return p->max_part_weights[part] - p->loads[part]; }

// The weight of the node's edges that touch the part.
static int64_t pull_of(const Partition* p, int64_t node, int32_t part) {
  int64_t pull = 0;
  for (int32_t i = p->node_offsets[node]; i < p->node_offsets[node + 1]; ++i)
    if (p->pins[p->incident_edges[i] * p->parts + part] > 0) pull += p->edge_weights[p->incident_edges[i]];
  return pull;
}

static void move_to_best_part(Partition* p, int64_t node, int64_t least_load) {
  if (p->loads[p->part_of[node]] - p->node_weights[node] < least_load) return;
  count_node(p, node, -1);
  int64_t best = pull_of(p, node, p->part_of[node]);
  for (int32_t part = 0; part < p->parts; ++part) {
    const int64_t pull = room_in(p, part) >= p->node_weights[node] ? pull_of(p, node, part) : -1;
    if (pull > best) {
      best = pull;
      p->part_of[node] = part;
    }
  }
  count_node(p, node, 1);
}

int seedjudge_solve(const seedjudge_call* call) {
  if (seedjudge_get_parameter(call, "weight_kinds") > 1 || seedjudge_get_array(call, "fixed")->size > 0) {
    fputs("this solver takes neither fixed nodes nor several kinds of weight\n", stderr);
    return 1;
  }
  const int64_t nodes = seedjudge_get_parameter(call, "nodes");
  const int64_t parts = seedjudge_get_parameter(call, "parts");
  const int64_t* min_part_weights = (const int64_t*)seedjudge_get_array(call, "min_part_weights")->data;
  Partition p = {
      .parts = parts,
      .node_offsets = (const int32_t*)seedjudge_get_array(call, "node_offsets")->data,
      .incident_edges = (const int32_t*)seedjudge_get_array(call, "incident_edges")->data,
      .node_weights = (const int64_t*)seedjudge_get_array(call, "node_weights")->data,
      .edge_weights = (const int64_t*)seedjudge_get_array(call, "edge_weights")->data,
      .max_part_weights = (const int64_t*)seedjudge_get_array(call, "max_part_weights")->data,
      .part_of = (int32_t*)call->allocate(call, "partition", SEEDJUDGE_I32, nodes),
      .loads = (int64_t*)calloc(parts, sizeof(int64_t)),
      .pins = (int32_t*)calloc(seedjudge_get_parameter(call, "edges") * parts, sizeof(int32_t)),
  };

  for (int64_t node = 0; node < nodes; ++node) {
    p.part_of[node] = 0;
    for (int32_t part = 1; part < parts; ++part)
      if (room_in(&p, part) > room_in(&p, p.part_of[node])) p.part_of[node] = part;
    count_node(&p, node, 1);
  }
  for (int passes = atoi(seedjudge_get_setting(call, "passes")); passes > 0; --passes) {
    if (call->time_limit > 0) call->save(call);  // If time runs out, the last answer that was saved counts.
    for (int64_t node = 0; node < nodes; ++node) {
      const int64_t least_load = min_part_weights[p.part_of[node]];
      move_to_best_part(&p, node, least_load > 0 ? least_load : 1);  // No part may be empty.
    }
  }
  free(p.loads);
  free(p.pins);
  return 0;
}
