"""Runs each job at a usual size and at ten times that, on one thread, and says how CPU time and memory grew.

Exits with 1 if time grew more than twice as fast as the job's work, or memory faster than its size.
Usage: growth.py PROGRAM [WORD]    With a word, only the jobs whose name has it.
"""

import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

from measure import Cost, measure

REPEATS = 3


@dataclass(frozen=True)
class Job:
    name: str
    sizes: tuple[int, int]
    command: str  # It and `prepare` find the size in $n.
    prepare: str = ""
    work_grows: int = 10


SEEDED = "hypergraph --track n_h_edges=$n --seed a"
RING = """awk -v n=$n 'BEGIN { print n, n; for (i = 0; i < n; ++i) print i + 1, i * 7 % n + 1, i * 7919 % n + 1 }' > f
awk -v n=$n 'BEGIN { for (i = 0; i < n; ++i) print i % 8 }' > s"""
UNIFORM = "--track family=uniform,n=$n --seed a"
BATCH = "run transpose --track family=uniform,n=20 --seed a --nonces 1..$n"
RUN = f"seedjudge {BATCH} --out a"

JOBS = [
    Job("hypergraph: generate, edges", (10_000, 100_000), f"generate {SEEDED}", work_grows=100),
    Job(
        "hypergraph: verify, edges",
        (200_000, 2_000_000),
        "verify hypergraph --input f --track parts=8 --solution s",
        RING,
    ),
    Job(
        "hypergraph: solve, edges",
        (10_000, 100_000),
        "solve hypergraph --input f --track parts=64 --set effort=fast",
        f"seedjudge generate {SEEDED} -o f",
    ),
    Job("spgemm: solve, rows", (10_000, 100_000), f"solve spgemm {UNIFORM}"),
    Job(
        "spgemm: verify text, rows",
        (2_000, 20_000),
        f"verify spgemm {UNIFORM} --solution s",
        f"seedjudge solve spgemm {UNIFORM} -o s",
    ),
    Job(
        "transpose: read, solve, write, rows",
        (30_000, 300_000),
        "solve transpose --input f -o /dev/null",
        f"seedjudge generate transpose {UNIFORM} -o f",
    ),
    Job("kronecker: a block at n = 20, side", (64, 138), "solve kronecker --track n=20,m=$n --seed a"),
    Job(
        "kronecker: a list at n = 20, triples",
        (10_000, 100_000),
        "solve kronecker --input f",
        "seedjudge generate kronecker --track n=20,m=1000 --seed a | tail -n +2 > b;"
        " cat $(yes b | head -n $((n / 1000))) > f",
    ),
    Job("census: a sweep, graphs", (500_000, 5_000_000), "solve census --track size=small,count=$n --seed a"),
    Job(
        "census: a graph6 list, graphs",
        (10_000, 100_000),
        "solve census --input f.g6",
        "seedjudge generate census --track size=tiny,count=$n --seed a -o f.g6",
    ),
    Job("run, nonces", (500, 5_000), f"{BATCH} --out $(mktemp -dp .)"),
    Job("audit, nonces", (500, 5_000), "audit a", RUN),
    Job("merge, nonces", (500, 5_000), "merge a --out $(mktemp -up .).tar", RUN),
    Job("compare, nonces", (500, 5_000), "compare a b --html page.html", f"{RUN}; seedjudge {BATCH} --out b"),
]


def cost_of(program: Path, job: Job, size: int) -> Cost:
    with tempfile.TemporaryDirectory() as folder:
        costs = [measure(program, folder, f"set -e; n={size}; {job.prepare}")]
        command = f"n={size}; seedjudge {job.command} --threads 1 --json"
        costs += [measure(program, folder, command) for _ in range(REPEATS)]
    for cost in costs:
        if cost.status != 0:
            sys.exit(f"{job.name} failed: {cost.output}")
    return min(costs[1:], key=lambda cost: cost.cpu_seconds)


def main(program: Path, word: str = "") -> int:
    missed = 0
    print("| job | sizes | work | CPU s | time | peak MB | memory |\n|---|---|---|---|---|---|---|")
    for job in (job for job in JOBS if word in job.name):
        usual, large = (cost_of(program, job, size) for size in job.sizes)
        time, memory = large.cpu_seconds / usual.cpu_seconds, large.peak_mb / usual.peak_mb
        missed += time > 2 * job.work_grows or memory > 10
        print(
            f"| {job.name} | {job.sizes[0]:,} → {job.sizes[1]:,} | {job.work_grows}× "
            f"| {usual.cpu_seconds:.2f} → {large.cpu_seconds:.2f} | {time:.1f}× "
            f"| {usual.peak_mb:.0f} → {large.peak_mb:.0f} | {memory:.1f}× |",
            flush=True,
        )
    return 1 if missed else 0


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]), *sys.argv[2:3]))
