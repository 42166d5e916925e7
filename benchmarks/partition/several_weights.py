"""Partitions graphs with two or three weights a node, beside gpmetis. Exits 1 if one of our cuts is higher."""

import argparse
import gzip
import json
import random
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

# Each node's neighbours, counted from 0.
Graph = list[list[int]]
Weights = list[list[int]]
REGIONS = 32


@dataclass(frozen=True)
class Outcome:
    cut: int
    valid: bool
    imbalance: float
    seconds: float


def read_graph(file: Path) -> Graph:
    """A METIS graph, or a gzipped hMETIS file whose edges have two pins. Neither may have weights."""
    if file.suffix != ".gz":
        header, *lines = (line for line in file.read_text().splitlines() if not line.startswith("%"))
        return [[int(word) - 1 for word in line.split()] for line in lines[: int(header.split()[0])]]
    header, *lines = gzip.decompress(file.read_bytes()).decode().splitlines()
    graph: Graph = [[] for _ in range(int(header.split()[1]))]
    for line in lines:
        first, second = (int(word) - 1 for word in line.split())
        graph[first].append(second)
        graph[second].append(first)
    return graph


def write_graph(file: Path, graph: Graph, weights: Weights | None = None) -> None:
    header = f"{len(graph)} {sum(map(len, graph)) // 2}" + (f" 010 {len(weights[0])}" if weights else "")
    rows = ((weights[node] if weights else []) + [other + 1 for other in graph[node]] for node in range(len(graph)))
    file.write_text("\n".join([header, *(" ".join(map(str, row)) for row in rows), ""]))


def run_gpmetis(file: Path, parts: int, seed: int) -> Path:
    subprocess.run(["gpmetis", "-ufactor=30", f"-seed={seed}", file, str(parts)], capture_output=True, check=True)
    return file.with_name(f"{file.name}.part.{parts}")


def weights_of_regions(pattern: str, kinds: int, chance: random.Random) -> Weights:
    """Weights drawn for each node alone would even out, so all nodes of a region weigh alike."""
    if pattern == "costs":
        return [[chance.randrange(20) for _ in range(kinds)] for _ in range(REGIONS)]
    # A computation's phases are active in all, three quarters and half of the regions.
    active = [chance.sample(range(REGIONS), REGIONS * (4 - kind) // 4) for kind in range(kinds)]
    return [[int(region in regions) for regions in active] for region in range(REGIONS)]


def compare(arguments: argparse.Namespace, file: Path, parts: int, seed: int) -> tuple[Outcome, Outcome]:
    """Ours, then theirs. Our verifier scores both."""

    def judged(command: str, *options: str) -> tuple[int, bool, float]:
        instance = ["hypergraph", "--input", str(file), "--track", f"parts={parts},epsilon=0.03"]
        done = subprocess.run(
            [arguments.program, command, *instance, "--json", *options], capture_output=True, check=False
        )
        report = json.loads(done.stdout)
        if "error" in report:
            raise SystemExit(f"{file.name} in {parts} parts: {report['error']}")
        return report["metrics"]["cut"], report["valid"], report["metrics"]["imbalance"]

    start = time.monotonic()
    ours = judged("solve", "--device", "cpu", "--set", f"effort={arguments.effort}", "--seed", str(seed))
    middle = time.monotonic()
    answer = run_gpmetis(file, parts, seed)
    end = time.monotonic()
    return Outcome(*ours, middle - start), Outcome(*judged("verify", "--solution", str(answer)), end - middle)


def run_all(arguments: argparse.Namespace, scratch: Path) -> list[tuple[Outcome, Outcome]]:
    outcomes = []
    file = scratch / "input.graph"
    print("graph pattern weights parts seed cut gpmetis ratio gpmetis_imbalance seconds gpmetis_seconds")
    for source in arguments.graphs:
        name = source.name.split(".")[0]
        graph = read_graph(source)
        write_graph(file, graph)
        region_of = [int(line) for line in run_gpmetis(file, REGIONS, seed=0).read_text().split()]
        for pattern, kinds in (("costs", 2), ("costs", 3), ("phases", 2), ("phases", 3)):
            weights = weights_of_regions(pattern, kinds, random.Random(f"{name} {pattern} {kinds}"))
            write_graph(file, graph, [weights[region] for region in region_of])
            for parts, seed in ((parts, seed) for parts in arguments.parts for seed in range(1, arguments.seeds + 1)):
                ours, theirs = compare(arguments, file, parts, seed)
                outcomes.append((ours, theirs))
                cuts = f"{ours.cut} {theirs.cut} {ours.cut / theirs.cut:.3f} {theirs.imbalance:.4f}"
                print(name, pattern, kinds, parts, seed, cuts, f"{ours.seconds:.2f} {theirs.seconds:.2f}", flush=True)
    return outcomes


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("graphs", type=Path, nargs="+", help="without weights: METIS files, or .hgr.gz with two pins")
    parser.add_argument("--program", default="build/seedjudge")
    parser.add_argument("--parts", type=int, nargs="+", default=[2, 8, 64])
    parser.add_argument("--seeds", type=int, default=1)
    parser.add_argument("--effort", choices=("fast", "default", "best"), default="default")
    with tempfile.TemporaryDirectory() as folder:
        outcomes = run_all(parser.parse_args(), Path(folder))
    ratios = [ours.cut / theirs.cut for ours, theirs in outcomes]
    misses = sum(not ours.valid or ours.cut > theirs.cut for ours, theirs in outcomes)
    slowness = statistics.geometric_mean(ours.seconds / theirs.seconds for ours, theirs in outcomes)
    print(f"cut over gpmetis's: geometric mean {statistics.geometric_mean(ratios):.3f}, worst {max(ratios):.3f}")
    print(f"time over gpmetis's: geometric mean {slowness:.1f}")
    print(f"{misses} of {len(outcomes)} miss the target")
    print(f"{sum(not theirs.valid for _, theirs in outcomes)} of gpmetis's partitions are past a limit")
    return 1 if misses else 0


if __name__ == "__main__":
    sys.exit(main())
