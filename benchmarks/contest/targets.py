"""Measures the contest server against its targets, on loopback and two cores, and exits with 1 if it misses one.

Usage: targets.py [reads] [verification] [kills] [--seconds N] [--nonces N] [--kills N]

It runs build/seedjudge, or the program that SEEDJUDGE names. Reads need wrk.
"""

import argparse
import os
import random
import re
import resource
import socket
import sqlite3
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "tests/contest"))
from harness import RULES, Contest  # noqa: E402
from kills import upload_through_kills  # noqa: E402

BOARDS = """
requests_per_second = 1000000000
attempts_per_day = 100000
nonces = 1..1000
[main]
challenge = hypergraph
track = n_h_edges=10000
[product]
challenge = spgemm
track = family=uniform,n=5000
[files]
challenge = hypergraph
track = n_h_edges=128
seed = 1
"""


def judged(target: str, found: str, met: bool) -> bool:
    print(f"{'met   ' if met else 'MISSED'}  {target}: {found}", flush=True)
    return met


def invent_results(contest: Contest, entrants: int = 250, attempts_each: int = 25, nonces: int = 16) -> int:
    """Writes finished attempts straight into the database, since solving that many would take hours."""
    draw = random.Random(1)
    with closing(sqlite3.connect(contest.data / "contest.db")) as database, database:
        (record,) = database.execute("SELECT record FROM verdicts").fetchone()
        names = [(f"entrant {number}",) for number in range(entrants)]
        ids = [database.execute("INSERT INTO entrants (name) VALUES (?)", name).lastrowid for name in names]
        for number in range(entrants * attempts_each):
            moment = int(1e6 * (time.time() - 60 * (entrants * attempts_each - number)))
            attempt = database.execute(
                "INSERT INTO attempts (entrant, request_key, board, solver, seed, first_nonce, nonces, counted, status,"
                " registered, finished, revision) VALUES (?, ?, 'main', ?, ?, 0, ?, ?, 'accepted', ?, ?, ?)",
                (
                    ids[number % entrants],
                    number,
                    f"v{number // 2000}",
                    "0" * 64,
                    nonces,
                    nonces,
                    moment,
                    moment,
                    number,
                ),
            ).lastrowid
            keys = [(attempt, nonce) for nonce in range(nonces)]
            qualities = [(*key, round(draw.gauss(250_000 + number, 9000))) for key in keys]
            database.executemany("INSERT INTO results VALUES (?, ?, 'valid', NULL, ?, NULL)", qualities)
            database.executemany("INSERT INTO verdicts VALUES (?, ?, ?)", [(*key, record) for key in keys])
        return int(database.execute("SELECT count(*) FROM results").fetchone()[0])


def verify_again(contest: Contest) -> int:
    with closing(sqlite3.connect(contest.data / "contest.db", timeout=60)) as database, database:
        database.execute("UPDATE results SET state = 'unverifiable' WHERE upload NOTNULL AND state = 'valid'")
    return int(contest.run("contest", "requeue", "--data", contest.data)["solutions"])


def peak_megabytes(contest: Contest) -> float:
    status = Path(f"/proc/{contest.process.pid}/status").read_text()
    return int(re.findall(r"VmHWM:\s*(\d+)", status)[0]) * 1024 / 1e6


def processor_seconds(contest: Contest) -> float:
    """Of the server, without its verifiers."""
    fields = Path(f"/proc/{contest.process.pid}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def read_with_wrk(
    contest: Contest, path: str, seconds: int, meanwhile: Callable[[], None]
) -> tuple[float, float, bool]:
    """The reads a second, their p99 in milliseconds, and whether any failed."""
    command = ["wrk", "--threads", "1", "--connections", "32", "--duration", str(seconds), "--latency"]
    with subprocess.Popen([*command, contest.url + path], stdout=subprocess.PIPE, text=True) as wrk:
        while wrk.poll() is None:
            meanwhile()
            time.sleep(0.5)
        report = wrk.communicate()[0]
    rate = float(re.findall(r"Requests/sec:\s*([\d.]+)", report)[0])
    number, unit = re.findall(r"99%\s*([\d.]+)(us|ms|s)", report)[0]
    p99 = float(number) * {"us": 1e-3, "ms": 1, "s": 1e3}[unit]
    return rate, p99, "Non-2xx" in report or "Socket errors" in report


