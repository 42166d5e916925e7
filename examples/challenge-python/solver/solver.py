"""Always goes on to the nearest city that it has not visited."""

import math
import sys
from pathlib import Path


def solve(instance: str) -> str:
    places = [[int(word) for word in line.split()] for line in instance.strip().split("\n")]
    tour, left = [0], list(range(1, len(places)))
    while left:
        tour.append(min(left, key=lambda city: math.dist(places[tour[-1]], places[city])))
        left.remove(tour[-1])
    return "".join(f"{city}\n" for city in tour)


if __name__ == "__main__":
    Path(sys.argv[2]).write_text(solve(Path(sys.argv[1]).read_text()))
