"""Importing, threads, forks and Ctrl-C."""

import multiprocessing
import os
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any

import pytest

import seedjudge


def test_importing_loads_no_driver_and_no_large_library_and_starts_no_thread() -> None:
    script = """
import os, sys, numpy
threads = os.listdir("/proc/self/task")
import seedjudge
assert threads == os.listdir("/proc/self/task") and "libcuda" not in open("/proc/self/maps").read()
assert not {"scipy", "pandas", "tqdm", "torch", "cupy"} & sys.modules.keys()
"""
    subprocess.run([sys.executable, "-c", script], check=True)


@pytest.mark.parametrize("track", ["n=5", "n=36"])
def test_python_exits_cleanly_while_a_daemon_thread_is_in_a_call(track: str) -> None:
    script = f"""
import threading, time, seedjudge
def work():
    while True:
        seedjudge.solve(seedjudge.generate("kronecker", "{track}"), device="cpu")
threading.Thread(target=work, daemon=True).start()
time.sleep(0.3)
"""
    ended = subprocess.run([sys.executable, "-c", script], capture_output=True, check=False)
    assert (ended.returncode, ended.stderr) == (0, b"")


@pytest.mark.skipif(sys.prefix == sys.base_prefix, reason="Python is in no virtual environment")
def test_a_folder_gets_the_modules_environment_though_it_is_not_activated() -> None:
    Path("mine").mkdir()
    Path("mine/solver.ini").write_text("challenge = transpose\nfunction = solver.py:solve\n")
    source = "solve = lambda instance, call: {'values': instance.values}"
    Path("mine/solver.py").write_text(f"import sys\nassert sys.prefix == {sys.prefix!r}\n{source}\n")
    script = "import seedjudge; assert seedjudge.solve(seedjudge.load('transpose', [[1.0, 2.0]]), './mine')"
    subprocess.run([sys.executable, "-c", script], env={**os.environ, "PATH": os.defpath}, check=True)


def test_a_message_that_names_an_option_names_its_keyword() -> None:
    with pytest.raises(seedjudge.InputError, match="--seed is seed="):
        seedjudge.generate("hypergraph", "n_h_edges=1000")


def test_everything_public_has_a_docstring() -> None:
    assert [name for name in seedjudge.__all__ if not getattr(seedjudge, name).__doc__] == []


def solve_fast(instance: seedjudge.Instance) -> seedjudge.Result:
    return seedjudge.solve(instance, effort="fast", device="cpu", threads=2)


def run_greedy(seed: int) -> seedjudge.Run:
    return seedjudge.run("hypergraph", "n_h_edges=1000", seed, nonces=range(2), solver="greedy", device="cpu")


@pytest.mark.filterwarnings("ignore:.*fork.*")  # Python warns of it, and so does JAX once the GPU's tests have run.
@pytest.mark.parametrize("kind", ["threads", "fork", "spawn"])
def test_workers_give_the_same_results(kind: str, graph: seedjudge.Instance) -> None:
    expected = solve_fast(graph)
    pool = ThreadPoolExecutor(4) if kind == "threads" else ProcessPoolExecutor(2, multiprocessing.get_context(kind))
    with pool:
        results = list(pool.map(solve_fast, [graph] * 4, timeout=120))
        runs = list(pool.map(run_greedy, range(2), timeout=120))
    for result in results:
        assert result.solution_hash == expected.solution_hash and (result.solution == expected.solution).all()
    assert runs[1].root == run_greedy(1).root and seedjudge.audit(runs[0], device="cpu")


def press_ctrl_c_after(seconds: float) -> None:
    # A shell's background job starts with the signal ignored, and Python then installs no handler.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    threading.Timer(seconds, os.kill, (os.getpid(), signal.SIGINT)).start()


def sleeps(instance: Any, call: seedjudge.Call) -> None:
    time.sleep(600)


def spins(instance: Any) -> None:
    while True:
        pass


def endless_calls() -> dict[str, Callable[..., Any]]:
    batch = partial(seedjudge.run, "hypergraph", "n_h_edges=10000", "s", nonces=range(10**5), device="cpu")
    table = seedjudge.generate("kronecker", "n=36", device="cpu")
    return {
        "generate": partial(seedjudge.generate, "hypergraph", "n_h_edges=1000000", "s", device="cpu"),
        "solve": partial(seedjudge.solve, table, device="cpu"),
        "run": partial(batch, effort="best"),
        "command": partial(batch, command="sleep 600 # {instance} {solution}"),
        "function": partial(batch, solver=sleeps),
        "functions": partial(batch, solver=spins, jobs=2),
        "nested": partial(batch, solver=lambda _: seedjudge.solve(table, device="cpu"), jobs=2),
        "audit": lambda: seedjudge.audit(run_greedy(0), replay=True, command="sleep 600 # {instance} {solution}"),
    }


@pytest.mark.parametrize("name", ["generate", "solve", "run", "command", "function", "functions", "nested", "audit"])
def test_ctrl_c_ends_a_long_call_during_which_other_threads_run(name: str, graph: seedjudge.Instance) -> None:
    call = endless_calls()[name]
    # The timer's thread needs the GIL to send the signal.
    press_ctrl_c_after(0.5)
    with pytest.raises(KeyboardInterrupt):
        call()
    assert seedjudge.solve(graph, "greedy")


def test_progress_is_shown_and_its_exception_ends_the_call(capfd: pytest.CaptureFixture[str]) -> None:
    def gives_up(activity: str, fraction: float) -> None:
        raise TimeoutError(activity, fraction)

    with pytest.raises(TimeoutError) as stop:
        endless_calls()["run"](progress=gives_up)
    assert stop.value.args[0] and 0 <= stop.value.args[1] < 1

    press_ctrl_c_after(2)
    with pytest.raises(KeyboardInterrupt):
        endless_calls()["run"](progress=True)
    assert "%|" in capfd.readouterr().err
