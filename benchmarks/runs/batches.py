#!/usr/bin/env python3
"""Measures batches against their targets, and exits 1 if one is missed.

tiny: 100,000 tiny instances run, resume and audit in linear time and under 200 MB.
gpu:  100 nonces at n_h_edges=10000 keep the solver busy for 90% of the process's life.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

MOST_MEGABYTES = 200
# Ten times the nonces may take this much longer for each and still count as linear.
LINEAR_SLACK = 1.5
LEAST_BUSY = 0.9


@dataclass
class Measured:
    report: dict[str, Any]
    wall: float
    cpu: float
    megabytes: float


def measure(program: Path, arguments: str, folder: Path) -> Measured:
    start = time.perf_counter()
    with subprocess.Popen([program, *arguments.split(), "--json"], cwd=folder, stdout=subprocess.PIPE) as process:
        assert process.stdout is not None
        report = json.load(process.stdout)
        _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        sys.exit(f"{arguments}: {report}")
    return Measured(report, time.perf_counter() - start, usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024 / 1e6)


def tiny_steps(program: Path, count: int) -> tuple[dict[str, Measured], float]:
    run = f"run transpose --track family=uniform,n=4 --seed tiny --device cpu --nonces 0..{count - 1}"
    steps = {
        "run": f"{run} --out whole",
        "run half": f"{run} --out resumed --shard 0/2",
        "resume": f"{run} --out resumed",
        "audit": "audit resumed --device cpu",
        "pack": "merge whole --out whole.tar",
    }
    with tempfile.TemporaryDirectory() as name:
        measured = {step: measure(program, arguments, Path(name)) for step, arguments in steps.items()}
        disk = (Path(name) / "whole.tar").stat().st_size / 1e6
    if len({measured[step].report["root"] for step in ("run", "resume", "audit", "pack")}) != 1:
        sys.exit("the roots differ")
    return measured, disk


def tiny(options: argparse.Namespace) -> bool:
    (few, _), (many, disk) = (tiny_steps(options.program, count) for count in (10_000, 100_000))
    met = disk < MOST_MEGABYTES
    for step, large in many.items():
        growth = large.cpu / few[step].cpu
        met &= growth < 10 * LINEAR_SLACK and large.megabytes < MOST_MEGABYTES
        print(
            f"{step:9} {large.wall:5.1f} s, {large.cpu:5.1f} CPU s ({growth:4.1f} x 10,000), {large.megabytes:3.0f} MB"
        )
    print(f"on disk   {disk:.0f} MB")
    return met


def gpu(options: argparse.Namespace) -> bool:
    run = f"run hypergraph --track n_h_edges=10000 --seed busy --device gpu --set effort={options.effort}"
    with tempfile.TemporaryDirectory() as name:
        measured = measure(options.program, f"{run} --nonces 0..{options.nonces - 1} --out run", Path(name))
    report = measured.report
    solving = report["solve_seconds_mean"] * report["count"]
    print(f"{report['machine']['gpu']}: {report['count']} nonces at effort={options.effort}")
    print(f"solving {solving:.2f} s of {measured.wall:.2f} s: busy {solving / measured.wall:.1%}")
    return bool(solving >= LEAST_BUSY * measured.wall)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("part", choices=["tiny", "gpu"])
    parser.add_argument("--program", type=lambda name: Path(name).resolve(), default="build/seedjudge")
    parser.add_argument("--effort", default="default", help="of the GPU solver")
    parser.add_argument("--nonces", type=int, default=100, help="of the GPU batch")
    options = parser.parse_args()
    met = {"tiny": tiny, "gpu": gpu}[options.part](options)
    print("target met" if met else "TARGET MISSED")
    return 0 if met else 1


if __name__ == "__main__":
    sys.exit(main())
