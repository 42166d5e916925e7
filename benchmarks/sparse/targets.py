#!/usr/bin/env python3
"""Measures the sparse challenges against their speed targets, and exits 1 if one is missed.

The GPU parts need cuSPARSE and cuBLAS, `irregular` and `transpose` need SciPy, `real` needs --data, and
`cpu` needs python-graphblas.
"""

import argparse
import gc
import json
import os
import statistics
import struct
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any

FAMILIES = ["uniform", "stencil", "fem", "rmat"]
IRREGULAR_FAMILIES = ["road", "web", "circuit"]
CUSPARSE_ALGORITHMS = [word for number in (1, 2, 3) for word in ("--baseline", f"cusparse:algorithm={number}")]
REPEATS = 5


class Benchmarks:
    def __init__(self, options: argparse.Namespace, scratch: Path) -> None:
        self.options = options
        self.scratch = scratch
        self.missed = 0
        self.machine: dict[str, object] = {}

    def run(self, *words: object) -> Any:
        done = subprocess.run([self.options.program, *map(str, words), "--json"], stdout=subprocess.PIPE, text=True)
        if done.returncode != 0:
            sys.exit(done.stdout)
        return json.loads(done.stdout)

    def seeded(self, track: str) -> list[str]:
        return ["--track", track, "--seed", self.options.seed]

    def judge(self, what: str, figure: float, target: float, at_most: bool = False) -> None:
        met = figure <= target if at_most else figure >= target
        self.missed += not met
        print(f"  {what}: {figure:.3g}, target {target:g}: {'met' if met else 'MISSED'}")

    def judge_speedups(self, rows: list[Any], mean: float, each: float) -> None:
        self.judge("geometric mean speed-up", statistics.geometric_mean(row["speedup"] for row in rows), mean)
        self.judge("least speed-up", min(row["speedup"] for row in rows), each)

    def race(self, name: str, *words: object) -> Any:
        """Benchmarks our GPU solver against the baselines in `words`, and returns its row."""
        report = self.run("bench", *words, "--solver", "gpu", "--repeats", self.options.repeats)
        ours = report["results"][0]
        peer = next(row for row in report["results"] if row["solver"] == ours["baseline"])
        print(
            f"{name:16} {1e3 * ours['resident_seconds']:8.3f} ms {ours['peak_device_bytes'] / 1e6:5.0f} MB"
            f" {ours['copy_share']:6.1%} of copy | {peer['solver']} {1e3 * peer['resident_seconds']:8.3f} ms"
            f" {peer['peak_device_bytes'] / 1e6:5.0f} MB | {ours['speedup']:5.2f}x"
        )
        self.machine = {**report["machine"], **peer["notes"]}
        return ours

    def product(self) -> None:
        rows = [self.race(name, "spgemm", *self.seeded(f"family={name}"), *CUSPARSE_ALGORITHMS) for name in FAMILIES]
        self.judge_speedups(rows, mean=10, each=5)
        memory = max(row["peak_device_bytes"] / (row["bytes"] - self.factor_bytes(row["track"])) for row in rows)
        self.judge("peak memory over inputs and result", memory, 1.5, at_most=True)

    def factor_bytes(self, track: str) -> int:
        """A product reads A twice, but stores it once."""
        sizes = self.run("generate", "spgemm", *self.seeded(track), "--device", "cpu")["instance"]
        return int(4 * sizes["a_rows"] + 8 * sizes["a_nnz"])

    def shapes(self) -> dict[str, list[Path]]:
        """The files of each group of irregular products."""
        import shapes

        groups = {group: [self.scratch / f"{name}.sjm" for name in names] for group, names in shapes.GROUPS.items()}
        missing = [file for files in groups.values() for file in files if not file.exists()]
        with ProcessPoolExecutor() as pool:
            list(pool.map(shapes.write, [file.stem for file in missing], missing))
        return groups

    def irregular(self) -> None:
        every, memory = [], []
        for group, files in self.shapes().items():
            rows = [self.race(file.stem, "spgemm", "--input", file, *CUSPARSE_ALGORITHMS) for file in files]
            print(f"  {group}: {statistics.geometric_mean(row['speedup'] for row in rows):.2f}x as a geometric mean")
            every += rows
            for row, file in zip(rows, files, strict=True):
                first = first_matrix_bytes(file)
                read_twice = first if first == file.stat().st_size else 0
                memory.append(row["peak_device_bytes"] / (row["bytes"] - read_twice))
        self.judge_speedups(every, mean=4, each=1.2)
        self.judge("peak memory over inputs and result", max(memory), 1.5, at_most=True)
        for name in IRREGULAR_FAMILIES:
            self.race(name, "spgemm", *self.seeded(f"family={name},precision=f64"), *CUSPARSE_ALGORITHMS)

    def real(self) -> None:
        rows = []
        for file in sorted(self.options.data.glob("*.mtx.gz")):
            transposed = self.scratch / "transposed.sjm"
            sizes = self.run("solve", "transpose", "--device", "cpu", "--input", file, "-o", transposed)["instance"]
            inputs = ["--input", file] + ([] if sizes["rows"] == sizes["cols"] else ["--input", transposed])
            rows.append(self.race(file.name.split(".")[0], "spgemm", *inputs, *CUSPARSE_ALGORITHMS))
        self.judge_speedups(rows, mean=3, each=1)

    def transpose(self) -> None:
        peer = ["--baseline", "cusparse"]
        inputs = {"seeded": {name: self.seeded(f"family={name}") for name in FAMILIES + IRREGULAR_FAMILIES}}
        for group, files in self.shapes().items():
            inputs[group] = {}
            for file in files:
                first = file.with_suffix(".a.sjm")
                with file.open("rb") as both:
                    first.write_bytes(both.read(first_matrix_bytes(file)))
                inputs[group][file.stem] = ["--input", str(first)]
        every = []
        for group, instances in inputs.items():
            rows = [self.race(name, "transpose", *instance, *peer) for name, instance in instances.items()]
            print(f"  {group}: {statistics.geometric_mean(row['speedup'] for row in rows):.2f}x as a geometric mean")
            every += rows
        self.judge_speedups(every, mean=2, each=1)

    def dense(self) -> None:
        for rows, cols in ((16384, 16384), (16383, 16411)):
            instance = self.seeded(f"family=dense,rows={rows},cols={cols}")
            row = self.race(f"{rows} x {cols}", "transpose", *instance, "--baseline", "cublas")
            self.judge("speed-up", row["speedup"], 1)

    def cpu(self) -> None:
        import graphblas

        threads = self.options.threads
        graphblas.ss.config["nthreads"] = threads
        print(f"SuiteSparse:GraphBLAS {graphblas.ss.about['library_version']}, {threads} threads")
        peers: dict[str, Callable[[Any], Any]] = {"spgemm": lambda a: a.mxm(a).new(), "transpose": lambda a: a.T.new()}
        for challenge, compute in peers.items():
            for family in self.options.families:
                instance = [challenge, *self.seeded(f"family={family}"), "--device", "cpu", "--threads", threads]
                self.run("generate", *instance, "-o", self.scratch / "a.sjm")
                a = graphblas.Matrix.from_csr(*read_square_csr(self.scratch / "a.sjm"))
                a.resize(a.nrows, a.nrows)
                ours, theirs = [], []
                for _ in range(1 + REPEATS):
                    report = self.run("solve", *instance, "--solver", "cpu")
                    ours.append(report["seconds"]["solve"])
                    start = time.perf_counter()
                    result = compute(a)
                    result.wait()  # Sorts the rows.
                    theirs.append(time.perf_counter() - start)
                    if result.nvals != report["metrics"]["nnz"]:
                        sys.exit(f"GraphBLAS has {result.nvals} entries for {family}")
                    del result
                    gc.collect()  # A GraphBLAS matrix refers to itself.
                mine, peer = statistics.median(ours[1:]), statistics.median(theirs[1:])
                self.judge(f"{challenge} {family}, {mine:.3f} s against {peer:.3f} s", peer / mine, 1)

    def read(self) -> None:
        file = self.scratch / "a.mtx"
        cores = os.sched_getaffinity(0)
        for challenge, track in (
            ("spgemm", "family=uniform"),
            ("transpose", "family=stencil"),
            ("transpose", "family=dense,rows=4096"),
        ):
            self.run("generate", challenge, *self.seeded(track), "-o", file)
            for threads in sorted({1, len(cores)}):
                reports = [self.run("generate", "transpose", "--input", file, "--threads", threads) for _ in range(3)]
                seconds = statistics.median(report["seconds"]["generate"] for report in reports)
                rate = file.stat().st_size / 1e6 / seconds / threads
                self.judge(f"{challenge} {track}, MB/s per core on {threads}", rate, 300)


