"""Sweeps by adding one edge at a time, and gives up on a branch once its graph cannot be coloured."""

from collections.abc import Iterator
from itertools import combinations
from math import comb
from typing import Any

import numpy as np

# A set of edges is an integer with a bit for each. A colouring is such a set for each colour in use.
Conflicts = dict[int, int]  # For the bit of each edge, the edges that share a 4-cycle with it.
NO_EDGE = 255


def colouring(conflicts: Conflicts, left: list[int], classes: list[int], colours: int) -> list[int] | None:
    """Backtracks over the edges that are left, always taking one with the fewest colours open."""
    if not left:
        return classes
    classes = classes + [0] if all(classes) and len(classes) < colours else classes
    edge, choices = 0, list(range(colours + 1))
    for other in left:
        row = conflicts[other]
        if len(fitting := [i for i, members in enumerate(classes) if not members & row]) < len(choices):
            edge, choices = other, fitting
        if len(choices) <= 1:
            break
    rest = [other for other in left if other != edge]
    for i in choices:
        if found := colouring(conflicts, rest, [*classes[:i], classes[i] | edge, *classes[i + 1 :]], colours):
            return found
    return None


def recoloured(conflicts: Conflicts, earlier: list[int], colours: int) -> list[int] | None:
    """The edges of a clique need a colour each. Unless one refutes the graph, an earlier colouring is tried first."""
    clique, candidates = [], sum(conflicts)
    for edge in sorted(conflicts, key=lambda edge: -conflicts[edge].bit_count()):
        if edge & candidates:
            clique.append(edge)
            candidates &= conflicts[edge]
    if len(clique) > colours:
        return None
    loose = [edge for edge, row in conflicts.items() if not any(edge & one and not row & one for one in earlier)]
    kept = [rest for members in earlier if (rest := members & ~sum(loose))]
    others = [edge for edge in conflicts if edge not in clique]
    return colouring(conflicts, loose, kept, colours) or colouring(conflicts, others, clique, colours)


def colourable_graphs(instance: Any) -> Iterator[tuple[int, list[int]]]:
    """Each one's rank and colouring, by rising rank."""
    n, free = instance.vertices, [1 << index for index in instance.free.tolist()]
    bit = {pair: 1 << index for index, pair in enumerate(combinations(range(n), 2))}
    cycles_at: dict[int, dict[int, list[int]]] = {edge: {} for edge in bit.values()}
    for a, b, c, d in combinations(range(n), 4):
        for one, other in combinations([[bit[a, b], bit[c, d]], [bit[a, c], bit[b, d]], [bit[a, d], bit[b, c]]], 2):
            for edge in one + other:
                cycles_at[edge][sum(one + other)] = one + other

    def with_edge(conflicts: Conflicts, edge: int) -> Conflicts:
        conflicts, absent = {**conflicts, edge: 0}, ~(sum(conflicts) | edge)
        for cycle in (cycle for cycle in cycles_at[edge] if not cycle & absent):
            for member in cycles_at[edge][cycle]:
                conflicts[member] |= cycle ^ member
        return conflicts

    def search(
        conflicts: Conflicts, earlier: list[int], below: int, picks: int, rank: int
    ) -> Iterator[tuple[int, list[int]]]:
        if not instance.first_rank - comb(below, picks) < rank < instance.first_rank + instance.rank_count:
            return
        classes = recoloured(conflicts, earlier, n)
        if classes is not None and picks == 0:
            yield rank, classes
        elif classes is not None:
            for top in range(picks - 1, below):
                yield from search(with_edge(conflicts, free[top]), classes, top, picks - 1, rank + comb(top, picks))

    start: Conflicts = {}
    for index in instance.forced.tolist():
        start = with_edge(start, 1 << index)
    return search(start, [], len(free), instance.picks, 0)


def digests_of(ranks: np.ndarray) -> np.ndarray:
    mixed = ranks + np.uint64(0x9E3779B97F4A7C15)
    for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB), (31, 1)):
        mixed = (mixed ^ mixed >> np.uint64(shift)) * np.uint64(factor)
    return mixed


def solve(instance: Any, call: Any) -> dict[str, np.ndarray]:
    if instance.task != 0 or instance.every_witness:
        raise ValueError("this solver takes only sweeps with a witness a chunk, such as --track size=tiny")
    colourings = dict(colourable_graphs(instance))
    ranks = np.array(list(colourings), np.int64)
    chunk_of = (ranks - instance.first_rank) // instance.chunk_size
    digests = np.zeros(-(-instance.rank_count // instance.chunk_size), np.uint64)
    np.add.at(digests, chunk_of, digests_of(ranks.astype(np.uint64)))

    witnesses = ranks[np.unique(chunk_of, return_index=True)[1]]
    colours = np.full((len(witnesses), comb(instance.vertices, 2)), NO_EDGE, np.uint8)
    for row, rank in zip(colours, witnesses.tolist(), strict=True):
        for colour, members in enumerate(colourings[rank]):
            row[[pair for pair in range(len(row)) if members >> pair & 1]] = colour
    counts = np.bincount(chunk_of, minlength=len(digests))
    return {"counts": counts, "digests": digests, "ranks": witnesses, "colours": colours}
