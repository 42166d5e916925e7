#!/usr/bin/env python3
"""Measures the clock of resident solvers against its targets, and exits 1 if one is missed.

empty-cpu, empty-gpu: a round with a sandboxed library that moves one number takes under 0.1 ms and 0.4 ms.
copies:  two copies of a kernel of 1 ms are within 1% of each other.
order:   two kernels that differ by 3% are in the right order in 19 of 20 comparisons.
product: the built-in `gpu` product, as a library, takes no more than the copies and 0.4 ms above its device time.
python:  10,000 tiny instances run 10 times as fast through a function as through --exec.
"""

import argparse
import json
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import cached_property
from pathlib import Path
from typing import Any

TINY = "family=dense,rows=2,cols=2"
SQUARE = "family=dense,rows=1024"
PRODUCT_FAMILIES = ["stencil", "fem", "rmat", "uniform", "road"]
FUNCTION = """
def solve(instance, call):
    return {"values": instance.values.reshape(instance.rows, instance.cols).T}
"""
# It imports nothing but sys, so that it starts as quickly as Python can.
SCRIPT = """
import sys
rows, cols, *values = " ".join(line for line in open(sys.argv[1]) if line[0] != "%").split()
lines = [value for row in range(int(rows)) for value in values[row :: int(rows)]]
with open(sys.argv[2], "w") as file:
    print("%%MatrixMarket matrix array real general", f"{cols} {rows}", *lines, sep="\\n", file=file)
"""


def verdict(is_met: bool, text: str) -> bool:
    print(f"{'met   ' if is_met else 'MISSED'} {text}", flush=True)
    return is_met


