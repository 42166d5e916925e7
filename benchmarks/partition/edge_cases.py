"""Measures the partitioner where it has targets of its own: traps, tiny inputs, threads and short time limits."""

import argparse
import json
import os
import random
import tempfile
from pathlib import Path
from statistics import geometric_mean, median

from contestants import MtKaHyPar, Seedjudge
from inputs import Input, Inputs
from report import judged

SEEDS = (1, 2, 3)


def case_of(inputs: Inputs, file: Path, parts: int) -> Input:
    given = inputs.from_file("", file.name.split(".")[0], file, parts)
    if not given:
        raise SystemExit(f"{file} cannot be cut into {parts} parts")
    return given


def traps(inputs: Inputs, build: Path, device: str) -> None:
    solver = Seedjudge(build, device)
    folder = inputs.data / "hypergraph" / "traps"
    for trap in json.loads((folder / "cases.json").read_text()):
        given = case_of(inputs, folder / trap["file"], trap["parts"])
        worst = max(solver.run("default", given, seed).km1 for seed in SEEDS)
        print(f"{given.name}: km1 at worst {judged(worst, 1.1 * trap['known_km1'])}")


def tiny(inputs: Inputs, build: Path, device: str) -> None:
    solver, peer = Seedjudge(build, device), MtKaHyPar(inputs.program, inputs.scratch)
    draws = random.Random(1)
    km1, seconds = [], []
    for nodes in (12, 20, 50, 200):
        edges = [draws.sample(range(1, nodes + 1), draws.randint(2, 5)) for _ in range(nodes)]
        for parts in (2, 8):
            given = case_of(inputs, inputs.written("tiny", nodes, edges), parts)
            ours, theirs = ([side.run("default", given, seed) for seed in range(9)] for side in (solver, peer))
            our_time, their_time = (median(run.seconds for run in runs) for runs in (ours, theirs))
            km1.append(sum(run.km1 for run in ours) / sum(run.km1 for run in theirs))
            seconds.append(our_time / their_time)
            print(f"{nodes} nodes, k={parts}: milliseconds {judged(1000 * our_time, 3)}")
    print(f"km1 over Mt-KaHyPar's default: {geometric_mean(km1):.3f}, at worst {max(km1):.3f}")
    print(f"Time over its time: {geometric_mean(seconds):.3f}, at worst {max(seconds):.3f}")


def threads(inputs: Inputs, build: Path, device: str) -> None:
    one, two = Seedjudge(build, device, threads=1), Seedjudge(build, device, threads=2)
    million_pins = inputs.stencil(53)
    for given in (case_of(inputs, million_pins, 2), case_of(inputs, million_pins, 64), inputs.seeded(50_000)):
        alone, together = (solver.run("default", given, 1).seconds for solver in (one, two))
        print(f"{given.name}, k={given.parts}: {alone:.3g} s on one thread and {together:.3g} s on two,", end=" ")
        print(f"a ratio of {judged(together / alone, 1 / 1.7)}")


def hurried(inputs: Inputs, build: Path, device: str) -> None:
    solver = Seedjudge(build, device)
    km1, seconds, overshoots = [], [], []
    for given in inputs.of("held-out", []):
        full = solver.run("default", given, 1)
        short = solver.run("default", given, 1, time_limit=full.seconds / 10)
        km1.append(short.km1 / full.km1)
        seconds.append(short.seconds / (full.seconds / 10))
        overshoots.append(1000 * (short.seconds - full.seconds / 10))
    print(f"In a tenth of the time: km1 {judged(geometric_mean(km1), 1.15)}, at worst {judged(max(km1), 1.15)}")
    print(f"Time over the limit: {geometric_mean(seconds):.2f}, at worst {max(seconds):.2f}")
    print(f"Milliseconds past the limit: median {median(overshoots):.1f}, at worst {max(overshoots):.1f}")


def main() -> None:
    measures = {measure.__name__: measure for measure in (traps, tiny, threads, hurried)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("device", choices=("cpu", "gpu"))
    parser.add_argument("measures", nargs="+", choices=measures)
    parser.add_argument("--build", type=Path, default=Path("build"))
    parser.add_argument("--data", type=Path, default=Path(os.environ.get("SEEDJUDGE_DATA", "../shared")))
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        inputs = Inputs(arguments.build / "seedjudge", arguments.data, Path(folder))
        for name in arguments.measures:
            measures[name](inputs, arguments.build, arguments.device)


if __name__ == "__main__":
    main()
