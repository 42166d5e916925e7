"""partition, spgemm, transpose and kronecker on the host."""

from itertools import pairwise
from typing import Any

import numpy as np
import pytest
import scipy.sparse

import seedjudge

RING = [[node, (node + 1) % 24] for node in range(24)]
PATH = [list(pair) for pair in pairwise(range(6))]


def random_matrix(rows: int, cols: int, seed: int = 1) -> Any:
    return scipy.sparse.random_array((rows, cols), density=0.2, format="csr", rng=seed)


def test_a_partition_is_the_command_lines(graph: seedjudge.Instance, command: Any) -> None:
    graph.save("graph.hgr")
    command("solve hypergraph --input graph.hgr --track parts=5,epsilon=0.1 --seed 7 --device cpu -o parts.txt")
    lists = np.split(graph.pins, graph.edge_offsets[1:-1])
    for edges in (graph.matrix, graph.matrix.tocsc(), lists, (set(edge.tolist()) for edge in lists)):
        assert (seedjudge.partition(edges, 5, 0.1, seed=7, nodes=graph.nodes) == np.loadtxt("parts.txt")).all()


@pytest.mark.parametrize(
    ("rules", "sizes"),
    [
        ({"parts": 3, "epsilon": 0}, [8, 8, 8]),
        ({"shares": [3, 2, 1], "epsilon": 0}, [12, 8, 4]),
        ({"max_part_weights": np.array([20, 3, 1])}, [20, 3, 1]),
        ({"parts": 2, "max_part_weight": 12}, [12, 12]),
        ({"parts": 2, "ubfactor": 1}, [12, 12]),
        ({"parts": 4, "ispd98_ubfactor": 1, "objective": "cut"}, [6, 6, 6, 6]),
    ],
)
def test_each_balance_rule_holds(rules: dict[str, Any], sizes: list[int]) -> None:
    parts = seedjudge.partition(RING, **rules)
    assert np.bincount(parts).tolist() == sizes and (parts != np.roll(parts, 1)).sum() == len(sizes)


def test_weights_fixed_nodes_and_a_start_are_kept_to() -> None:
    fixed = [1, -1, -1, -1, -1, 0]
    assert seedjudge.partition(PATH, 2, 0, node_weights=[5, 1, 1, 1, 1, 1], fixed=fixed).tolist() == [1, 0, 0, 0, 0, 0]
    with_empty = [[], *PATH]
    assert (
        seedjudge.partition(with_empty, 2, 1, edge_weights=[0, 9, 9, 9, 1, 9], fixed=fixed).tolist()
        == [1] * 4 + [0] * 2
    )
    kinds = np.array([[1, node < 12] for node in range(24)])
    parts = seedjudge.partition(RING, 2, (0, 0), node_weights=kinds)
    assert kinds[parts == 0].sum(axis=0).tolist() == [12, 6]
    start = np.arange(24) // 12
    assert (seedjudge.partition(RING, 2, 0, initial=start) != np.roll(start, 1)).any()
    with pytest.raises(seedjudge.InputError, match="part 5"):
        seedjudge.partition(RING, 2, initial=start * 5)


@pytest.mark.parametrize(
    ("edges", "keywords", "named"),
    [
        ([[0, -1]], {}, "-1"),
        ([[0, 2**40]], {}, str(2**40)),
        ([[0, 1.5]], {}, "1.5"),
        ([[0, 7]], {"nodes": 3}, "7"),
        ([], {}, "0 nodes"),
        (PATH, {"nodes": -1}, "nodes"),
        (PATH, {"epsilon": float("nan")}, "epsilon"),
        (PATH, {"node_weights": [1, 1, np.nan, 1, 1, 1]}, r"node_weights\[2\] is nan"),
        (PATH, {"node_weights": [1, 1, 0.5, 1, 1, 1]}, "0.5"),
        (PATH, {"node_weights": [1, 1]}, "2 weights"),
        (PATH, {"node_weights": [99, 1, 1, 1, 1, 1]}, "99"),
        (PATH, {"edge_weights": [1, 1, -1, 1, 1]}, "-1"),
        (PATH, {"edge_weights": []}, "0 weights"),
        (PATH, {"fixed": [2**32] * 6}, str(2**32)),
        (PATH, {"fixed": [2] * 6}, "fixed"),
        (PATH, {"fixed": [-2] * 6}, r"fixed\[0\] is -2"),
        (PATH, {"fixed": []}, "0 items"),
        (PATH, {"initial": [0, 1]}, "^initial"),
        (PATH, {"shares": np.ones((2, 2))}, "2 dimensions"),
        (np.array([[1, 1, 0], [0, 1, 1]]), {}, "incidence"),
    ],
)
def test_a_bad_hypergraph_is_refused_with_the_cause(edges: Any, keywords: dict[str, Any], named: str) -> None:
    with pytest.raises(seedjudge.InputError, match=named):
        seedjudge.partition(edges, 2, **keywords)


