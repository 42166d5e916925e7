"""Deals the nodes out evenly, then moves single nodes to whichever part lowers km1 most."""

from typing import Any

import numpy as np


def solve(instance: Any, call: Any) -> dict[str, np.ndarray]:
    if instance.weight_kinds > 1 or len(instance.fixed) > 0:
        raise ValueError("this solver takes neither fixed nodes nor several kinds of weight")
    edges_of = np.split(instance.incident_edges, instance.node_offsets[1:-1])
    weights = instance.node_weights
    part_of = np.zeros(instance.nodes, np.int32)
    loads = np.zeros(instance.parts, np.int64)
    pins = np.zeros((instance.edges, instance.parts), np.int32)  # How many each edge has in each part.

    def count(node: int, sign: int) -> None:
        loads[part_of[node]] += sign * weights[node]
        pins[edges_of[node], part_of[node]] += sign

    for node in np.argsort(-weights, kind="stable"):
        part_of[node] = np.argmax(instance.max_part_weights - loads)
        count(node, 1)

    random = np.random.default_rng(call.seed)
    for _ in range(int(call.settings["passes"])):
        if call.time_limit:
            call.save({"partition": part_of})  # If time runs out, the last answer that was saved counts.
        for node in random.permutation(instance.nodes):
            home = part_of[node]
            count(node, -1)
            pulls = instance.edge_weights[edges_of[node]] @ (pins[edges_of[node]] > 0)
            best = np.argmax(np.where(loads + weights[node] <= instance.max_part_weights, pulls, -1))
            if pulls[best] > pulls[home] and loads[home] >= max(instance.min_part_weights[home], 1):
                part_of[node] = best
            count(node, 1)
    return {"partition": part_of}
