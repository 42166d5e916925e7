#!/usr/bin/env python3
"""Writes a seeded float64 product of an irregular shape as a .sjm file: A, to be squared, or A and then B."""

import argparse
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import scipy.sparse as sp
from numpy.random import Generator
from scipy.spatial import cKDTree

Pattern = Any  # A SciPy matrix, whose values are ignored.
Shape = Callable[[Generator], list[Pattern]]

# The solvers were tuned on the first two groups, and never on the third.
GROUPS: dict[str, dict[str, Shape]] = {"literature": {}, "extremes": {}, "held-out": {}}


def shape(group: str) -> Callable[[Shape], Shape]:
    return lambda make: GROUPS[group].setdefault(make.__name__, make)


def pattern(rows: Any, columns: Any, height: int, width: int | None = None) -> Pattern:
    return sp.csr_matrix((np.ones(len(rows), np.float32), (rows, columns)), shape=(height, width or height))


def rows_of(lengths: Any) -> Any:
    return np.repeat(np.arange(len(lengths)), lengths)


def undirected(a: Pattern) -> Pattern:
    return a + a.T + sp.eye(a.shape[0])


def box(*sides: int) -> Pattern:
    """A grid in which each point meets all that touch it."""
    line = sp.diags([1.0, 1.0, 1.0], [-1, 0, 1], shape=(sides[0], sides[0]), format="csr")
    return sp.kron(line, box(*sides[1:]), format="csr") if sides[1:] else line


def with_unknowns(a: Pattern, count: int) -> Pattern:
    return sp.kron(a, np.ones((count, count)), format="csr")