@pytest.mark.parametrize("form", ["csr", "csc", "coo", "bsr", "lil", "dok", "dia"])
@pytest.mark.parametrize("dtype", ["float64", "float32", "int8", "bool"])
def test_any_sparse_matrix_is_converted(form: str, dtype: str) -> None:
    a, b = ((10 * random_matrix(*shape)).ceil().astype(dtype).asformat(form) for shape in ((8, 12), (12, 6)))
    product = seedjudge.spgemm(a, b)
    assert product.dtype == ("float32" if dtype == "float32" else "float64")
    assert (product.toarray() == a.toarray().astype(float) @ b.toarray()).all()
    assert (seedjudge.transpose(a).toarray() == a.toarray().T).all()


def test_a_result_is_an_ordinary_matrix_of_the_same_interface() -> None:
    a = random_matrix(30, 30)
    square = seedjudge.spgemm(a)
    square.check_format()
    assert type(square) is scipy.sparse.csr_array and square.has_canonical_format and (square != a @ a).nnz == 0
    square *= 2
    assert (square.T.tocsr()[3:5].toarray() == (2 * a @ a).toarray().T[3:5]).all()
    assert type(seedjudge.transpose(scipy.sparse.csr_matrix(a))) is scipy.sparse.csr_matrix
    for shape in ((0, 3), (3, 0), (3, 4)):
        assert (
            seedjudge.spgemm(scipy.sparse.csr_array(shape), scipy.sparse.csr_array(shape[::-1])).shape == shape[:1] * 2
        )


def test_unsorted_and_repeated_entries_are_put_right_in_a_copy() -> None:
    indices = np.array([2, 0, 2, 1], np.int64)
    matrix = scipy.sparse.csr_array(([1.0, 2.0, 3.0, 4.0], indices, np.array([0, 3, 4], np.int64)), shape=(2, 3))
    assert seedjudge.transpose(matrix).toarray().tolist() == [[2, 0], [0, 4], [4, 0]]
    assert matrix.indices.tolist() == [2, 0, 2, 1]


def test_a_dense_matrix_of_any_order_is_transposed() -> None:
    dense = np.arange(12.0).reshape(3, 4)
    unaligned = np.frombuffer(b"x" + dense.tobytes(), offset=1).reshape(3, 4)
    for given in (dense, np.asfortranarray(dense), dense[::-1, ::2], dense.astype(">f4"), dense.tolist(), unaligned):
        result = seedjudge.transpose(given)
        assert result.flags.c_contiguous and (result == np.transpose(given)).all()


@pytest.mark.parametrize(
    ("matrix", "named"),
    [
        (np.array([[1, np.nan]]), "not finite"),
        (scipy.sparse.csr_array([[np.inf]]), "not finite"),
        (scipy.sparse.csr_array([[1j]]), "complex"),
        (np.array([[2**60 + 1]]), "2\\^53"),
        (np.ones(3), "1 dimensions"),
        (np.ma.masked_equal([[1.0, 2.0]], 2), "masked"),
        ([[1], [1, 2]], "not an array"),
        ("matrix.mtx", "real numbers"),
    ],
)
def test_a_bad_matrix_is_refused_with_the_cause(matrix: Any, named: str) -> None:
    for function in (seedjudge.transpose, seedjudge.spgemm):
        with pytest.raises(seedjudge.InputError, match=named):
            function(matrix)


def test_factors_must_fit_and_not_overflow() -> None:
    with pytest.raises(seedjudge.InputError, match="3 x 4"):
        seedjudge.spgemm(random_matrix(3, 4))
    with pytest.raises(seedjudge.InputError, match="overflows"):
        seedjudge.spgemm(scipy.sparse.csr_array([[1e200]]))


@pytest.mark.parametrize("form", ["csr", "csc", "coo", "bsr"])
def test_no_damage_to_a_matrix_crashes(form: str) -> None:
    random = np.random.default_rng(1)
    for trial in range(200):
        matrix = random_matrix(12, 12, trial).asformat(form)
        name = random.choice(["row", "col"] if form == "coo" else ["indices", "indptr"])
        array = getattr(matrix, name).astype(random.choice(["int32", "int64"]))
        if trial % 4 == 0:
            array = array[:-1]
        else:
            array[random.integers(len(array))] = random.choice([-1, 1000, np.iinfo(array.dtype).max])
        if form == "coo":
            matrix.coords = (array, matrix.col) if name == "row" else (matrix.row, array)
        else:
            setattr(matrix, name, array)
        for function in (seedjudge.transpose, seedjudge.spgemm, lambda edges: seedjudge.partition(edges, 2)):
            with pytest.raises(seedjudge.InputError):
                function(matrix)


def test_kronecker_coefficients() -> None:
    assert seedjudge.kronecker([3, 1], [2, 2], [2, 1, 1]) == 1
    staircase = np.array([3, 2, 1, 0])
    assert seedjudge.kronecker([(staircase,) * 3, ([2], [2], [1, 1])]) == [5, 0]
    assert seedjudge.kronecker([]) == []
    bad: Any
    for bad in ([1, 3], [5, -1], [41], [2.5, 1.5], [3], []):
        with pytest.raises(seedjudge.InputError):
            seedjudge.kronecker(bad, [2, 2], [4])