def read_under_load(contest: Contest, path: str, seconds: int) -> bool:
    verify_again(contest)
    verified = contest.get("health")["queued"]
    before = processor_seconds(contest)

    def keep_verifying() -> None:
        nonlocal verified
        if contest.get("health")["queued"] < 40:
            verified += verify_again(contest)

    rate, p99, faults = read_with_wrk(contest, path, seconds, keep_verifying)
    verified -= contest.get("health")["queued"]
    size = len(contest.request("GET", path).body) / 1e3
    cost = 1e6 * (processor_seconds(contest) - before) / (rate * seconds)
    found = (
        f"{rate:,.0f} a second of {size:.0f} kB at {cost:.0f} CPU µs, p99 {p99:.1f} ms, {verified} verified meanwhile"
    )
    met = rate >= 2000 and p99 < 50 and verified > 0 and not faults
    return judged(f"2,000 reads a second of {path}, p99 under 50 ms", found + ", WITH ERRORS" * faults, met)


def measure_reads(options: argparse.Namespace) -> bool:
    with Contest(BOARDS) as contest:
        tokens = [contest.token(f"real {number}") for number in range(4)]
        for token in tokens * 5:
            contest.run(
                "submit", "main", "--solver", "greedy", "--nonces", 4, "--no-rehearsal", "--no-wait", token=token
            )
        contest.drain()
        contest.stop()
        print(f"        {invent_results(contest):,} stored results")
        contest.start()
        paths = ("/api/v1/boards/main/leaderboard", "/boards/main")
        met = [read_under_load(contest, path, options.seconds) for path in paths]

        with ExitStack() as idle, ThreadPoolExecutor(20) as pool:
            for _ in range(900):
                idle.enter_context(socket.create_connection(("127.0.0.1", contest.port))).sendall(b"GET /")
            file = bytes(32 << 20)
            assert set(pool.map(lambda token: contest.send(token, file, "files").status, tokens * 5)) == {200}
        found = f"{peak_megabytes(contest):.0f} MB at most, after those, 900 slow clients and 20 uploads of 32 MiB"
        return judged("the server under 500 MB", found, peak_megabytes(contest) < 500) and all(met)


def seconds_so_far() -> tuple[float, float]:
    """By the wall clock, and of the processes that have ended."""
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.perf_counter(), usage.ru_utime + usage.ru_stime


def compare_with_audit(board: str, solver: str, nonces: int) -> bool:
    """Both are timed from the start of their process."""
    with Contest(BOARDS) as contest:
        words = ("submit", board, "--solver", solver, "--nonces", nonces, "--receipt", "run.tar")
        contest.run(*words, token=contest.token("ada"))
        contest.stop()
        rounds = []
        for _ in range(3):
            assert verify_again(contest) == nonces
            start = seconds_so_far()
            contest.start()
            contest.drain()
            contest.stop()
            middle = seconds_so_far()
            assert contest.run("audit", "run.tar")["verified"] == nonces
            end = seconds_so_far()
            rounds.append([middle[0] - start[0], end[0] - middle[0], middle[1] - start[1], end[1] - middle[1]])
    server, audit, server_cpu, audit_cpu = map(statistics.median, zip(*rounds, strict=True))
    found = (
        f"{nonces / server:.1f} against {nonces / audit:.1f} solutions a second ({audit / server:.0%});"
        f" {server_cpu:.1f} against {audit_cpu:.1f} CPU seconds"
    )
    return judged(f"verification on board {board} within 20% of audit", found, audit / server >= 0.8)


def measure_verification(options: argparse.Namespace) -> bool:
    met = [compare_with_audit(*pair, options.nonces) for pair in [("main", "greedy"), ("product", "cpu")]]
    return all(met)


def measure_kills(options: argparse.Namespace) -> bool:
    with Contest(RULES.replace("nonces = ", "time_per_nonce = 1h\nnonces = ")) as contest:
        tally = upload_through_kills(contest, clients=20, kills=options.kills)
    found = (
        f"{tally.lost} lost and {tally.doubled} counted twice of {tally.acknowledged:,} acknowledged,"
        f" with {tally.interrupted:,} requests cut off"
    )
    return judged(f"{options.kills} kills under 20 clients", found, tally.lost == tally.doubled == 0)


def main() -> int:
    measures = {"reads": measure_reads, "verification": measure_verification, "kills": measure_kills}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=list(measures))
    parser.add_argument("--seconds", type=int, default=10, help="of reading each page")
    parser.add_argument("--nonces", type=int, default=100, help="to verify")
    parser.add_argument("--kills", type=int, default=100)
    options = parser.parse_args()
    if unknown := set(options.parts) - set(measures):
        parser.error(f"there is no part {unknown.pop()}")
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:2])
    met = [measures[part](options) for part in options.parts]
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
