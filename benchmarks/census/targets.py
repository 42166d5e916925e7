"""Measures the census against its speed targets, and exits with 1 if it misses one.

Usage: targets.py PROGRAM [cpu|gpu]...

Times are the judge's clock around the solver, with transfers and the colouring of witnesses. Every answer is verified.
"""

import json
import os
import resource
import statistics
import subprocess
import sys
import time
from typing import Any

MEDIUM_GRAPHS = 601_080_390
MEDIUM_CHUNK = 1 << 14
SEEDS = ["census/medium/0", "census/medium/1", "census/medium/2"]
CPU_SLICES = 16
CHUNKS_PER_SLICE = 16


def solve(program: str, track: str, *options: str) -> dict[str, Any]:
    command = [program, "solve", "census", "--json", "--track", track, *options]
    report: dict[str, Any] = json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)
    return report


def show(what: str, measured: str, target: str, met: bool) -> bool:
    print(f"{what:44} {measured:58} {target:14} {'met' if met else 'MISSED'}", flush=True)
    return met


def empty_sweep(program: str, n: int, k: int, limit: float, repeats: int) -> bool:
    reports = [solve(program, f"n={n},k={k},method=sweep", "--device", "gpu") for _ in range(repeats)]
    seconds = statistics.median(report["seconds"]["solve"] for report in reports)
    is_empty = all(report["metrics"]["labelled"] == 0 for report in reports)
    measured = f"{seconds:.3f} s for {reports[0]['metrics']['refuted']} graphs"
    return show(f"GPU sweep proving M({n}) < {k}", measured, f"under {limit} s", is_empty and seconds < limit)


def one_core_seconds(program: str, seed: str) -> float:
    """The whole takes minutes, so evenly spaced slices stand for it."""
    count = CHUNKS_PER_SLICE * MEDIUM_CHUNK
    starts = [(2 * index + 1) * MEDIUM_GRAPHS // (2 * CPU_SLICES) for index in range(CPU_SLICES)]
    options = ["--seed", seed, "--solver", "cpu", "--device", "cpu", "--threads", "1", "--recount", "1"]
    reports = [solve(program, f"size=medium,start={start},count={count}", *options) for start in starts]
    return float(statistics.mean(report["seconds"]["solve"] for report in reports)) * MEDIUM_GRAPHS / count


def medium_ratio(program: str, seed: str) -> bool:
    gpu = solve(program, "size=medium", "--seed", seed, "--device", "gpu")["seconds"]["solve"]
    cpu = one_core_seconds(program, seed)
    measured = f"{cpu / gpu:.0f} times: {gpu:.3f} s against {cpu:.0f} s"
    return show(f"medium, GPU against one core, {seed}", measured, "1000 times", cpu / gpu >= 1000)


def classes_at_twelve(program: str) -> bool:
    """Runs first, as the peak memory is that of all children so far."""
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, sorted(cores)[:2])
    start = time.perf_counter()
    report = solve(program, "n=12", "--device", "cpu", "--threads", "2")
    seconds = time.perf_counter() - start
    os.sched_setaffinity(0, cores)
    megabytes = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * 1024 / 1e6
    measured = f"{report['seconds']['solve']:.1f} s, {seconds:.1f} s with a full recount, {megabytes:.0f} MB"
    met = report["metrics"]["classes"] == 3330 and seconds < 10 and megabytes < 1000
    return show("all 3330 classes at n = 12, two cores", measured, "10 s and 1 GB", met)


def main() -> int:
    if len(sys.argv) < 2 or not set(sys.argv[2:]) <= {"cpu", "gpu"}:
        print(__doc__, file=sys.stderr)
        return 2
    program, devices = sys.argv[1], sys.argv[2:] or ["cpu", "gpu"]
    met = [classes_at_twelve(program)] if "cpu" in devices else []
    if "gpu" in devices:
        met += [empty_sweep(program, 9, 24, 0.5, repeats=3), empty_sweep(program, 10, 31, 30, repeats=1)]
        met += [medium_ratio(program, seed) for seed in SEEDS]
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
