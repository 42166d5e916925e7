"""Computes a seeded block by the definition: g(a, b, c) is the mean over S_n of the product of the three characters.

$ seedjudge solve kronecker --track n=20,m=16 --seed demo --exec 'python3 kronecker.py {instance} {solution}'
"""

import sys
from collections import Counter
from collections.abc import Iterator
from functools import cache
from itertools import product
from math import factorial, prod
from operator import mul
from pathlib import Path

Partition = tuple[int, ...]


def partitions(n: int, largest: int) -> Iterator[Partition]:
    if n == 0:
        yield ()
    for first in range(min(n, largest), 0, -1):
        yield from ((first, *rest) for rest in partitions(n - first, first))


def centraliser_order(cycles: Partition) -> int:
    return prod(length**count * factorial(count) for length, count in Counter(cycles).items())


def beads_of(shape: Partition) -> int:
    """A bit for each row. To take off a rim hook is to move a bit down to a gap."""
    return sum(1 << (part + rows_below) for rows_below, part in enumerate(reversed(shape)))


@cache
def character(beads: int, cycles: Partition) -> int:
    """By the Murnaghan-Nakayama rule."""
    if not cycles:
        return 1
    total, length = 0, cycles[0]
    for gap in range(beads.bit_length() - length):
        low, high = 1 << gap, 1 << (gap + length)
        if beads & high and not beads & low:
            passed = (beads & (high - low)).bit_count()
            total += (-1) ** passed * character(beads - high + low, cycles[1:])
    return total


def main(instance: Path, solution: Path) -> None:
    header, *lines = (line.split() for line in instance.read_text().splitlines())
    if header[0] != "kronecker-block/1":
        raise SystemExit("this solver takes only seeded blocks, such as --track n=20,m=64")
    n = int(header[1])
    classes = list(partitions(n, n))
    sizes = [factorial(n) // centraliser_order(cycles) for cycles in classes]

    def row_of(text: str) -> list[int]:
        beads = beads_of(tuple(map(int, text.split(","))))
        return [character(beads, cycles) for cycles in classes]

    firsts, seconds, thirds = ([row_of(text) for text in column] for column in zip(*lines, strict=True))
    with solution.open("w") as file:
        for first, second in product(firsts, seconds):
            weights = [a * b * size for a, b, size in zip(first, second, sizes, strict=True)]
            file.writelines(f"{sum(map(mul, weights, third)) // factorial(n)}\n" for third in thirds)


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
