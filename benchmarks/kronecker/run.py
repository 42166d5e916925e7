#!/usr/bin/env python3
"""Measures the Kronecker solvers against their speed targets and the known figures, and exits 1 if one is missed.

`cpu` takes seconds. The others need a GPU: on an H200, `gpu` takes a minute, `maxima` two and `forty` three.
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]
KNOWN = json.loads((ROOT / "tests/challenges/kronecker/known.json").read_text())


@dataclass
class Run:
    report: dict[str, Any]
    seconds: float  # Of the whole process.
    peak_bytes: int


class Benchmarks:
    def __init__(self, options: argparse.Namespace) -> None:
        self.options = options
        self.missed = 0

    def run(self, command: str, *arguments: str, cores: int | None = None, text: str = "") -> Run:
        allowed = sorted(os.sched_getaffinity(0))[:cores]
        with tempfile.TemporaryFile() as given, tempfile.TemporaryFile() as printed:
            given.write(text.encode())
            given.seek(0)
            start = time.perf_counter()
            process = subprocess.Popen(
                [self.options.program, command, "kronecker", "--json", *arguments],
                stdin=given,
                stdout=printed,
                preexec_fn=lambda: os.sched_setaffinity(0, allowed),
            )
            _, status, usage = os.wait4(process.pid, 0)
            seconds = time.perf_counter() - start
            printed.seek(0)
            report = json.load(printed)
        if status != 0:
            sys.exit(f"{command} {' '.join(arguments)} failed: {report}")
        return Run(report, seconds, 1024 * usage.ru_maxrss)

    def check(self, what: str, measured: str, target: str, met: bool) -> None:
        self.missed += not met
        print(f"{what:<52}{measured:>24}  {target:<24}{'ok' if met else 'MISSED'}", flush=True)

    def under(self, what: str, measured: float, limit: float, unit: str) -> None:
        self.check(what, f"{measured:.3f} {unit}", f"under {limit:g} {unit}", measured < limit)

    def equal(self, what: str, found: object, known: object) -> None:
        self.check(what, str(found), str(known), str(found) == str(known))

    def totals(self, n: int, report: dict[str, Any]) -> None:
        for figure in ("nonzero", "max"):
            self.equal(f"n = {n}, {figure}", report["metrics"][figure], KNOWN["totals"][str(n)][figure])

    def cpu(self) -> None:
        rounds = range(self.options.repeats)
        tables = [self.run("solve", "--track", "n=25", "--device", "cpu", cores=2) for _ in rounds]
        self.totals(25, tables[0].report)
        self.under("n = 25, two cores", statistics.median(t.report["seconds"]["solve"] for t in tables), 5, "s")
        self.under("n = 25, two cores, with verification", statistics.median(t.seconds for t in tables), 5, "s")

        value = next(v for v in KNOWN["values"] if v["n"] == 40 and v["lambda"] != v["mu"] != v["nu"])
        triple = f"{value['lambda']} {value['mu']} {value['nu']}"
        singles = [self.run("solve", "--input", "-", "--device", "cpu", cores=2, text=triple) for _ in rounds]
        self.equal("n = 40, one coefficient", singles[0].report["values"][0], value["g"])
        self.under("  cold, two cores, with verification", statistics.median(s.seconds for s in singles), 1.5, "s")
        self.under("  peak memory", max(s.peak_bytes for s in singles) / 1e9, 1, "GB")

    def bench(self, n: int, *solvers: str) -> list[float]:
        """By the judge's clock, so with the character table and all transfers."""
        chosen = [word for solver in solvers for word in ("--solver", solver)]
        report = self.run("bench", "--track", f"n={n}", "--repeats", str(self.options.repeats), *chosen).report
        return [result["seconds"] for result in report["results"]]

    def gpu(self) -> None:
        self.totals(30, self.run("solve", "--track", "n=30", "--solver", "gpu").report)
        self.under("n = 30, GPU, warm context", self.bench(30, "gpu")[0], 0.4, "s")
        exact, baseline = self.bench(25, "gpu", "gpu-fp64")
        what = f"n = 25, {baseline:.2f} s in FP64 over {1000 * exact:.1f} ms"
        self.check(what, f"{baseline / exact:.0f} x", "500 x", baseline / exact >= 500)

    def maxima(self) -> None:
        for n in (33, 34, 35, 36, 38):
            report = self.run("solve", "--track", f"n={n}", "--solver", "gpu").report
            what = f"n = {n}, max ({report['seconds']['solve']:.1f} s, nonzero {report['metrics']['nonzero']})"
            self.equal(what, report["metrics"]["max"], KNOWN["maxima"][str(n)])

    def forty(self) -> None:
        # The last band is the widest, and so takes the most memory.
        notes = self.run("solve", "--track", "n=40,bands=583..584", "--solver", "gpu", "--recount", "1").report["notes"]
        self.under("n = 40, peak device memory", notes["peak_device_bytes"] / 1e9, 40, "GB")
        with tempfile.TemporaryDirectory() as scratch:
            whole = self.run("solve", "--track", "n=40", "--solver", "gpu", "--out", self.options.out or scratch)
        self.equal("n = 40, max", whole.report["metrics"]["max"], KNOWN["maxima"]["40"])
        self.under("n = 40, in shards, with verification", whole.seconds, 480, "s")
        print(json.dumps(whole.report))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="+", choices=["cpu", "gpu", "maxima", "forty"])
    parser.add_argument("--program", default=str(ROOT / "build/seedjudge"))
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--out", help="a new folder in which to keep the run of n = 40")
    benchmarks = Benchmarks(parser.parse_args())
    for part in benchmarks.options.parts:
        getattr(benchmarks, part)()
    return 1 if benchmarks.missed else 0


if __name__ == "__main__":
    sys.exit(main())
