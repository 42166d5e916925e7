"""Sweeps a seeded track by adding one edge at a time, and gives up on a branch once its graph cannot be coloured.

$ seedjudge solve census --track size=tiny --seed demo --exec 'python3 census.py {instance} {solution}'
"""

import sys
from collections.abc import Iterator
from itertools import combinations
from math import comb
from pathlib import Path

# A set of edges is an integer, with a bit for each. A colouring is such a set for each colour.
Conflicts = dict[int, int]  # For the bit of each edge, the edges that share a 4-cycle with it.
WORD = (1 << 64) - 1


def split_mix(state: int) -> int:
    state = (state + 0x9E3779B97F4A7C15) & WORD
    state = (state ^ (state >> 30)) * 0xBF58476D1CE4E5B9 & WORD
    state = (state ^ (state >> 27)) * 0x94D049BB133111EB & WORD
    return state ^ (state >> 31)


def four_cycles(vertices: int) -> Iterator[list[int]]:
    bit = {pair: 1 << index for index, pair in enumerate(combinations(range(vertices), 2))}
    for a, b, c, d in combinations(range(vertices), 4):
        matchings = [bit[a, b], bit[c, d]], [bit[a, c], bit[b, d]], [bit[a, d], bit[b, c]]
        yield from (first + second for first, second in combinations(matchings, 2))


def extend(classes: list[int], left: list[int], conflicts: Conflicts) -> list[int] | None:
    """Colours the edges that are left by backtracking, always taking one with the fewest colours open."""
    if not left:
        return classes
    edge, choices = left[0], list(range(len(classes) + 1))
    for other in left:
        row = conflicts[other]
        open_colours = [colour for colour, members in enumerate(classes) if not members & row]
        if len(open_colours) < len(choices):
            edge, choices = other, open_colours
            if len(choices) <= 1:
                break
    rest = [other for other in left if other != edge]
    for colour in choices:
        if found := extend([*classes[:colour], classes[colour] | edge, *classes[colour + 1 :]], rest, conflicts):
            return found
        if not classes[colour]:
            break  # The unused colours, which come last, are all alike.
    return None


def colouring_of(conflicts: Conflicts, colours: int) -> list[int] | None:
    """The edges of a clique need a colour each, so it either refutes the graph or starts the search."""
    clique, left, candidates = [], [], sum(conflicts)
    for edge in sorted(conflicts, key=lambda edge: -conflicts[edge].bit_count()):
        if edge & candidates:
            clique.append(edge)
            candidates &= conflicts[edge] & ~edge
        else:
            left.append(edge)
    return None if len(clique) > colours else extend(clique + [0] * (colours - len(clique)), left, conflicts)


class Sweep:
    def __init__(self, path: Path) -> None:
        header, *lines = (line.split() for line in path.read_text().splitlines())
        if header != ["census-instance", "1", "sweep"] or ["witnesses", "first"] not in lines:
            raise SystemExit("this solver takes only sweeps with a witness a chunk, such as --track size=tiny")
        fields = {key: [int(word) for word in words] for key, *words in lines if key != "witnesses"}
        self.colours, self.picks, self.chunk_size = fields["n"][0], fields["choose"][0], fields["chunk"][0]
        self.ranks = range(fields["ranks"][0], sum(fields["ranks"]))
        self.forced, self.free = ([1 << index for index in fields[key]] for key in ("forced", "free"))
        absent = ~sum(self.forced + self.free)
        cycles = [(sum(edges), edges) for edges in four_cycles(self.colours) if not sum(edges) & absent]
        self.cycles_at = {edge: [one for one in cycles if one[0] & edge] for edge in self.forced + self.free}

    def with_edge(self, conflicts: Conflicts, edge: int) -> Conflicts:
        conflicts = {**conflicts, edge: 0}
        absent = ~sum(conflicts)
        for cycle, edges in self.cycles_at[edge]:
            if not cycle & absent:
                for member in edges:
                    conflicts[member] |= cycle ^ member
        return conflicts

    def colourable(
        self, conflicts: Conflicts, classes: list[int], below: int, picks: int, rank: int
    ) -> Iterator[tuple[int, list[int]]]:
        """By rising rank: the graphs that add `picks` of the first `below` free edges, with their colourings."""
        if rank >= self.ranks.stop or rank + comb(below, picks) <= self.ranks.start:
            return
        # The parent's colouring can often be mended, which costs less than a fresh one.
        clashing = [edge for edge in conflicts if not any(edge & m and not conflicts[edge] & m for m in classes)]
        kept = sorted((members & ~sum(clashing) for members in classes), reverse=True)
        found = extend(kept, clashing, conflicts) or colouring_of(conflicts, self.colours)
        if found and picks == 0:
            yield rank, found
        elif found:
            for top in range(picks - 1, below):
                more = self.with_edge(conflicts, self.free[top])
                yield from self.colourable(more, found, top, picks - 1, rank + comb(top, picks))


def main(instance: Path, solution: Path) -> None:
    sweep = Sweep(instance)
    conflicts: Conflicts = {}
    for edge in sweep.forced:
        conflicts = sweep.with_edge(conflicts, edge)

    chunks = len(sweep.ranks[:: sweep.chunk_size])
    counts, digests, witnesses = [0] * chunks, [0] * chunks, [""] * chunks
    for rank, classes in sweep.colourable(conflicts, [0] * sweep.colours, len(sweep.free), sweep.picks, 0):
        chunk = (rank - sweep.ranks.start) // sweep.chunk_size
        counts[chunk] += 1
        digests[chunk] += split_mix(rank)
        if not witnesses[chunk]:
            edges = sorted(sweep.forced + sweep.free)
            colours = (str(colour) for edge in edges for colour, members in enumerate(classes) if members & edge)
            witnesses[chunk] = f"witness {rank} {' '.join(colours)}\n"
    records = (f"chunk {i} {counts[i]} {digests[i] & WORD:016x}\n{witnesses[i]}" for i in range(chunks))
    solution.write_text("census-solution 1\n" + "".join(records))


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
