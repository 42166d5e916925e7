"""generate, load, solve and verify."""

import gc
import pickle
import time
from pathlib import Path
from typing import Any
from unittest.mock import Mock

import numpy as np
import pytest
import scipy.sparse

import seedjudge

JOBS = [
    ("hypergraph", "n_h_edges=1000"),
    ("spgemm", "family=uniform,n=200"),
    ("transpose", "family=rmat,scale=6"),
    ("transpose", "family=dense,rows=30"),
    ("kronecker", "n=8"),
    ("kronecker", "n=8,m=4"),
    ("census", "size=tiny,count=200"),
]


@pytest.mark.parametrize(("challenge", "track"), JOBS)
def test_hashes_are_those_of_the_command_line(challenge: str, track: str, command: Any) -> None:
    expected = command(f"solve {challenge} --track {track} --seed s --nonce 3 --device cpu -o theirs.txt")
    instance = seedjudge.generate(challenge, track, "s", nonce=3)
    result = seedjudge.solve(instance, device="cpu")
    result.save("ours.txt")

    assert result.valid and result.seconds > 0
    assert (instance.instance_hash, result.solution_hash) == (expected["instance_hash"], expected["solution_hash"])
    assert (result.quality, result.metrics) == (expected.get("quality"), expected["metrics"])
    assert Path("ours.txt").read_bytes() == Path("theirs.txt").read_bytes()
    for solution in (result.solution, "theirs.txt", Path("theirs.txt").read_bytes()):
        verdict = seedjudge.verify(instance, solution)
        assert verdict.valid and verdict.solution_hash == result.solution_hash


def test_arrays_and_a_file_give_the_same_instance(graph: seedjudge.Instance) -> None:
    graph.save("graph.hgr")
    from_file = seedjudge.load("hypergraph", "graph.hgr", "parts=4")
    assert seedjudge.load("hypergraph", graph.matrix, parts=4).instance_hash == from_file.instance_hash
    with pytest.raises(seedjudge.InputError) as refusal:
        seedjudge.solve(from_file, "greedy").save("graph.hgr")
    assert refusal.value.code == "output_would_overwrite"


def test_arrays_are_shared_both_ways_and_outlive_their_owners() -> None:
    matrix = scipy.sparse.random_array((50, 40), density=0.1, format="csr", rng=1)
    instance = seedjudge.load("transpose", matrix)
    assert np.shares_memory(instance.matrix.data, matrix.data) and np.shares_memory(instance.columns, matrix.indices)

    pins = seedjudge.generate("hypergraph", n_h_edges=1000, seed=1).pins
    solution, expected = seedjudge.solve(instance).solution, (pins.copy(), matrix.T.toarray())
    del instance, matrix
    gc.collect()
    seedjudge.generate("hypergraph", n_h_edges=1000, seed=2)
    assert (pins == expected[0]).all() and (solution.toarray() == expected[1]).all()
    assert not pins.flags.writeable and not pins.flags.owndata


def test_a_matrix_that_is_spoilt_after_loading_is_refused() -> None:
    matrix = scipy.sparse.eye_array(5, format="csr")
    instance = seedjudge.load("spgemm", (matrix, matrix.copy()))
    matrix.indices[2] = 10**9
    with pytest.raises(seedjudge.InputError, match="1000000000"):
        seedjudge.solve(instance)


def test_a_wrong_partition_is_a_verdict(graph: seedjudge.Instance) -> None:
    right = seedjudge.solve(graph, "greedy").solution
    for same in (right.tolist(), right.astype(np.int8), right.astype(">u2"), np.repeat(right, 2)[::2]):
        assert seedjudge.verify(graph, same)
    wrong: list[Any] = [
        right * 0,
        right + 1,
        right - 1,
        right[1:],
        right * np.nan,
        right[None],
        [],
        {},
        b"junk",
        right + 2**31 / 2,
        right * 1j,
        None,
        [[0], [0, 1]],
    ]
    for solution in wrong:
        verdict = seedjudge.verify(graph, solution)
        assert not verdict and verdict.quality is None and verdict.reason and verdict.code
        assert "REJECTED" in verdict._repr_html_()
    assert seedjudge.verify(graph, pytest.importorskip("pandas").Series(right))


