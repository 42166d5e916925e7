"""Measures the installed seedjudge package against its targets, and exits with 1 if one is missed.

Usage: targets.py import|calls|partition|cotengra|gpu|WHEEL...
"""

import ctypes
import math
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import scipy.sparse

import seedjudge

ROOT = Path(__file__).resolve().parents[2]
Findings = Iterator[tuple[str, bool]]


def seconds_of(work: Callable[[], object], clock: Callable[[], float] = time.perf_counter) -> float:
    start = clock()
    work()
    return clock() - start


def importing() -> Findings:
    script = """
import time, numpy
start = time.perf_counter()
import seedjudge
print(time.perf_counter() - start, "libcuda" in open("/proc/self/maps").read())
"""
    trials = [subprocess.check_output([sys.executable, "-c", script], text=True).split() for _ in range(15)]
    seconds = statistics.median(float(trial[0]) for trial in trials)
    loads_driver = any(trial[1] == "True" for trial in trials)
    yield (
        f"import: {seconds:.3f} s beside NumPy's; loads the driver: {loads_driver}",
        seconds < 0.1 and not loads_driver,
    )


class Csr(ctypes.Structure):
    _fields_ = [("rows", ctypes.c_uint32), ("cols", ctypes.c_uint32)]
    _fields_ += [(name, ctypes.c_void_p) for name in ("offsets", "columns", "values")]  # type: ignore[misc]


def cpp_calls(folder: str) -> Any:
    """Both sides then run the same machine code, that of the package's library."""
    command = ["c++", "-std=c++20", "-O2", "-shared", "-fPIC", f"-I{ROOT}", "-o", f"{folder}/calls.so"]
    command += [f"-DSEEDJUDGE_HAS_CUDA={int(seedjudge.has_gpu_code)}", str(Path(__file__).with_name("calls.cpp"))]
    subprocess.run([*command, f"-L{Path(seedjudge.__file__).parent}", "-lseedjudge"], check=True)
    library = ctypes.CDLL(f"{folder}/calls.so")
    for name in ("partition", "spgemm", "transpose", "kronecker", "solve", "verify"):
        getattr(library, f"time_{name}").restype = ctypes.c_double
    return library


def extra_time(name: str, in_python: Callable[[], object], in_cpp: Callable[[], float]) -> tuple[str, bool]:
    """The median difference in processor time of pairs of calls, in alternating order, with its 95% interval."""
    pairs: list[tuple[float, ...]] = []
    end = time.perf_counter() + 3
    while len(pairs) < 400 or time.perf_counter() < end:
        pairs.append((seconds_of(in_python, time.thread_time), in_cpp()))
        pairs.append((in_cpp(), seconds_of(in_python, time.thread_time))[::-1])
    extra = np.sort([1e6 * (python - cpp) for python, cpp in pairs])
    low, middle, high = (extra[round(len(extra) / 2 + side * 0.98 * math.sqrt(len(extra)))] for side in (-1, 0, 1))
    work = 1e6 * statistics.median(cpp for _, cpp in pairs)
    return f"{name}: {work:.0f} µs in C++, and {middle:.0f} µs more ({low:.0f} to {high:.0f}) in Python", middle < 50


def calls() -> Findings:
    with tempfile.TemporaryDirectory() as folder:
        cpp = cpp_calls(folder)
    for rows in (16, 1000, 50_000):
        track = f"family=random,rows={rows},cols={rows},density={4 / rows}"
        instance = seedjudge.generate("transpose", track, "calls", device="cpu")
        matrix = scipy.sparse.csr_array(instance.matrix + scipy.sparse.eye_array(rows))
        csr = ctypes.byref(Csr(rows, rows, *(a.ctypes.data for a in (matrix.indptr, matrix.indices, matrix.data))))
        cpp.hold(track.encode())
        solution = seedjudge.solve(instance, device="cpu").solution
        pairs = {
            "spgemm": (partial(seedjudge.spgemm, matrix, threads=1), partial(cpp.time_spgemm, csr)),
            "transpose": (partial(seedjudge.transpose, matrix, threads=1), partial(cpp.time_transpose, csr)),
            "solve": (partial(seedjudge.solve, instance, device="cpu", threads=1), cpp.time_solve),
            "verify": (partial(seedjudge.verify, instance, solution, threads=1), cpp.time_verify),
        }
        if rows <= 1000:
            in_python = partial(seedjudge.partition, matrix, 2, effort="fast", threads=1)
            pairs["partition"] = in_python, partial(cpp.time_partition, csr)
        for name, pair in pairs.items():
            yield extra_time(f"{name}, {rows} rows", *pair)
    for n in (4, 20):
        coefficient = partial(seedjudge.kronecker, [n - 1, 1], [n - 1, 1], [n - 1, 1], threads=1)
        yield extra_time(f"kronecker, n = {n}", coefficient, partial(cpp.time_kronecker, n))


