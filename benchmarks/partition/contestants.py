"""The partitioners that are compared. Each is timed from a loaded hypergraph to a finished partition."""

import json
import os
import re
import subprocess
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Protocol

from inputs import Input


@dataclass(frozen=True)
class Outcome:
    km1: int
    seconds: float
    valid: bool


class Contestant(Protocol):
    def run(self, variant: str, given: Input, seed: int) -> Outcome: ...


class Seedjudge:
    """Variants are the efforts."""

    def __init__(self, worker: Path, device: str) -> None:
        self.solver = f"anneal-{device}"
        self.process = subprocess.Popen([worker], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)

    def run(self, variant: str, given: Input, seed: int) -> Outcome:
        assert self.process.stdin and self.process.stdout
        fields = (given.file, given.track, self.solver, f"effort={variant}", seed)
        print(*fields, sep="\t", file=self.process.stdin, flush=True)
        report = json.loads(self.process.stdout.readline())
        return Outcome(report["metrics"]["km1"], report["seconds"]["solve"], report["valid"])


class MtKaHyPar:
    """Variants are its presets. It gets every core and our limit on a part's weight, and our verifier scores it."""

    def __init__(self, program: Path, scratch: Path) -> None:
        import mtkahypar

        self.module = mtkahypar
        self.library = mtkahypar.initialize(len(os.sched_getaffinity(0)), False)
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


class Prototype:
    """The launch-per-step GPU annealer that sets the targets on TIG's tracks. It takes no seed and scores itself."""

    PLANS = {
        "quick": {
            "10000": "3/256,1,100,.4,.1/32,8,400,.33,.1/8,2,5000,.33,.03",
            "20000": "3/192,1,100,.4,.1/16,8,400,.33,.1/4,2,5000,.33,.03",
            "50000": "3/96,1,80,.4,.1/8,4,300,.33,.1/2,1,5000,.35,.03",
            "100000": "3/64,1,80,.4,.1/8,4,300,.33,.1/1,1,6000,.35,.03",
            "200000": "3/48,1,60,.4,.1/4,4,300,.33,.1/1,1,6000,.38,.03",
        },
        "long": {
            "10000": "3/512,1,150,.5,.1/64,16,600,.33,.08/8,4,40000,.35,.03",
            "20000": "3/512,1,150,.5,.1/32,16,600,.33,.08/4,2,40000,.35,.03",
            "50000": "3/256,1,100,.4,.1/16,16,500,.33,.08/2,2,40000,.38,.03",
            "100000": "3/128,1,100,.4,.1/8,8,500,.33,.08/1,1,40000,.38,.03",
            "200000": "3/96,1,100,.4,.1/8,8,400,.33,.08/1,1,40000,.38,.03",
        },
    }
    WARM_UP = "3/8,1,20,.4,.1"

    def __init__(self, program: Path) -> None:
        self.program = program

    def run(self, variant: str, given: Input, seed: int) -> Outcome:
        plans = [self.WARM_UP, self.PLANS[variant][given.name]]
        command = [str(self.program), f"{given.file}:{given.sizes['baseline']}", "--", *plans]
        output = subprocess.run(command, capture_output=True, check=True, text=True).stdout
        seconds, km1 = re.findall(r"([\d.]+) s each, km1 (\d+)", output)[-1]
        return Outcome(int(km1), float(seconds), True)
