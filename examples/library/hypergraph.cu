// Deals the nodes out evenly. In each pass the GPU finds the part that each node's edges touch most, and the host makes
// a random half of those moves, as far as the balance allows.
#include <algorithm>
#include <random>

#include "gpu.cuh"

// For each node, the part that would lower km1 most if that node alone moved.
std::vector<int> propose(const seedjudge_call* call, const int* part_of) {
  Gpu gpu{call};
  const int64_t nodes = seedjudge_get_parameter(call, "nodes"), parts = seedjudge_get_parameter(call, "parts");
  const int *offsets = gpu.input<int>("node_offsets"), *edges = gpu.input<int>("incident_edges");
  const int64_t* edge_weights = gpu.input<int64_t>("edge_weights");
  int *pins = gpu.zeros<int>(seedjudge_get_parameter(call, "edges") * parts), *wanted = gpu.zeros<int>(nodes);
  gpu.for_each(nodes, [=] __device__(int64_t node) {
    for (int i = offsets[node]; i < offsets[node + 1]; ++i) atomicAdd(&pins[edges[i] * parts + part_of[node]], 1);
  });
  gpu.for_each(nodes, [=] __device__(int64_t node) {
    int64_t best = -1;
    for (int step = 0; step < parts; ++step) {
      const int part = (part_of[node] + step) % parts, own_pin = step == 0;
      int64_t pull = 0;
      for (int i = offsets[node]; i < offsets[node + 1]; ++i)
        if (pins[edges[i] * parts + part] > own_pin) pull += edge_weights[edges[i]];
      if (pull <= best) continue;
      best = pull;
      wanted[node] = part;
    }
  });
  return gpu.download(wanted, nodes);
}

int seedjudge_solve(const seedjudge_call* call) {
  if (seedjudge_get_parameter(call, "weight_kinds") > 1 || seedjudge_get_array(call, "fixed")->size > 0) {
    fputs("this solver takes neither fixed nodes nor several kinds of weight\n", stderr);
    return 1;
  }
  Gpu gpu{call};
  const int64_t nodes = seedjudge_get_parameter(call, "nodes"), parts = seedjudge_get_parameter(call, "parts");
  const std::vector<int64_t> weights = gpu.download(gpu.input<int64_t>("node_weights"), nodes);
  const std::vector<int64_t> least = gpu.download(gpu.input<int64_t>("min_part_weights"), parts);
  const std::vector<int64_t> most = gpu.download(gpu.input<int64_t>("max_part_weights"), parts);

  std::vector<int> part_of(nodes);
  std::vector<int64_t> room = most;
  for (int64_t node = 0; node < nodes; ++node) {
    part_of[node] = std::max_element(room.begin(), room.end()) - room.begin();
    room[part_of[node]] -= weights[node];
  }

  int* answer = gpu.copy(gpu.answer<int>("partition", SEEDJUDGE_I32, nodes), part_of.data(), nodes);
  std::mt19937_64 random{call->seed};
  for (int passes = atoi(seedjudge_get_setting(call, "passes")); passes > 0; --passes) {
    if (call->time_limit > 0) call->save(call);  // If time runs out, the last answer that was saved counts.
    const std::vector<int> wanted = propose(call, answer);
    for (int64_t node = 0; node < nodes; ++node) {
      const int from = part_of[node], to = wanted[node];
      const bool may_leave = most[from] - room[from] - weights[node] >= std::max<int64_t>(least[from], 1);
      if (random() % 2 == 0 || !may_leave || room[to] < weights[node]) continue;
      room[from] += weights[node];
      room[to] -= weights[node];
      part_of[node] = to;
    }
    gpu.copy(answer, part_of.data(), nodes);
  }
  return 0;
}
