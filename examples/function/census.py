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
    options = ((edge, [i for i, members in enumerate(classes) if not members & conflicts[edge]]) for edge in left)
    edge, open_colours = min(options, key=lambda option: len(option[1]))
    rest = [other for other in left if other != edge]
    for i in open_colours:
        if found := colouring(conflicts, rest, [*classes[:i], classes[i] | edge, *classes[i + 1 :]], colours):
            return found
    return None


def colourable_graphs(instance: Any) -> Iterator[tuple[int, list[int]]]:
    """Each one's rank and colouring, by rising rank."""
    n, free = instance.vertices, [1 << index for index in instance.free.tolist()]
    bit = {pair: 1 << index for index, pair in enumerate(combinations(range(n), 2))}
    cycles_at: dict[int, list[int]] = {edge: [] for edge in bit.values()}
    for a, b, c, d in combinations(range(n), 4):
        for one, other in combinations([[bit[a, b], bit[c, d]], [bit[a, c], bit[b, d]], [bit[a, d], bit[b, c]]], 2):
            for edge in one + other:
                cycles_at[edge].append(sum(one + other))

    def with_edge(conflicts: Conflicts, edge: int) -> Conflicts:
        conflicts, absent = {**conflicts, edge: 0}, ~(sum(conflicts) | edge)
        for cycle in (cycle for cycle in cycles_at[edge] if not cycle & absent):
            conflicts.update({one: others | cycle ^ one for one, others in conflicts.items() if one & cycle})
        return conflicts

    def search(conflicts: Conflicts, below: int, picks: int, rank: int) -> Iterator[tuple[int, list[int]]]:
        if not instance.first_rank - comb(below, picks) < rank < instance.first_rank + instance.rank_count:
            return
        classes = colouring(conflicts, sorted(conflicts, key=lambda edge: -conflicts[edge].bit_count()), [], n)
        if classes is not None and picks == 0:
            yield rank, classes
        elif classes is not None:
            for top in range(picks - 1, below):
                yield from search(with_edge(conflicts, free[top]), top, picks - 1, rank + comb(top, picks))

    start: Conflicts = {}
    for index in instance.forced.tolist():
        start = with_edge(start, 1 << index)
    return search(start, len(free), instance.picks, 0)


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