class Targets:
    def __init__(self, build: Path, folder: Path) -> None:
        self.build = build
        self.folder = folder

    def report(self, *arguments: str) -> Any:
        command = [str(self.build / "seedjudge"), *arguments, "--json"]
        ended = subprocess.run(command, cwd=self.folder, stdout=subprocess.PIPE, check=False)
        if ended.returncode != 0:
            sys.exit(f"{' '.join(arguments)}: {ended.stdout.decode()}")
        return json.loads(ended.stdout)

    def bench(self, challenge: str, track: str, solvers: list[str], *options: str, seed: str = "clock") -> list[Any]:
        chosen = [f"--solver={solver}" for solver in solvers]
        rows: list[Any] = self.report("bench", challenge, "--track", track, "--seed", seed, *chosen, *options)[
            "results"
        ]
        return rows

    def solver(self, name: str, ini: str, *files: Path) -> str:
        (self.folder / name).mkdir(exist_ok=True)
        (self.folder / name / "solver.ini").write_text(ini)
        for file in files:
            shutil.copy(file, self.folder / name)
        return f"./{name}"

    def passes(self, device: str) -> str:
        compiler = "nvcc -arch=native -Xcompiler -fPIC" if device == "gpu" else "c++ -fPIC -x c++"
        ini = (
            f"challenge = transpose\ndevice = {device}\nbuild = {compiler} -O2 -shared solver.cu -o solver.so\n"
            "library = solver.so\n[settings]\npasses = 1\ncopy = 1\n"
        )
        return self.solver(f"passes-{device}", ini, Path(__file__).parent / "passes/solver.cu")

    def empty(self, device: str, most_ms: float) -> bool:
        row = self.bench("transpose", TINY, [self.passes(device)], "--repeats", "99", "--device", device)[0]
        median, least, most = (1e3 * row[key] for key in ("seconds", "seconds_min", "seconds_max"))
        text = f"an empty round on the {device}: {median:.3f} ms ({least:.3f} to {most:.3f}); target {most_ms} ms"
        return verdict(median < most_ms, f"{text}; the report gives {1e3 * row['protocol_seconds']:.3f} ms")

    def kernel_seconds(self, settings: list[str], seed: str, repeats: int = 21) -> list[float]:
        """Without the protocol's cost, which would make the two look more alike."""
        solvers = [f"{self.passes('gpu')}:{one}" for one in settings]
        rows = self.bench("transpose", SQUARE, solvers, "--repeats", str(repeats), seed=seed)
        return [row["seconds"] - row["protocol_seconds"] for row in rows]

    @cached_property
    def passes_in_a_millisecond(self) -> int:
        return round(200 * 1e-3 / self.kernel_seconds(["passes=200"], "calibration")[0])

    def copies(self) -> bool:
        settings = [f"passes={self.passes_in_a_millisecond},copy={copy}" for copy in (1, 2)]
        # Single rounds scatter by about 1%, so it takes many to tell a difference of that size.
        pairs = [self.kernel_seconds(settings, f"copies {trial}", repeats=99) for trial in range(5)]
        worst = max(max(pair) / min(pair) - 1 for pair in pairs)
        text = f"two copies of a kernel of {1e3 * pairs[0][0]:.3f} ms: {worst:.2%} apart at worst in 5; target 1%"
        return verdict(worst < 0.01, text)

    def order(self) -> bool:
        few = self.passes_in_a_millisecond
        many = int(1.03 * few)
        ratios = []
        for trial in range(20):
            passes = [few, many] if trial % 2 == 0 else [many, few]
            times = self.kernel_seconds([f"passes={count}" for count in passes], f"order {trial}")
            ratios.append(times[passes.index(many)] / times[passes.index(few)])
        right = sum(ratio > 1 for ratio in ratios)
        text = f"{many} passes against {few}: the right order in {right} of 20; target 19"
        return verdict(right >= 19, f"{text}; ratios from {min(ratios):.3f} to {max(ratios):.3f}")

    def product(self) -> bool:
        ini = "challenge = spgemm\ndevice = gpu\nlibrary = product_library.so\n"
        library = self.solver("product", ini, self.build / "benchmarks/product_library.so")
        floor = self.bench("transpose", TINY, [self.passes("gpu")])[0]["protocol_seconds"]
        met = []
        for family in PRODUCT_FAMILIES:
            track = f"family={family}"
            alone = 1e3 * self.bench("spgemm", track, ["gpu"], "--fresh", "--repeats", "9")[0]["resident_seconds"]
            row = self.bench("spgemm", track, [library], "--repeats", "9")[0]
            timed, copies = 1e3 * row["seconds"], 1e3 * (row["protocol_seconds"] - floor)
            over = timed - alone - copies
            text = f"{family}: {timed:.3f} ms as a library, {alone:.3f} ms on the device, {copies:.3f} ms of copies"
            met.append(verdict(over <= 0.4, f"{text}, {over:.3f} ms above them; target 0.4 ms"))
        return all(met)

    def python(self) -> bool:
        function = self.solver("function", "challenge = transpose\nfunction = solver.py:solve\n")
        (self.folder / function / "solver.py").write_text(FUNCTION)
        (self.folder / "script.py").write_text(SCRIPT)
        batch = ["run", "transpose", "--track", TINY, "--seed", "clock", "--nonces", "0..9999", "--device", "cpu"]
        seconds = []
        for option, solver in ("--solver", function), ("--exec", "python3 -S script.py {instance} {solution}"):
            start = time.perf_counter()
            self.report(*batch, option, solver, "--out", f"run{option}")
            seconds.append(time.perf_counter() - start)
        text = f"10,000 instances: {seconds[0]:.1f} s through a function, {seconds[1]:.1f} s through --exec"
        return verdict(seconds[1] >= 10 * seconds[0], f"{text}, {seconds[1] / seconds[0]:.1f} times; target 10")


MEASURES: dict[str, Callable[[Targets], bool]] = {
    "empty-cpu": lambda targets: targets.empty("cpu", 0.1),
    "python": Targets.python,
    "empty-gpu": lambda targets: targets.empty("gpu", 0.4),
    "copies": Targets.copies,
    "order": Targets.order,
    "product": Targets.product,
}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("build", type=Path, help="the build folder, made with SEEDJUDGE_BENCHMARKS")
    parser.add_argument("targets", nargs="+", choices=MEASURES)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        targets = Targets(arguments.build.resolve(), Path(folder))
        met = [MEASURES[name](targets) for name in arguments.targets]
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
