"""Measures judged boards against their targets, on loopback and two cores, and exits with 1 if it misses one.

Usage: judged.py [crowd] [latency] [finals] [reads] [gpu-finals] [--entrants N] [--kills N] [--rounds N] [--seconds N]

It runs build/seedjudge, or the program that SEEDJUDGE names. Finals need a C compiler, and reads need wrk. gpu-finals
needs a GPU and nvcc, and runs only if it is named.
"""

import argparse
import csv
import os
import random
import signal
import sqlite3
import statistics
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "tests/contest"))
from entries import (  # noqa: E402
    JUDGED,
    administer,
    enter_command,
    manifest,
    running_worker,
    staff_token,
    work_until_idle,
    write_folder,
)
from harness import Contest  # noqa: E402
from targets import judged, read_with_wrk  # noqa: E402

FINALS = """
[km1]
kind = judged
challenge = hypergraph
track = n_h_edges=10000
public_instances = 0
[time]
kind = judged
challenge = transpose
track = family=dense,rows=64,cols=64
public_instances = 0
"""
# The transpose is followed by a chain of divisions, whose length sets the time.
BUSY_TRANSPOSE = """#include <seedjudge.h>
int seedjudge_solve(const seedjudge_call* call) {
  const int64_t rows = seedjudge_get_parameter(call, "rows"), cols = seedjudge_get_parameter(call, "cols");
  const float* in = (const float*)seedjudge_get_array(call, "values")->data;
  float* out = (float*)call->allocate(call, "values", SEEDJUDGE_F32, rows * cols);
  for (int64_t i = 0; i < rows * cols; ++i) out[i % cols * rows + i / cols] = in[i];
  double chain = rows;
  for (long steps = atol(seedjudge_get_setting(call, "steps")); steps > 0; --steps) chain = 1 + 1 / chain;
  return chain < 0;
}
"""
BUSY_KERNEL = """#include <seedjudge.h>
__global__ void transpose(const float* in, float* out, int rows, int cols, long steps) {
  double chain = rows;
  for (; steps > 0; --steps) chain = 1 + 1 / chain;
  if (chain > 0) out[threadIdx.x * rows + blockIdx.x] = in[blockIdx.x * cols + threadIdx.x];
}
int seedjudge_solve(const seedjudge_call* call) {
  const int rows = seedjudge_get_parameter(call, "rows"), cols = seedjudge_get_parameter(call, "cols");
  transpose<<<rows, cols, 0, (cudaStream_t)call->stream>>>(
      (const float*)seedjudge_get_array(call, "values")->data,
      (float*)call->allocate(call, "values", SEEDJUDGE_F32, rows * cols), rows, cols,
      atol(seedjudge_get_setting(call, "steps")));
  return 0;
}
"""
BUSY_MANIFEST = """challenge = transpose
build = cc -O2 -shared -fPIC solver.c -o solver.so
library = solver.so
[settings]
steps = 1
"""


def enrol(contest: Contest, entrants: int) -> list[str]:
    (contest.folder / "class.csv").write_text("".join(f"entrant {number}\n" for number in range(entrants)))
    administer(contest, "roster", "class.csv", "--csv", "tokens.csv")
    with (contest.folder / "tokens.csv").open() as file:
        return [row["token"] for row in csv.DictReader(file)]


def measure_crowd(options: argparse.Namespace) -> bool:
    draw = random.Random(1)
    with Contest(JUDGED) as contest, ExitStack() as stack:
        tokens, token = enrol(contest, options.entrants), staff_token(contest, "worker")
        folder = write_folder(contest.folder / "solver", {"solver.ini": manifest()})
        start = time.perf_counter()
        entrants = [contest.spawn("submit", "cut", "--solver", folder, token=own, log=True) for own in tokens]
        workers = [stack.enter_context(running_worker(contest, token)) for _ in range(2)]
        in_time = 0
        for _ in range(options.kills):
            time.sleep(draw.uniform(0, 0.4))
            in_time += contest.get("health")["queued"] > 0
            if (victim := draw.randrange(3)) < len(workers):
                workers[victim].kill()
                workers[victim] = stack.enter_context(running_worker(contest, token))
            else:
                contest.stop(signal.SIGKILL)
                contest.start()
        told = sum(entrant.communicate()[0] != "" and entrant.returncode == 0 for entrant in entrants)
        seconds = time.perf_counter() - start
        standings = contest.get("boards/cut/leaderboard", token)["standings"]
        once = sum(row["attempts"] == 1 and row["instances"] == 2 for row in standings)
        with closing(sqlite3.connect(contest.data / "contest.db")) as database:
            reports, starts = database.execute(
                "SELECT count(report), sum(starts) FROM jobs, reports ON job = id"
            ).fetchone()
    found = (
        f"{once} judged once and {told} told so, by {reports} reports after {starts} starts, in {seconds:.0f} s;"
        f" {in_time} kills met a queue"
    )
    target = f"{options.entrants} entrants, two workers and {options.kills} kills"
    return judged(target, found, once == told == reports == options.entrants)


def measure_latency(_: argparse.Namespace) -> bool:
    """The time includes generating, solving and verifying the three small instances."""
    with Contest(JUDGED) as contest, running_worker(contest, staff_token(contest, "worker")):
        token = contest.token("ada")
        times = []
        for version in range(20):
            folder = write_folder(contest.folder / "solver", {"solver.ini": manifest(), "version": str(version)})
            start = time.perf_counter()
            assert contest.run("submit", "cut", "--solver", folder, token=token)["standing"]["rank"] == 1
            times.append(time.perf_counter() - start)
    found = f"{statistics.median(times):.2f} s in the median of {len(times)}, and {max(times):.2f} s at worst"
    return judged("from submit to the standing in under 3 s", found, max(times) < 3)


