"""The partitioners that are compared. Each is timed from a loaded hypergraph to a finished partition."""

import json
import os
import subprocess
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Protocol

from inputs import Input

CORES = len(os.sched_getaffinity(0))


@dataclass(frozen=True)
class Outcome:
    km1: int
    seconds: float
    valid: bool


class Contestant(Protocol):
    def run(self, variant: str, given: Input, seed: int) -> Outcome: ...


class Seedjudge:
    """Variants are the efforts. By default it gets every core."""

    def __init__(self, build: Path, device: str, threads: int = CORES) -> None:
        self.solver = f"anneal-{device}"
        command = [str(build / "benchmarks" / "partition_worker"), str(threads)]
        self.process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)

    def run(self, variant: str, given: Input, seed: int, time_limit: float | None = None) -> Outcome:
        assert self.process.stdin and self.process.stdout
        fields = (given.file, given.track, self.solver, f"effort={variant}", seed, time_limit or "")
        print(*fields, sep="\t", file=self.process.stdin, flush=True)
        report = json.loads(self.process.stdout.readline())
        return Outcome(report["metrics"]["km1"], report["seconds"]["solve"], report["valid"])


class MtKaHyPar:
    """Variants are its presets. It gets every core and our limit on a part's weight, and our verifier scores it."""

    def __init__(self, program: Path, scratch: Path) -> None:
        import mtkahypar

        self.module = mtkahypar
        self.library = mtkahypar.initialize(CORES, False)
        self.program = program
        self.solution = scratch / "mtkahypar.part"

    def run(self, variant: str, given: Input, seed: int) -> Outcome:
        even_share = -(-given.sizes["total_weight"] // given.parts)
        epsilon = (given.sizes["max_part_weight"] + 0.5) / even_share - 1
        context = self.library.context_from_preset(getattr(self.module.PresetType, variant.upper()))
        context.set_partitioning_parameters(given.parts, epsilon, self.module.Objective.KM1)
        context.logging = False
        graph = self.library.hypergraph_from_file(str(given.file), context, self.module.FileFormat.HMETIS)
        self.module.set_seed(seed)
        start = time.perf_counter()
        partitioned = graph.partition(context)
        seconds = time.perf_counter() - start
        partitioned.write_partition_to_file(str(self.solution))
        report = self._verify(given)
        return Outcome(report["metrics"]["km1"], seconds, report["valid"])

    def _verify(self, given: Input) -> Any:
        command = [self.program, "verify", "hypergraph", "--json", "--device", "cpu", "--input", given.file]
        command += ["--track", given.track, "--solution", self.solution]
        return json.loads(subprocess.run(list(map(str, command)), capture_output=True, check=False).stdout)
