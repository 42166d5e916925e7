"""Find a short tour that visits every city once and returns to its start.

An instance has a line for each city with its x and y. A solution lists the cities in the tour's order, counted from 0.
"""

import math
import random


def generate(seed: int, cities: int) -> str:
    """Gets the seed and the track's keys, and returns the instance."""
    # Of all that Random offers, only random() gives the same numbers in every version of Python.
    draw = random.Random(seed).random
    return "".join(f"{int(1000 * draw())} {int(1000 * draw())}\n" for _ in range(cities))


def verify(instance: str, solution: str) -> float | str:
    """Returns the solution's quality, or a str that says what is wrong. The solution may be any text at all."""
    places = {str(city): [int(word) for word in line.split()] for city, line in enumerate(instance.strip().split("\n"))}
    tour = solution.split()
    for word in tour:
        if word not in places:
            return f"{word[:20]!r} is not a city; they are 0 to {len(places) - 1}"
    if not len(tour) == len(set(tour)) == len(places):
        return f"the tour has {len(tour)} stops in {len(set(tour))} cities; it must visit each of {len(places)} once"
    stops = [places[city] for city in tour]
    legs = zip(stops, stops[1:] + stops[:1], strict=True)
    # sqrt and fsum round correctly, so every machine finds the same length.
    return math.fsum(math.sqrt((x - u) ** 2 + (y - v) ** 2) for (x, y), (u, v) in legs)
