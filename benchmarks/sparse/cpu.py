#!/usr/bin/env python3
"""Times the CPU product and transpose on the irregular shapes beside SciPy and GraphBLAS, and exits 1 on a miss.

All work on one thread and give sorted rows. A time is the least processor time of a few runs, with allocation.
"""

import argparse
import gc
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

import graphblas
import numpy as np
import scipy
import scipy.sparse as sp
import shapes

# The product's targets, which are set for the group `literature`.
MEAN_OVER_SCIPY = 3
LEAST_OVER_GRAPHBLAS = 1


class Timing(NamedTuple):
    seconds: float
    entries: int


def read_factors(file: Path) -> list[Any]:
    """The float64 CSR matrices of a .sjm file."""
    factors = []
    with file.open("rb") as data:
        while header := data.read(64):
            rows, cols, entries = map(int, np.frombuffer(header, np.uint64)[4:7])
            arrays = []
            for kind, count in ("i4", rows + 1), ("i4", entries), ("f8", entries):
                arrays.append(np.fromfile(data, kind, count))
                data.read(-arrays[-1].nbytes % 64)
            factors.append(sp.csr_matrix(tuple(reversed(arrays)), shape=(rows, cols)))
    return factors


def timed(compute: Callable[[], Any], repeats: int) -> Timing:
    timings = []
    for _ in range(repeats):
        start = time.process_time()
        result = compute()
        entries = result.nnz if sp.issparse(result) else result.nvals
        timings.append(Timing(time.process_time() - start, entries))
        del result
        gc.collect()  # A GraphBLAS matrix refers to itself.
    return min(timings)


def with_scipy(challenge: str, factors: list[Any]) -> Any:
    result = factors[0] @ factors[-1] if challenge == "spgemm" else factors[0].tocsc()
    result.sort_indices()
    return result


def with_graphblas(challenge: str, factors: list[Any]) -> Any:
    result = (factors[0].mxm(factors[-1]) if challenge == "spgemm" else factors[0].T).new()
    result.wait()  # Sorts the rows.
    return result


def race(challenge: str, file: Path, options: argparse.Namespace) -> tuple[float, float]:
    """Our speed-ups over SciPy and GraphBLAS."""
    words = subprocess.check_output([options.program, challenge, file, str(options.repeats)], text=True).split()
    ours = Timing(float(words[0]), int(words[1]))
    factors = read_factors(file)
    theirs = [graphblas.io.from_scipy_sparse(factor) for factor in factors]
    first = timed(lambda: with_scipy(challenge, factors), options.repeats)
    second = timed(lambda: with_graphblas(challenge, theirs), options.repeats)
    if not ours.entries == first.entries == second.entries:
        sys.exit(f"the results for {file.stem} differ in size: {ours}, {first}, {second}")
    speedups = first.seconds / ours.seconds, second.seconds / ours.seconds
    print(
        f"{file.stem:12} {1e3 * ours.seconds:7.0f} ms | SciPy {1e3 * first.seconds:7.0f} ms {speedups[0]:5.2f}x"
        f" | GraphBLAS {1e3 * second.seconds:7.0f} ms {speedups[1]:5.2f}x",
        flush=True,
    )
    return speedups


def meets_targets(challenge: str, group: str, folder: Path, options: argparse.Namespace) -> bool:
    print(f"== {challenge}, {group}")
    rows = []
    for name in shapes.GROUPS[group]:
        file = folder / f"{name}.sjm"
        if not file.exists():
            shapes.write(name, file)
        rows.append(race(challenge, file, options))
    over_scipy, over_graphblas = zip(*rows, strict=True)
    for peer, speedups in ("SciPy", over_scipy), ("GraphBLAS", over_graphblas):
        print(f"  over {peer}: geometric mean {statistics.geometric_mean(speedups):.2f}, least {min(speedups):.2f}")
    if (challenge, group) != ("spgemm", "literature"):
        return True
    met = statistics.geometric_mean(over_scipy) >= MEAN_OVER_SCIPY and min(over_graphblas) >= LEAST_OVER_GRAPHBLAS
    print(f"  target, {MEAN_OVER_SCIPY}x SciPy as a mean and behind GraphBLAS on none: {'met' if met else 'MISSED'}")
    return met


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("challenges", nargs="+", choices=["spgemm", "transpose"])
    parser.add_argument("--program", default="build/benchmarks/sparse/sparse_cpu_time")
    parser.add_argument("--groups", nargs="+", choices=shapes.GROUPS, default=shapes.GROUPS)
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--shapes", type=Path, help="a folder in which to keep the matrices for later runs")
    options = parser.parse_args()
    graphblas.ss.config["nthreads"] = 1
    print(f"SciPy {scipy.__version__}, SuiteSparse:GraphBLAS {graphblas.ss.about['library_version']}")
    with tempfile.TemporaryDirectory() as scratch:
        folder = options.shapes or Path(scratch)
        folder.mkdir(parents=True, exist_ok=True)
        met = [meets_targets(one, group, folder, options) for one in options.challenges for group in options.groups]
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
