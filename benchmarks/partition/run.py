"""Runs partitioners side by side and appends a JSON line per run to a file, for report.py."""

import argparse
import dataclasses
import functools
import json
import os
import tempfile
from pathlib import Path

from contestants import CORES, Contestant, MtKaHyPar, Seedjudge
from inputs import SUITES, Inputs

ENTRIES = [f"{device}-{effort}" for device in ("gpu", "cpu") for effort in ("fast", "default", "best")]
ENTRIES += ["mtkahypar-default", "mtkahypar-quality", "mtkahypar-highest_quality"]


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("results", type=Path)
    parser.add_argument("--suites", nargs="+", choices=SUITES, required=True)
    parser.add_argument("--entries", nargs="+", choices=ENTRIES, required=True)
    parser.add_argument("--only", nargs="+", default=[], help="names of inputs, such as ispd--ibm07 or 50000")
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--build", type=Path, default=Path("build"))
    parser.add_argument("--data", type=Path, default=Path(os.environ.get("SEEDJUDGE_DATA", "../shared")))
    return parser.parse_args()


def run_all(arguments: argparse.Namespace, scratch: Path) -> None:
    program = arguments.build / "seedjudge"

    @functools.cache
    def contestant(family: str) -> Contestant:
        if family == "mtkahypar":
            return MtKaHyPar(program, scratch)
        return Seedjudge(arguments.build, family)

    warm = set()
    inputs = Inputs(program, arguments.data, scratch)
    for given in (given for suite in arguments.suites for given in inputs.of(suite, arguments.only)):
        for seed in range(1, arguments.seeds + 1):
            for entry in arguments.entries:
                family, variant = entry.split("-")
                # A warm-up matters only where runs are short.
                if family not in warm and given.suite != "mesh":
                    contestant(family).run("default" if family == "mtkahypar" else "fast", given, 0)
                    warm.add(family)
                outcome = contestant(family).run(variant, given, seed)
                record = {"suite": given.suite, "input": given.name, "parts": given.parts, "entry": entry, "seed": seed}
                with arguments.results.open("a") as results:
                    print(json.dumps(record | {"cores": CORES} | dataclasses.asdict(outcome)), file=results)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        run_all(parse_arguments(), Path(folder))
