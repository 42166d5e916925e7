#!/usr/bin/env python3
"""Times whole `solve` commands with each --device on a machine with a GPU, and exits 1 if the target is missed.

On a small file, `auto` is to be within 10% of `cpu`. The larger jobs show whether it picks the quicker device.
"""

import argparse
import json
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

MOST_OVER_CPU = 1.1
SMALL_FILES = [
    ("spgemm", "family=uniform,n=1000"),
    ("spgemm", "family=fem,nodes=2000"),
    ("spgemm", "family=rmat,scale=12"),
    ("transpose", "family=stencil,g=20"),
    ("transpose", "family=dense,rows=500"),
]
LARGE_FILES = [("spgemm", "family=fem"), ("spgemm", "family=uniform"), ("transpose", "family=uniform")]
SEEDED = [
    ("spgemm", "family=dense,rows=1500"),
    ("kronecker", "n=16"),
    ("kronecker", "n=26"),
    ("census", "size=tiny"),
    ("census", "size=small"),
]


def run(program: str, *words: object) -> tuple[float, Any]:
    """The whole command's seconds, and its report."""
    start = time.perf_counter()
    output = subprocess.check_output([program, *map(str, words), "--json"])
    return time.perf_counter() - start, json.loads(output)


def race(program: str, name: str, repeats: int, *words: object) -> float:
    """Prints the median time on each device, and returns that of `auto` over that of `cpu`."""
    times: dict[str, list[float]] = {"cpu": [], "auto": [], "gpu": []}
    reports = {}
    # The driver goes on tidying after a process that used the GPU, so those runs come last.
    turns = ["cpu", "auto", "auto", "cpu"] * repeats + ["gpu"] * min(repeats, 2)
    for device in turns:
        seconds, reports[device] = run(program, "solve", *words, "--device", device)
        times[device].append(seconds)
    if len({report["solution_hash"] for report in reports.values()}) != 1:
        sys.exit(f"the devices disagree on {name}")
    medians = {device: statistics.median(seconds) for device, seconds in times.items()}
    figures = " | ".join(f"{device} {1e3 * seconds:7.1f} ms" for device, seconds in medians.items())
    print(f"{name:36} {figures} | auto took the {reports['auto']['device']}", flush=True)
    return medians["auto"] / medians["cpu"]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--program", default="build/seedjudge")
    parser.add_argument("--threads", type=int, help="by default one for each core")
    parser.add_argument("--small", action="store_true", help="leave out the larger jobs")
    options = parser.parse_args()
    threads = ["--threads", options.threads] if options.threads else []
    with tempfile.TemporaryDirectory() as scratch:
        file = Path(scratch) / "a.mtx"

        def race_file(challenge: str, track: str, repeats: int) -> float:
            run(options.program, "generate", challenge, "--track", track, "--seed", "benchmark", "-o", file)
            return race(options.program, f"{challenge} {track}", repeats, challenge, "--input", file, *threads)

        print("== small files")
        worst = max(race_file(challenge, track, 10) for challenge, track in SMALL_FILES)
        met = worst <= MOST_OVER_CPU
        print(f"  auto over cpu, at most: {worst:.2f}, target {MOST_OVER_CPU}: {'met' if met else 'MISSED'}")
        if not options.small:
            print("== large files")
            for challenge, track in LARGE_FILES:
                race_file(challenge, track, 1)
            print("== seeded")
            for challenge, track in SEEDED:
                words = [challenge, "--track", track, "--seed", "benchmark", *threads]
                race(options.program, f"{challenge} {track}", 1, *words)
    return 0 if met else 1


if __name__ == "__main__":
    sys.exit(main())