def hold_finals(contest: Contest, board: str, rounds: int) -> bool:
    """The entrants are `one`, its `copy`, and a `better` one."""
    separated = won = told = 0
    leads = []
    work_until_idle(contest)
    for _ in range(rounds):
        administer(contest, "final", board)
        work_until_idle(contest)
        places = contest.get(f"boards/{board}/leaderboard", staff_token(contest, "worker"))["final"]["standings"]
        copies = [index for index, place in enumerate(places) if place["entrant"] != "better"]
        separated += any(place["against_next"]["told_apart"] for place in places[copies[0] : copies[1]])
        won += places[0]["entrant"] == "better"
        told += places[0]["entrant"] == "better" and places[0]["against_next"]["told_apart"]
        # A partition's quality is its gain on a baseline's km1, in millionths.
        costs = {place["entrant"]: place["score"] if board == "time" else 1e6 - place["score"] for place in places}
        leads.append(1 - 2 * costs["better"] / (costs["one"] + costs["copy"]))
        print(f"        copies {costs['copy'] / costs['one'] - 1:+.2%}, lead {leads[-1]:.2%}", flush=True)
    found = (
        f"the copies separated {separated} times; the solver that is {statistics.mean(leads):.1%} better"
        f" won {won} times, and was told apart {told} times"
    )
    return judged(f"{rounds} final rounds by {board}", found, separated <= rounds / 10 and won >= 0.9 * rounds)


def enter_three(contest: Contest, board: str, folder: Path, usual: str, better: str) -> None:
    for name, setting in (("one", usual), ("copy", usual), ("better", better)):
        contest.run("submit", board, "--solver", folder, "--set", setting, "--no-wait", token=contest.token(name))


def measure_finals(options: argparse.Namespace) -> bool:
    with Contest(FINALS) as contest:
        busy = write_folder(contest.folder / "busy", {"solver.ini": BUSY_MANIFEST, "solver.c": BUSY_TRANSPOSE})
        enter_three(contest, "time", busy, "steps=1000000", "steps=950000")
        by_time = hold_finals(contest, "time", options.rounds)

        contest.run("new", "solver", "hypergraph", "mover", "--kind", "library", "--language", "c")
        # Each pass starts at a random node, or the copies would give the very same partitions.
        source = contest.folder / "mover/solver.c"
        visit = "      const int64_t least_load"
        text = source.read_text().replace("node = 0; node < nodes; ++node) {\n" + visit, "NODES {\n" + visit)
        shifted = "i = 0, node = clock() % nodes; i < nodes; ++i, node = (node + 1) % nodes)"
        assert "NODES" in text
        source.write_text("#include <time.h>\n" + text.replace("NODES", shifted))
        enter_three(contest, "km1", source.parent, "passes=3", f"passes={options.passes}")
        return hold_finals(contest, "km1", options.rounds) and by_time


def measure_gpu_finals(options: argparse.Namespace) -> bool:
    with Contest(FINALS) as contest:
        contest.environment["CUDA_VISIBLE_DEVICES"] = "0"
        ini = "device = gpu\n" + BUSY_MANIFEST.replace("cc -O2 -shared", "nvcc -arch=native -x cu -shared -Xcompiler")
        busy = write_folder(contest.folder / "busy", {"solver.ini": ini, "solver.c": BUSY_KERNEL})
        enter_three(contest, "time", busy, "steps=100000", "steps=95000")
        return hold_finals(contest, "time", options.rounds)


def measure_reads(options: argparse.Namespace) -> bool:
    rules = JUDGED.replace("= 100000", "= 1000000000").replace("instances = 2", "instances = 16")
    with Contest(rules) as contest, ExitStack() as stack, ThreadPoolExecutor(4) as pool:
        tokens, token = enrol(contest, options.entrants), staff_token(contest, "worker")
        list(pool.map(lambda own: enter_command(contest, own), tokens))
        for _ in range(2):
            stack.enter_context(running_worker(contest, token))
        contest.drain()
        list(pool.map(lambda own: enter_command(contest, own, build="true"), tokens))
        met = []
        for path in ("/api/v1/boards/cut/leaderboard", "/boards/cut"):
            waiting = contest.get("health")["queued"]
            rate, p99, faults = read_with_wrk(contest, path, options.seconds, lambda: None)
            reports = waiting - contest.get("health")["queued"]
            found = f"{rate:,.0f} a second, p99 {p99:.1f} ms, {reports} reports meanwhile" + ", WITH ERRORS" * faults
            is_met = rate >= 2000 and p99 < 50 and 0 < reports < waiting and not faults
            met.append(judged(f"2,000 reads a second of {path}, p99 under 50 ms", found, is_met))
    return all(met)


def main() -> int:
    measures = {"crowd": measure_crowd, "latency": measure_latency, "finals": measure_finals, "reads": measure_reads}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=list(measures))
    measures["gpu-finals"] = measure_gpu_finals
    parser.add_argument("--entrants", type=int, default=200)
    parser.add_argument("--kills", type=int, default=50)
    parser.add_argument("--rounds", type=int, default=10)
    parser.add_argument("--passes", type=int, default=6, help="of the better partitioner, against the others' 3")
    parser.add_argument("--seconds", type=int, default=10, help="of reading each page")
    options = parser.parse_args()
    if unknown := set(options.parts) - set(measures):
        parser.error(f"there is no part {unknown.pop()}")
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:2])
    met = [measures[part](options) for part in options.parts]
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
