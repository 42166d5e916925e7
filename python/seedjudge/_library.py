"""Our solvers on the caller's own data, with no hash and no verdict."""

from collections.abc import Iterable, Sequence
from typing import Any, Literal, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray

from seedjudge import _gpu, _instances, _native
from seedjudge._errors import InputError
from seedjudge._judge import Device
from seedjudge._matrices import CSR_TYPES, assembled, matrix_of
from seedjudge._progress import Progress
from seedjudge._settings import Path, Seed, texts_of

PerKind = float | Sequence[float] | None


def partition(
    edges: Iterable[Iterable[int]] | Any,
    parts: int | None = None,
    epsilon: PerKind = None,
    *,
    nodes: int | None = None,
    node_weights: ArrayLike | None = None,
    edge_weights: ArrayLike | None = None,
    fixed: ArrayLike | None = None,
    objective: Literal["km1", "cut"] | None = None,
    shares: ArrayLike | None = None,
    ubfactor: PerKind = None,
    ispd98_ubfactor: PerKind = None,
    max_part_weight: int | Sequence[int] | None = None,
    max_part_weights: ArrayLike | Path | None = None,
    initial: ArrayLike | Path | None = None,
    effort: Literal["fast", "default", "best"] | None = None,
    strategy: Literal["auto", "flat", "multilevel"] | None = None,
    time_limit: float | None = None,
    seed: Seed | None = None,
    device: Device = "cpu",
    threads: int | None = None,
    progress: Progress = None,
) -> NDArray[np.int32]:
    """Splits a hypergraph into balanced parts that few edges cross, and returns the part of each node.

    `edges` lists the nodes of each edge, counted from 0, or is a SciPy matrix whose rows are edges. `nodes` is needed
    only if the last ones are in no edge. Weights are whole numbers, and `node_weights` may have a column for each kind
    of weight. `fixed` has each node's part, or -1 if it is free. `initial` is a partition to improve.

    Every part gets a node, and weighs at most (1 + `epsilon`) times its share, with 0.03 by default. `shares` gives the
    parts' relative sizes. In place of `epsilon`, give hMETIS's `ubfactor`, `ispd98_ubfactor`, `max_part_weight`, or
    `max_part_weights` with a limit or a row of limits for each part. The objective is km1 by default.

    The same arguments give the same partition on any number of threads, unless there is a `time_limit`. Raises
    InputError if the rules cannot be met, and SolverError if no way to meet them was found.
    """
    rules = {
        "parts": parts,
        "epsilon": epsilon,
        "objective": objective,
        "shares": shares,
        "ubfactor": ubfactor,
        "ispd98_ubfactor": ispd98_ubfactor,
        "max_part_weight": max_part_weight,
        "max_part_weights": max_part_weights,
    }
    options = {
        "keys": texts_of(rules),
        "settings": texts_of({"initial": initial, "effort": effort, "strategy": strategy}),
        "time_limit": time_limit,
        "seed": seed,
        "device": device,
        "threads": threads,
        "progress": progress,
    }
    answer = _instances.hypergraph(edges, options, True, nodes, node_weights, edge_weights, fixed)
    return answer["partition"].view(np.int32)  # type: ignore[no-any-return]


def _stays_on_gpu(device: Device | None, *matrices: object) -> bool:
    if not any(map(_gpu.lies_on_gpu, matrices)):
        return False
    if device not in (None, "auto", "gpu"):
        raise InputError(f"the matrix lies on the GPU, so device cannot be {device!r}", "conflicting_options")
    return True


def spgemm(
    a: Any, b: Any = None, *, device: Device | None = None, threads: int | None = None, progress: Progress = None
) -> Any:
    """Returns the sparse product of `a` and `b`, or the square of `a`, as a CSR matrix with sorted columns.

    The factors are matrices of SciPy, NumPy, CuPy or PyTorch, and the product is of the same library as `a` and lies in
    the same memory. The work is done there too, unless `device` sends host matrices to the GPU. The product has the
    same bits on every device, and keeps an entry whose terms cancel.
    """
    b = a if b is None else b
    options = {"device": device or "cpu", "threads": threads, "progress": progress}
    factors = [a] if a is b else [a, b]
    if type(a) in CSR_TYPES and type(b) in CSR_TYPES and (answer := _native.product_as_is(factors, options)):
        return assembled(type(a), (a.shape[0], b.shape[1]), answer)
    if _stays_on_gpu(device, a, b):
        return _gpu.product(a, b)
    return matrix_of(_instances.product(a, b, options, solves=True), np.shape(a)[0], np.shape(b)[1], like=a)


def transpose(
    matrix: Any, *, device: Device | None = None, threads: int | None = None, progress: Progress = None
) -> Any:
    """Returns the transpose in new memory: CSR with sorted columns for a sparse matrix, and row-major for a dense one.

    It takes the same matrices as `spgemm`, and the result is of the same library and lies in the same memory.
    """
    options = {"device": device or "cpu", "threads": threads, "progress": progress}
    if type(matrix) in CSR_TYPES and (answer := _native.transpose_as_is([matrix], options)):
        return assembled(type(matrix), matrix.shape[::-1], answer)
    if _stays_on_gpu(device, matrix):
        return _gpu.transposed(matrix)
    answer = _instances.transposition(matrix, options, solves=True)
    return matrix_of(answer, np.shape(matrix)[1], np.shape(matrix)[0], like=matrix)


@overload
def kronecker(
    lam: Iterable[int], mu: Iterable[int], nu: Iterable[int], /, *, threads: int | None = ..., progress: Progress = ...
) -> int: ...
@overload
def kronecker(
    triples: Iterable[Iterable[Iterable[int]]], /, *, threads: int | None = ..., progress: Progress = ...
) -> list[int]: ...
def kronecker(*given: Any, threads: int | None = None, progress: Progress = None) -> int | list[int]:
    """Returns the exact Kronecker coefficient of three partitions of one n, up to 40.

    Given one list of such triples, it returns a list, and computes each character only once.
    """
    if len(given) not in (1, 3):
        raise TypeError("kronecker takes three partitions, or one list of triples of them")
    values = _native.kronecker(given[0] if len(given) == 1 else [given], {"threads": threads, "progress": progress})
    return values if len(given) == 1 else values[0]


def release_gpu_memory() -> None:
    """Hands back the GPU memory that is kept for later calls, so that other libraries can have it."""
    _native.release_gpu_memory()
