"""run, show, compare and audit."""

import gc
import multiprocessing
import pickle
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas
import pytest

import seedjudge

run: Any = partial(seedjudge.run, "hypergraph", "n_h_edges=1000", seed="demo", nonces=range(6), device="cpu")


def in_turn(instance: Any, call: seedjudge.Call) -> Any:
    return np.arange(instance.nodes) % instance.parts


def test_a_folder_is_the_command_lines_and_each_resumes_the_others(command: Any) -> None:
    line = "run hypergraph --track n_h_edges=1000 --seed demo --nonces 0..5 --set effort=fast --device cpu --out"
    expected = command(f"{line} theirs")
    assert run(effort="fast", out="ours", shard=(0, 2)).score is None
    assert command(f"{line} ours")["ran"] == 3
    ours = run(effort="fast", out="ours")
    assert (ours.root, ours.score) == (expected["root"], expected["score"])
    assert seedjudge.audit("theirs", root=expected["root"], replay=True, device="cpu").replayed == 6


def test_results_are_rows_for_pandas_and_a_page_for_a_notebook() -> None:
    done = run(solver="greedy", nonces=[7, 2**63, 3, 4])
    frame = pandas.DataFrame(done)
    assert frame.equals(done.to_pandas()) and frame.nonce.tolist() == [3, 4, 7, 2**63]
    assert frame.valid.all() and (frame.km1 > 0).all() and (frame.seconds > 0).all()
    assert done.score == pytest.approx(frame.quality.mean())
    page = done._repr_html_()
    assert "<table" in page and "<svg" in page and ":root" not in page and "body {" not in page

    instance = seedjudge.generate("hypergraph", "n_h_edges=1000", "demo", nonce=7)
    assert seedjudge.verify(instance, done.solution(7)).row["solution_hash"] == done[2]["solution_hash"]


def test_a_functions_run_is_audited_and_compared(command: Any) -> None:
    mine, greedy = run(solver=in_turn), run(solver="greedy")
    assert mine.valid and mine.machine["sandboxed"] is False and command(f"audit {mine.path}")["valid"]
    assert seedjudge.audit(mine, replay=True, solver=in_turn).replayed == 6
    with pytest.raises(seedjudge.InputError, match=r"in_turn.*solver="):
        seedjudge.audit(mine, replay=True)
    assert not seedjudge.audit(mine, replay=True, solver=lambda *given: in_turn(*given)[::-1])
    comparison = seedjudge.compare(mine, greedy)
    assert comparison.winner == "greedy" and len(comparison.to_pandas()) == 12 and "<svg" in comparison._repr_html_()


def test_a_failing_function_costs_its_nonces_and_stays_text_on_the_page() -> None:
    def fails_at_times(instance: Any, call: seedjudge.Call) -> Any:
        if call.seed % 2:
            raise ValueError("<script>odd")
        return in_turn(instance, call)

    with pytest.warns(UserWarning, match="raised ValueError") as told:
        done = run(solver=fails_at_times, jobs=2)
    assert told[0].filename == __file__
    assert {row["outcome"] for row in done} == {"answered", "crashed"} and done.score < run(solver=in_turn).score
    assert "<script>" not in done._repr_html_() and "&lt;script&gt;" in done._repr_html_()


def test_a_functions_folder_resumes_only_on_the_users_word() -> None:
    first = run(solver=in_turn, out="mine")
    for keywords in ({"out": "mine"}, {"reuse": "mine"}):
        with pytest.raises(seedjudge.InputError, match="resume=True"):
            run(solver=in_turn, **keywords)
    assert run(solver=in_turn, out="mine", resume=True).root == first.root


def test_an_audit_finds_a_changed_record() -> None:
    done = run(solver="greedy", out="mine")
    journal = next(file for file in Path("mine").rglob("*.jsonl") if str(done[0]["quality"]) in file.read_text())
    journal.write_text(journal.read_text().replace(str(done[0]["quality"]), str(done[0]["quality"] + 1)))
    outcome = seedjudge.audit("mine")
    assert not outcome and outcome.reason


def test_a_temporary_folder_goes_with_its_run_and_with_its_pickle() -> None:
    done = run(solver="greedy")
    path, pickled = done.path, pickle.dumps(done)
    del done
    gc.collect()
    assert not path.exists() and seedjudge.audit(pickle.loads(pickled)).verified == 6


def test_a_challenge_folder_works_with_bytes_and_runs_only_where_it_is_named(command: Any) -> None:
    def in_order(instance: Any, call: seedjudge.Call) -> str:
        return " ".join(map(str, range(instance.instance.tobytes().count(b"\n"))))

    command("new challenge tour --language python")
    expected = command("solve ./tour --track cities=9 --seed s")
    instance = seedjudge.generate(Path("tour"), cities=9, seed="s")
    result = seedjudge.solve(instance)
    assert (result.quality, result.solution_hash) == (expected["quality"], expected["solution_hash"])
    assert isinstance(result.quality, float) and seedjudge.verify(instance, result.solution).quality == result.quality
    assert "not a city" in str(seedjudge.verify(instance, b"0 1 99").reason)

    done = seedjudge.run("./tour", {"cities": 9}, "s", nonces=range(2), solver=in_order, out="mine")
    assert done.valid and done.solution(1) == b"0 1 2 3 4 5 6 7 8"
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as stranger:
        with pytest.raises(seedjudge.InputError, match="needs the challenge folder"):
            stranger.submit(seedjudge.audit, "mine").result()
        assert stranger.submit(seedjudge.audit, "mine", challenge=Path("tour")).result().verified == 2