def test_a_matrix_may_be_answered_in_the_other_layout() -> None:
    dense = np.array([[1.0, 0, 2], [0, 3, 0]])
    sparse = scipy.sparse.csr_array(dense)
    for given, answer in ((sparse, dense.T), (dense, sparse.T)):
        instance = seedjudge.load("transpose", given)
        assert seedjudge.verify(instance, answer) and not seedjudge.verify(instance, 2 * answer)


def test_an_instance_copies_lists_and_follows_shared_arrays(monkeypatch: pytest.MonkeyPatch) -> None:
    edges = [[0, 1], [1, 2], [2, 3]]
    listed = seedjudge.load("hypergraph", edges, parts=2)
    edges[0].append(4)
    edges.append([5, 6])
    assert listed.nodes == seedjudge.solve(listed).solution.size == 4

    matrix = np.ones((2, 3))
    shared = seedjudge.load("transpose", matrix)
    before = shared.instance_hash
    matrix[0, 0] = 7
    assert before != shared.instance_hash == seedjudge.solve(shared).instance_hash

    listed.save("listed.hgr")
    pickled = pickle.dumps(seedjudge.load("hypergraph", "listed.hgr", parts=2))
    monkeypatch.chdir("..")
    assert pickle.loads(pickled).instance_hash == listed.instance_hash


def test_scipys_product_is_accepted_and_any_damage_to_it_is_a_verdict() -> None:
    instance = seedjudge.generate("spgemm", "family=uniform,n=200", "s")
    product = instance.a @ instance.b
    assert not product.has_sorted_indices
    assert seedjudge.verify(instance, product) and seedjudge.verify(instance, product.tocoo())
    assert not seedjudge.verify(instance, product[:, :-1])
    random = np.random.default_rng(1)
    for trial in range(200):
        damaged = product.sorted_indices() if trial % 2 else product.copy()
        array = (damaged.data, damaged.indices, damaged.indptr)[trial % 3]
        array[random.integers(len(array))] = random.choice([-1, 2**31 - 1, 10**6] if trial % 3 else [np.nan, -1e9])
        assert not seedjudge.verify(instance, damaged)


@pytest.mark.parametrize(
    ("keywords", "code", "named"),
    [
        ({"efort": "fast"}, "unknown_setting", "effort"),
        ({"effort": "quick"}, "unknown_choice", "quick"),
        ({"solver": "nobody"}, "unknown_solver", "nobody"),
        ({"threads": 0}, "bad_value", "threads"),
        ({"threads": 1.5}, "bad_value", "threads"),
        ({"time_limit": float("nan")}, "bad_value", "time_limit"),
        ({"memory_limit": "lots"}, "bad_value", "memory_limit"),
        ({"device": "tpu"}, "unknown_choice", "tpu"),
        ({"effort": "fast", "settings": {"effort": "best"}}, "duplicate", "effort"),
    ],
)
def test_a_bad_keyword_is_named(graph: seedjudge.Instance, keywords: dict[str, Any], code: str, named: str) -> None:
    with pytest.raises(seedjudge.InputError, match=named) as refusal:
        seedjudge.solve(graph, **keywords)
    assert refusal.value.code == code


def test_an_error_in_a_file_has_its_place_even_after_pickling() -> None:
    Path("bad.hgr").write_bytes(b"1 2\n1 \xff\n")
    with pytest.raises(seedjudge.InputError) as refusal:
        seedjudge.load("hypergraph", Path("bad.hgr"), parts=2)
    copy = pickle.loads(pickle.dumps(refusal.value))
    assert (type(copy), copy.file, copy.line, copy.code) == (seedjudge.InputError, "bad.hgr", 2, refusal.value.code)


def test_a_function_gets_what_it_would_in_a_folder(graph: seedjudge.Instance) -> None:
    source = """
import numpy, zlib
def solve(instance, call):
    seen = [(name, value if type(value) is int else (value.dtype.name, value.tobytes()))
            for name, value in sorted(vars(instance).items())]
    seen.append((call.seed, call.settings, call.threads, call.time_limit, call.stream))
    parts = call.allocate("partition", "int32", instance.nodes)
    parts[:] = numpy.random.default_rng(zlib.crc32(repr(seen).encode())).permutation(instance.nodes) % instance.parts
    return {"partition": parts}
"""
    Path("mine").mkdir()
    Path("mine/solver.py").write_text(source)
    Path("mine/solver.ini").write_text("challenge = hypergraph\nfunction = solver.py:solve\n[settings]\nheat = 1\n")
    names: dict[str, Any] = {}
    exec(source, names)

    plain, folder = (
        seedjudge.solve(graph, solver, heat=0.5, time_limit=60) for solver in (names["solve"], Path("mine"))
    )
    assert plain.valid and plain.solution_hash == folder.solution_hash
    assert (plain.sandboxed, folder.sandboxed) == (False, True)


