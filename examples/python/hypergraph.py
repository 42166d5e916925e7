"""Deals the nodes out evenly, then moves single nodes to whichever part lowers km1 most. It ignores fixed nodes.

$ seedjudge solve hypergraph --track n_h_edges=10000 --seed demo --exec 'python3 hypergraph.py {instance} {solution}'
"""

import os
import random
import sys
from collections import Counter
from pathlib import Path

PASSES = 10


class Hypergraph:
    """The hMETIS file that the judge writes, with nodes counted from 0."""

    def __init__(self, path: Path) -> None:
        header, *lines = ([int(word) for word in line.split()] for line in path.read_text().splitlines())
        edges, nodes, form = [*header, 0][:3]
        self.edge_weights = [line.pop(0) if form % 10 else 1 for line in lines[:edges]]
        self.node_weights = [line[0] for line in lines[edges:]] if form >= 10 else [1] * nodes
        self.edges_of: list[list[int]] = [[] for _ in range(nodes)]
        for edge, pins in enumerate(lines[:edges]):
            for pin in pins:
                self.edges_of[pin - 1].append(edge)


class Partition:
    def __init__(self, graph: Hypergraph, parts: int) -> None:
        self.graph = graph
        self.part_of = [0] * len(graph.node_weights)
        self.loads = [0] * parts
        self.pins: list[Counter[int]] = [Counter() for _ in graph.edge_weights]  # Of each edge, in each part.
        for node in sorted(range(len(self.part_of)), key=lambda node: -graph.node_weights[node]):
            self.put(node, self.loads.index(min(self.loads)))

    def put(self, node: int, part: int) -> None:
        self.part_of[node] = part
        self.loads[part] += self.graph.node_weights[node]
        for edge in self.graph.edges_of[node]:
            self.pins[edge][part] += 1

    def lift(self, node: int) -> None:
        part = self.part_of[node]
        self.loads[part] -= self.graph.node_weights[node]
        for edge in self.graph.edges_of[node]:
            self.pins[edge][part] -= 1
            if self.pins[edge][part] == 0:
                del self.pins[edge][part]

    def best_part(self, node: int, least: int, most: int) -> int:
        """For a lifted node: the part with room that its edges already touch most."""
        home = self.part_of[node]
        if self.loads[home] < least:
            return home
        pull = Counter({home: 0})
        for edge in self.graph.edges_of[node]:
            for part in self.pins[edge]:
                pull[part] += self.graph.edge_weights[edge]
        roomy = (part for part in pull if self.loads[part] + self.graph.node_weights[node] <= most)
        return max(roomy, key=lambda part: pull[part], default=home)


def main(instance: Path, solution: Path) -> None:
    # The judge gives the rules and the solver's own seed in the environment.
    least = max(1, int(os.environ["SEEDJUDGE_MIN_PART_WEIGHT"]))  # No part may be empty.
    most = int(os.environ["SEEDJUDGE_MAX_PART_WEIGHT"])
    partition = Partition(Hypergraph(instance), int(os.environ["SEEDJUDGE_PARTS"]))
    chance = random.Random(os.environ["SEEDJUDGE_SEED"])

    order = list(range(len(partition.part_of)))
    for _ in range(PASSES):
        chance.shuffle(order)
        for node in order:
            partition.lift(node)
            partition.put(node, partition.best_part(node, least, most))
        # At a time-out the last whole solution counts, so save each one under another name first.
        draft = Path(f"{solution}.tmp")
        draft.write_text("".join(f"{part}\n" for part in partition.part_of))
        draft.replace(solution)


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