def plane(rng: Generator, side: int, steps: list[tuple[int, int]], kept: float) -> Pattern:
    points = np.arange(side * side)
    starts = [
        points[(points % side + x < side) & (points // side + y < side) & (rng.random(side * side) < kept)]
        for y, x in steps
    ]
    ends = [start + y * side + x for start, (y, x) in zip(starts, steps, strict=True)]
    a = pattern(np.concatenate(starts), np.concatenate(ends), side * side)
    return a + a.T


def multigrid(side: int = 129) -> tuple[Pattern, Pattern]:
    """The seven-point Laplacian, and its prolongation by smoothed aggregation."""
    eye, line = sp.eye(side), box(side)
    axes = ((line, eye, eye), (eye, line, eye), (eye, eye, line))
    a = sp.csr_matrix(sum(sp.kron(sp.kron(x, y), z) for x, y, z in axes))
    a.eliminate_zeros()
    thirds = pattern(np.arange(side), np.arange(side) // 3, side, side // 3)
    return a, a @ sp.kron(sp.kron(thirds, thirds), thirds, format="csr")


def by_popularity(rng: Generator, choices: int, exponent: float, count: int) -> Any:
    """Draws with chances that fall as a power of the rank."""
    weights = np.cumsum(np.arange(10.0, choices + 10) ** -exponent)
    return np.searchsorted(weights, rng.random(count) * weights[-1])


@shape("literature")
def web(rng: Generator) -> list[Pattern]:
    """Like webbase-1M: three links a page, mostly within a site, and hubs of up to 4,700."""
    n = 1_000_000
    lengths = np.minimum(rng.zipf(2.25, n), 4700)
    lengths[rng.choice(n, 40)] = rng.integers(1000, 4700, 40)
    rows = rows_of(lengths)
    columns = np.clip(rows + (rng.standard_normal(len(rows)) * (10 + lengths[rows])).astype(int), 0, n - 1)
    hubs, draws = np.flatnonzero(lengths >= 100), rng.random(len(rows))
    columns = np.where(draws < 0.05, hubs[np.minimum(np.searchsorted(hubs, rows), len(hubs) - 1)], columns)
    columns = np.where(draws > 0.95, rng.integers(0, n, len(rows)), columns)
    return [pattern(rows, columns, n) + sp.eye(n, format="csr")]


@shape("literature")
def road(rng: Generator) -> list[Pattern]:
    """Like roadNet-CA: three entries a row."""
    return [plane(rng, 1400, [(0, 1), (1, 0)], 0.7)]


@shape("literature")
def mesh2d(rng: Generator) -> list[Pattern]:
    """Like delaunay_n21: six entries a row."""
    return [plane(rng, 1448, [(0, 1), (1, 0), (1, 1)], 1)]


@shape("literature")
def cant(_: Generator) -> list[Pattern]:
    """A cantilever: banded blocks."""
    return [with_unknowns(box(257, 9, 9), 3)]


@shape("literature")
def pdb(rng: Generator) -> list[Pattern]:
    """Like pdb1HYS: a folded chain of atoms, with about 120 entries a row."""
    atoms, side = np.arange(12139), 23
    z, y, x = atoms // side**2, atoms // side % side, atoms % side
    places = np.c_[np.where(atoms // side % 2, side - 1 - x, x), np.where(z % 2, side - 1 - y, y), z]
    pairs = cKDTree(places + rng.normal(0, 0.45, places.shape)).query_pairs(2.2, output_type="ndarray")
    return [with_unknowns(undirected(pattern(pairs[:, 0], pairs[:, 1], len(atoms))), 3)]


@shape("literature")
def cage(rng: Generator) -> list[Pattern]:
    """Like cage13: about 17 entries a row, at all distances from the diagonal."""
    n, gaps = 445_315, np.unique((2.35 ** np.arange(14)).astype(int))
    starts = [np.flatnonzero(rng.random(n - gap) < 0.58) for gap in gaps]
    ends = [start + gap for start, gap in zip(starts, gaps, strict=True)]
    return [undirected(pattern(np.concatenate(starts), np.concatenate(ends), n))]


@shape("literature")
def circuit(rng: Generator) -> list[Pattern]:
    """Local wires, nets that are long rows and columns, and four rows of 100,000."""
    n = 680_000
    rows = [np.repeat(np.arange(n), 2)]
    columns = [np.clip(rows[0] + (rng.standard_cauchy(2 * n) * 20).clip(-n, n).astype(int), 0, n - 1)]
    for pins in [5000, 3000, 2000, 1000] + [300] * 30:
        rows.append(np.full(pins, rng.integers(n)))
        columns.append(rng.choice(n, pins, replace=False))
    supplies = pattern(np.repeat(rng.choice(n, 4), 100_000), rng.integers(0, n, 400_000), n)
    return [undirected(pattern(np.concatenate(rows), np.concatenate(columns), n)) + supplies]


@shape("literature")
def amg_AP(_: Generator) -> list[Pattern]:
    """Multigrid's first product: rectangular, with tiny rows."""
    return list(multigrid())


@shape("literature")
def amg_RAP(_: Generator) -> list[Pattern]:
    """Multigrid's second product."""
    a, p = multigrid()
    return [p.T, a @ p]


@shape("literature")
def AAt(rng: Generator) -> list[Pattern]:
    """The normal equations of a linear program whose columns have a heavy tail."""
    height, width = 200_000, 1_000_000
    columns = rows_of(np.minimum(1 + rng.zipf(2.2, width), 400))
    count = len(columns)
    near = rng.random(count) < 0.7
    rows = np.where(near, (columns // 5 + rng.integers(0, 500, count)) % height, rng.integers(0, height, count))
    a = pattern(rows, columns, height, width)
    return [a, a.T]


@shape("literature")
def permuted(rng: Generator) -> list[Pattern]:
    """The 27-point mesh, numbered at random."""
    order = rng.permutation(80**3)
    return [box(80, 80, 80)[order][:, order]]


@shape("literature")
def patents(rng: Generator) -> list[Pattern]:
    """Like cit-Patents: scattered, with many empty rows."""
    n = 3_774_768
    rows = rows_of(np.where(rng.random(n) < 0.45, 0, np.minimum(rng.lognormal(1.8, 0.8, n), 770)).astype(int))
    return [pattern(rows, (rows * rng.random(len(rows)) ** 0.5).astype(int), n)]


@shape("extremes")
def spikes(rng: Generator) -> list[Pattern]:
    """Rows of four scattered entries, and six of 60,000."""
    n = 900_000
    lengths = np.full(n, 4)
    lengths[rng.choice(n, 6)] = 60_000
    return [pattern(rows_of(lengths), rng.integers(0, n, lengths.sum()), n)]


@shape("extremes")
def zipf(rng: Generator) -> list[Pattern]:
    """Row lengths by Zipf's law, with columns anywhere."""
    n = 1_000_000
    lengths = np.minimum(rng.zipf(2.0, n), 20_000)
    return [pattern(rows_of(lengths), rng.integers(0, n, lengths.sum()), n)]


@shape("extremes")
def kronecker(rng: Generator) -> list[Pattern]:
    """Like Graph500, whose hubs meet each other."""
    scale = 17
    quadrants = rng.choice(4, (scale, 8 << scale), p=[0.57, 0.19, 0.19, 0.05])
    places = 1 << np.arange(scale)
    return [pattern(places @ (quadrants >> 1), places @ (quadrants & 1), 1 << scale)]


@shape("extremes")
def ratings(rng: Generator) -> list[Pattern]:
    """Items by items over many users: few rows, each with very many factors."""
    users, items = 400_000, 6000
    rows = rows_of(np.minimum(rng.geometric(1 / 12, users), 200))
    a = pattern(rows, by_popularity(rng, items, 0.9, len(rows)), users, items)
    return [a.T, a]


@shape("extremes")
def contraction(rng: Generator) -> list[Pattern]:
    """Sums a scattered graph's rows in groups of very different sizes."""
    n, groups = 2_000_000, 3000
    graph = pattern(np.repeat(np.arange(n), 6), rng.integers(0, n, 6 * n), n)
    return [pattern(by_popularity(rng, groups, 1.0, n), np.arange(n), groups, n), graph]


@shape("held-out")
def social(rng: Generator) -> list[Pattern]:
    """Friendships by a power law, numbered at random."""
    n, links = 700_000, 2_000_000
    names = rng.permutation(n)
    starts, ends = (names[by_popularity(rng, n, 0.6, links)] for _ in range(2))
    return [undirected(pattern(starts, ends, n))]


@shape("held-out")
def genome(rng: Generator) -> list[Pattern]:
    """Like the k-mer graphs: long paths with a few branches, numbered at random."""
    n = 8_000_000
    path = rng.permutation(n)
    a = pattern(np.r_[path[:-1], rng.integers(0, n, n // 20)], np.r_[path[1:], rng.integers(0, n, n // 20)], n)
    return [a + a.T]


@shape("held-out")
def particles(rng: Generator) -> list[Pattern]:
    """Each of a cloud of points meets its 16 nearest. They are numbered cell by cell."""
    points = rng.random((500_000, 3))
    points = points[np.lexsort((points * 24).astype(int).T)]
    nearest = cKDTree(points).query(points, 16)[1]
    return [undirected(pattern(np.repeat(np.arange(len(points)), 16), nearest.ravel(), len(points)))]


@shape("held-out")
def shell(rng: Generator) -> list[Pattern]:
    """A thin shell with holes, and six unknowns a node."""
    return [with_unknowns(undirected(plane(rng, 220, [(0, 1), (1, 0), (1, 1)], 0.9)), 6)]


@shape("held-out")
def economy(rng: Generator) -> list[Pattern]:
    """Sectors trade within their region, and now and then with any other."""
    n, region = 400_000, 500
    rows = rows_of(np.minimum(rng.geometric(1 / 9, n), 80))
    local = rows // region * region + by_popularity(rng, region, 0.8, len(rows))
    return [pattern(rows, np.where(rng.random(len(rows)) < 0.9, local, rng.integers(0, n, len(rows))), n)]


@shape("held-out")
def frontier(rng: Generator) -> list[Pattern]:
    """One step of 2,000 breadth-first searches at once."""
    n = 1_500_000
    nodes = rows_of(np.minimum(rng.zipf(1.9, n), 2000))
    searches = rows_of(np.minimum(rng.lognormal(6, 1.3, 2000), 100_000).astype(int))
    graph = pattern(nodes, by_popularity(rng, n, 0.5, len(nodes)), n)
    return [pattern(searches, rng.integers(0, n, len(searches)), 2000, n), graph]


@shape("held-out")
def hashed(rng: Generator) -> list[Pattern]:
    """Neighbours' features, hashed to 50 million columns."""
    n, width = 300_000, 50_000_000
    nodes, owners = rows_of(rng.poisson(10, n)), rows_of(rng.geometric(1 / 20, n))
    features = rng.integers(0, width, 1_000_000)[by_popularity(rng, 1_000_000, 0.9, len(owners))]
    return [pattern(nodes, rng.integers(0, n, len(nodes)), n), pattern(owners, features, n, width)]


@shape("held-out")
def saddle(rng: Generator) -> list[Pattern]:
    """The optimality conditions of a control problem: a mesh, bordered by constraints of 5 to 400 entries."""
    mesh = box(900, 900)
    n = mesh.shape[0]
    rows = rows_of(np.minimum(4 + rng.zipf(1.8, 100_000), 400))
    columns = (rows * 8 + rng.integers(0, 3000, len(rows))) % n
    constraints = pattern(rows, columns, 100_000, n)
    return [sp.bmat([[mesh, constraints.T], [constraints, None]])]


SHAPES = {name: make for group in GROUPS.values() for name, make in group.items()}


def write(name: str, file: Path) -> None:
    rng = np.random.default_rng(zlib.crc32(name.encode()))
    with file.open("wb") as out:
        for factor in SHAPES[name](rng):
            a = factor.tocsr()
            a.eliminate_zeros()
            a.sum_duplicates()
            out.write(b"\x89SJM\r\n\x1a\n" + np.array([1, 0, 8, *a.shape, a.nnz, 0], np.uint64).tobytes())
            for array in a.indptr.astype(np.uint32), a.indices.astype(np.uint32), rng.random(a.nnz) + 0.5:
                array.tofile(out)
                out.write(bytes(-array.nbytes % 64))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("name", choices=SHAPES)
    parser.add_argument("file", type=Path)
    options = parser.parse_args()
    write(options.name, options.file)