def small_hypergraph(nodes: int, random: np.random.Generator, is_local: bool) -> list[list[int]]:
    """It has two edges of 2 to 5 pins for each node. A local edge lies within a stretch of 12 nodes."""
    reach = 12 if is_local else nodes
    sizes, starts = random.integers(2, 6, 2 * nodes), random.integers(nodes, size=2 * nodes)
    edges = (
        (start + random.choice(reach, size, replace=False)) % nodes for size, start in zip(sizes, starts, strict=True)
    )
    return [sorted(edge.tolist()) for edge in edges]


def partitioning() -> Findings:
    import mtkahypar

    peer = mtkahypar.initialize(len(os.sched_getaffinity(0)), False)
    random = np.random.default_rng(2026)
    all_costs = []
    for nodes, parts in ((nodes, parts) for nodes in (12, 25, 50, 100, 200) for parts in (2, 4, 8)):
        context = peer.context_from_preset(mtkahypar.PresetType.DEFAULT)
        context.set_partitioning_parameters(parts, 0.03, mtkahypar.Objective.KM1)
        context.logging = False
        times, costs = [], []
        for trial in range(40):
            edges = small_hypergraph(nodes, random, is_local=trial % 2 == 0)
            start = time.perf_counter()
            ours = seedjudge.partition(edges, parts, 0.03, nodes=nodes)
            between = time.perf_counter()
            theirs = peer.create_hypergraph(context, nodes, len(edges), edges).partition(context).get_partition()
            times.append((between - start, time.perf_counter() - between))
            instance = seedjudge.load("hypergraph", edges, nodes=nodes, parts=parts)
            assert seedjudge.verify(instance, ours)
            # The peer may leave a part empty, which our rules forbid, so its partitions are scored without them.
            costs.append([sum(len({found[pin] for pin in edge}) - 1 for edge in edges) for found in (ours, theirs)])
        our_time, their_time = np.median(times, axis=0)
        km1 = np.divide(*np.mean(costs, axis=0))
        all_costs += costs
        text = f"{nodes} nodes, {parts} parts: {1e3 * our_time:.2f} ms, {their_time / our_time:.1f} times as fast"
        yield f"{text}, with {km1:.3f} of its km1", their_time >= 2 * our_time
    km1 = np.divide(*np.mean(all_costs, axis=0))
    yield f"all: {km1:.3f} of its mean km1", km1 <= 1


def contraction(method: str, trials: int) -> tuple[float, float]:
    """The means of the cost's logarithm and of the search's time, on circuits that the example was not tuned on."""
    sys.path.insert(0, str(ROOT / "examples" / "clients"))
    import cotengra
    from cotengra_tree import random_circuit

    found = []
    for seed in range(100, 106):
        search = cotengra.HyperOptimizer([method], max_repeats=trials, optlib="optuna", parallel=False)
        start = time.process_time()
        cost = search.search(*random_circuit(side=7, depth=14, seed=seed)).contraction_cost()
        found.append((math.log10(cost), time.process_time() - start))
        print(f"  circuit {seed}, {method}: 10^{found[-1][0]:.2f} multiplications, found in {found[-1][1]:.1f} s")
    cost, seconds = np.mean(found, axis=0)
    return cost, seconds


def contracting() -> Findings:
    their_cost, their_time = contraction("kahypar", trials=48)
    yield f"kahypar, 48 trials: 10^{their_cost:.2f} in {their_time:.1f} s", True
    for trials in (48, 72):
        cost, seconds = contraction("seedjudge", trials)
        yield f"ours, {trials} trials: 10^{cost:.2f} in {seconds:.1f} s", cost <= their_cost and seconds < their_time


def on_gpu() -> Findings:
    """It has no target. A call's time includes checking the factor, and CuPy's ends when its work on the GPU has."""
    import cupy
    import cupyx.scipy.sparse

    def median_time(work: Callable[[], object]) -> float:
        return statistics.median(seconds_of(lambda: (work(), cupy.cuda.Device().synchronize())) for _ in range(9))

    for track in ("family=uniform,n=1000", "family=uniform", "family=fem"):
        a = cupyx.scipy.sparse.csr_matrix(seedjudge.generate("spgemm", track, "calls").a)
        for name, ours, theirs in [
            ("product", partial(seedjudge.spgemm, a), partial(a.dot, a)),
            ("transpose", partial(seedjudge.transpose, a), a.tocsc),
        ]:
            yield f"{name}, {track}: {1e3 * median_time(ours):.2f} ms; CuPy's {1e3 * median_time(theirs):.2f} ms", True


def wheel_size(file: str) -> Findings:
    megabytes = os.path.getsize(file) / 1e6
    yield f"{os.path.basename(file)}: {megabytes:.1f} MB; GPU code: {seedjudge.has_gpu_code}", megabytes < 40


def main(names: list[str]) -> int:
    benchmarks = {
        "import": importing,
        "calls": calls,
        "partition": partitioning,
        "cotengra": contracting,
        "gpu": on_gpu,
    }
    missed = False
    for name in names:
        for text, is_met in benchmarks.get(name, partial(wheel_size, name))():
            print(text if is_met else f"{text}  MISSED")
            missed |= not is_met
    return int(missed)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]) if sys.argv[1:] else __doc__)