def test_what_a_function_does_wrong_is_an_outcome(graph: seedjudge.Instance) -> None:
    def writes(instance: Any, call: seedjudge.Call) -> None:
        instance.pins[0] = 1

    crashed = seedjudge.solve(graph, writes)
    assert (crashed.outcome, crashed.solution) == ("crashed", None) and "instance.pins[0] = 1" in crashed.stderr_tail
    assert seedjudge.solve(graph, lambda instance, call: None).outcome == "no_answer"
    for nonsense in ("text", [1], {"parts": [1]}, object()):
        assert seedjudge.solve(graph, Mock(return_value=nonsense)).outcome == "garbled_answer"


def test_only_what_a_function_saved_in_time_counts(graph: seedjudge.Instance) -> None:
    def saves_for_ever(instance: Any, call: seedjudge.Call) -> None:
        parts = np.arange(instance.nodes) % instance.parts
        while True:
            call.save(parts)

    def is_late(instance: Any, call: seedjudge.Call) -> Any:
        return np.arange(instance.nodes) % instance.parts

    def fails_late(instance: Any, call: seedjudge.Call) -> None:
        call.save(is_late(instance, call))
        time.sleep(0.3)
        raise RuntimeError

    for function in (saves_for_ever, fails_late):
        saved = seedjudge.solve(graph, function, time_limit=0.3)
        assert saved.valid and saved.time_limited and saved.outcome == "timed_out"
    assert seedjudge.solve(graph, is_late, time_limit=1e-9).code == "timed_out"


def test_solvers_in_other_processes_use_the_packages_program(graph: seedjudge.Instance, command: Any) -> None:
    here = seedjudge.solve(graph, "greedy")
    assert seedjudge.solve(graph, "greedy", memory_limit="1G").solution_hash == here.solution_hash
    command("new solver hypergraph mine --kind library --language c")
    assert seedjudge.solve(graph, "./mine").valid
    here.save("answer.txt")
    copied = seedjudge.solve(graph, command=f"cp {Path.cwd()}/answer.txt {{solution}}", share=["answer.txt"])
    assert copied.sandboxed and copied.solution_hash == here.solution_hash


def test_a_function_may_take_the_instance_alone_and_use_our_solvers() -> None:
    instance = seedjudge.generate("spgemm", "family=uniform,n=200", "s")
    for function in (lambda given: given.a @ given.b, lambda given: seedjudge.solve(given, "reference").solution):
        assert seedjudge.solve(instance, function).valid
    assert seedjudge.solve(instance, lambda given, scale=1: scale * (given.a @ given.b)).valid
    with pytest.raises(seedjudge.InputError, match="time_limt"):
        seedjudge.solve(instance, lambda given: None, time_limt=1)


def test_arrays_that_change_after_a_verdict_are_neither_saved_nor_drawn() -> None:
    matrix = scipy.sparse.eye_array(5, format="csr")
    answer = matrix.copy()
    transposed = seedjudge.verify(seedjudge.load("transpose", matrix.copy()), answer)
    partitioned = seedjudge.solve(seedjudge.load("hypergraph", matrix, parts=2))
    answer.indptr[2] = matrix.indices[2] = matrix.indptr[2] = 10**9
    with pytest.raises(seedjudge.InputError, match="changed"):
        transposed.save("answer.mtx")
    assert "VALID" in partitioned.to_html() and "<table" not in partitioned.to_html()


def test_a_solution_that_cannot_be_read_here_gets_no_verdict() -> None:
    instance = seedjudge.load("transpose", scipy.sparse.csr_array(np.eye(2)))
    sparse = scipy.sparse.csr_array(np.eye(2))
    sparse.data = np.ma.masked_array(sparse.data.astype(np.float16), [True, False])
    for solution in (sparse, np.ma.masked_equal(np.eye(2), 1)):
        with pytest.raises(seedjudge.InputError, match="masked"):
            seedjudge.verify(instance, solution)