def first_matrix_bytes(file: Path) -> int:
    """Of a .sjm file that begins with a CSR matrix."""
    with file.open("rb") as stream:
        value_bytes, rows, _, entries = struct.unpack("<24x4Q", stream.read(56))
    return int(64 + sum((size + 63) // 64 * 64 for size in (4 * rows + 4, 4 * entries, value_bytes * entries)))


def read_square_csr(file: Path) -> tuple[Any, Any, Any]:
    """The offsets, columns and float32 values of a .sjm file."""
    import numpy as np

    rows, _, entries = map(int, np.fromfile(file, np.uint64, count=3, offset=32))
    arrays, offset = [], 64
    for kind, count in ((np.uint32, rows + 1), (np.uint32, entries), (np.float32, entries)):
        arrays.append(np.fromfile(file, kind, count=count, offset=offset))
        offset += (4 * count + 63) // 64 * 64
    return arrays[0], arrays[1], arrays[2]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "parts", nargs="+", choices=["product", "irregular", "real", "transpose", "dense", "cpu", "read"]
    )
    parser.add_argument("--program", default="build/seedjudge")
    parser.add_argument("--seed", default="benchmark")
    parser.add_argument("--repeats", type=int, default=REPEATS, help="for the GPU parts")
    parser.add_argument("--threads", type=int, default=len(os.sched_getaffinity(0)), help="for the cpu part")
    parser.add_argument("--families", nargs="+", default=FAMILIES, help="for the cpu part, such as fem,nodes=5000")
    parser.add_argument("--data", type=Path, help="a folder of .mtx.gz files")
    options = parser.parse_args()
    if "real" in options.parts and options.data is None:
        parser.error("the real part needs --data")
    with tempfile.TemporaryDirectory() as scratch:
        benchmarks = Benchmarks(options, Path(scratch))
        for part in options.parts:
            print(f"== {part}")
            getattr(benchmarks, part)()
    if benchmarks.machine:
        print(benchmarks.machine)
    return 1 if benchmarks.missed else 0


if __name__ == "__main__":
    sys.exit(main())
