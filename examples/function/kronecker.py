"""Computes a block by the definition: g(a, b, c) is the mean over S_n of the product of the three characters."""

from collections.abc import Iterator
from functools import cache
from math import factorial, prod
from typing import Any

import numpy as np

MAX_N = 24  # Up to here, a sum in double precision is within 0.2 of the coefficient, and so rounds to it.


def classes_of(n: int, longest: int) -> Iterator[tuple[int, ...]]:
    if n == 0:
        yield ()
    for first in range(1, min(n, longest) + 1):
        for rest in classes_of(n - first, first):
            yield (first, *rest)


@cache
def character(beads: int, cycles: tuple[int, ...]) -> int:
    """By the Murnaghan-Nakayama rule. A shape has a bit for each row, and a rim hook moves one down to a gap."""
    if not cycles:
        return 1
    total, gaps = 0, beads >> cycles[0] & ~beads
    while low := gaps & -gaps:
        high = low << cycles[0]
        total += (-1) ** (beads & (high - low)).bit_count() * character(beads - high + low, cycles[1:])
        gaps -= low
    return total


def solve(instance: Any, call: Any) -> dict[str, np.ndarray]:
    n = instance.n
    if instance.task != 2 or n > MAX_N:
        raise ValueError("this solver takes only blocks up to n=24, such as --track n=20,m=64")
    classes = list(classes_of(n, n))
    shares = np.array(
        [1 / (prod(cycles) * prod(factorial(cycles.count(i)) for i in set(cycles))) for cycles in classes]
    )

    def characters_of(shapes: np.ndarray) -> np.ndarray:
        all_beads = (1 << (shapes.reshape(-1, n) + np.arange(n)[::-1])).sum(axis=1).tolist()
        return np.array([[character(beads, cycles) for cycles in classes] for beads in all_beads], float)

    lambdas, mus, nus = map(characters_of, (instance.lambdas, instance.mus, instance.nus))
    return {"values": np.rint([(row * shares * mus) @ nus.T for row in lambdas]).astype(np.uint64)}
