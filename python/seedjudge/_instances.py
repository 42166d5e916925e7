"""What the built-in challenges' instances and solutions look like in Python. Any other challenge has plain arrays."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from seedjudge import _native
from seedjudge._arrays import integers, is_torch, numbers, shareable
from seedjudge._errors import InputError
from seedjudge._matrices import Flat, canonical, flat_of, is_scipy, matrix_of, require_sound, scipy_of


class WrongShape(Exception):
    """A solution is not even of the right form. That makes a verdict."""


def _vector(value: object, dtype: type[np.integer[Any]], name: str) -> Any:
    if value is None:
        return None
    if (array := integers(value, dtype, name)).ndim != 1:
        raise InputError(f"{name} has {array.ndim} dimensions; it must have 1", "dimension_mismatch")
    return array


def _flattened(edges: Any) -> tuple[int, Any, Any]:
    """The number of nodes, the offsets and the pins of lists of nodes."""
    if isinstance(edges, np.ndarray) and edges.dtype.kind in "bf":
        edges = integers(edges, np.int64, "edges")
    try:
        nodes, offsets, pins = _native.flatten(edges)
    except TypeError as error:
        form = "lists of nodes, or the rows of a SciPy matrix"
        raise TypeError(f"the edges must be {form}, and this {type(edges).__name__} is neither") from error
    if nodes <= 2 and len(sizes := np.unique(np.diff(offsets))) == 1 and sizes[0] > 2:
        cause = "the edges hold only 0 and 1, like a dense incidence matrix"
        raise InputError(f"{cause}; pass such a matrix through scipy.sparse.csr_array", "bad_value")
    return nodes, offsets, pins


def hypergraph(
    edges: Any,
    options: dict[str, Any],
    solves: bool,
    nodes: int | None = None,
    node_weights: object = None,
    edge_weights: object = None,
    fixed: object = None,
) -> Any:
    """Returns the native instance or, if it `solves`, the answer's arrays. So do the next two functions."""
    kinds = []
    if node_weights is not None:
        table = integers(node_weights, np.int64, "node_weights")
        if table.ndim not in (1, 2) or table.size == 0:
            raise InputError("node_weights must have a weight, or a row of them, for each node", "dimension_mismatch")
        kinds = [table] if table.ndim == 1 else list(np.ascontiguousarray(table.T))
    weights, parts = _vector(edge_weights, np.int64, "edge_weights"), _vector(fixed, np.int32, "fixed")

    if is_scipy(edges) or (is_torch(edges) and (edges.is_sparse or edges.is_sparse_csr)):
        rows, known, offsets, pins, _ = flat_of(edges, "the matrix", lambda values, _: values)
        if offsets.shape != (rows + 1,):
            raise InputError("the arrays of the matrix do not fit its shape", "count_mismatch")
    else:
        known, offsets, pins = _flattened(edges)
        known = max(known, len(kinds[0]) if kinds else 0, 0 if parts is None else len(parts))
    if nodes is not None and not (isinstance(nodes, (int, np.integer)) and 0 < nodes < 2**32):
        raise InputError(f"nodes is {nodes!r}; it must be a whole number above 0", "out_of_range")
    if weights is not None and len(weights) != len(offsets) - 1:
        raise InputError(f"edge_weights has {len(weights)} weights for {len(offsets) - 1} edges", "count_mismatch")
    nodes = known if nodes is None else int(nodes)
    if parts is not None and len(parts) != nodes:
        raise InputError(f"fixed has {len(parts)} items for {nodes} nodes", "count_mismatch")
    if parts is not None and parts.min(initial=0) < -1:
        raise InputError(f"fixed[{parts.argmin()}] is {parts.min()}; it must be a part, or -1", "out_of_range")

    try:
        return _native.hypergraph((nodes, offsets, pins, kinds, weights, parts), options, solves)
    except InputError as error:
        if len(kinds) == 1 and str(error).startswith("node_weights[0]"):  # The library has a list for each kind.
            raise InputError(str(error).replace("[0]", "", 1), error.code) from None
        if error.code not in ("inconsistent", "out_of_range") or nodes == 0:
            raise
    # An edge without nodes costs nothing, so it is left out.
    require_sound(Flat(max(len(offsets) - 1, 0), nodes, offsets, pins, pins), "the hypergraph", "node")
    has_pins = offsets[1:] > offsets[:-1]
    offsets, weights = np.unique(offsets), None if weights is None else weights[has_pins]
    return _native.hypergraph((nodes, offsets, pins, kinds, weights, parts), options, solves)


def product(a: object, b: object, options: dict[str, Any], solves: bool) -> Any:
    flats = [flat_of(a, "A")] if a is b else [flat_of(a, "A"), flat_of(b, "B")]
    return _sorting_if_needed(_native.product, flats, ("A", "B"), options, solves)


def transposition(matrix: object, options: dict[str, Any], solves: bool) -> Any:
    return _sorting_if_needed(_native.transposition, [flat_of(matrix, "the matrix")], ("the matrix",), options, solves)


def _sorting_if_needed(work: Any, flats: list[Flat], names: tuple[str, ...], options: object, solves: bool) -> Any:
    """Tries the matrices as they are, which costs nothing, and sorts them only if that fails."""
    try:
        return work(flats, options, solves)
    except InputError as error:
        if error.code != "inconsistent":
            raise
    return work(list(map(canonical, flats, names)), options, solves)


def from_arrays(challenge: object, given: Any, keys: dict[str, Any], options: dict[str, Any]) -> Any:
    """Returns a native instance. `keys` has the arguments of `hypergraph` that are no track keys."""
    if challenge == "hypergraph":
        return hypergraph(given, options, solves=False, **keys)
    if challenge not in ("spgemm", "transpose"):
        raise InputError(f"an instance of {challenge} is loaded from files, not from arrays", "unsupported")
    if options.get("track") or options["keys"]:
        raise InputError("matrices in memory take no track; their own type gives the precision", "conflicting_options")
    if challenge == "transpose":
        return transposition(given, options, solves=False)
    is_pair = isinstance(given, (tuple, list)) and len(given) == 2 and all(np.ndim(item) == 2 for item in given)
    a, b = given if is_pair else (given, given)
    return product(a, b, options, solves=False)


def matrices_of(challenge: str, arrays: Mapping[str, Any], name: str) -> Any:
    """An instance's matrix of that name, or None."""
    if (challenge, name) == ("hypergraph", "matrix"):
        pins = arrays["pins"]
        return scipy_of(Flat(arrays["edges"], arrays["nodes"], arrays["edge_offsets"], pins, np.ones(pins.size, bool)))
    if (challenge, name) == ("transpose", "matrix"):
        return matrix_of(arrays, arrays["rows"], arrays["cols"])
    if (challenge, name) == ("spgemm", "a"):
        return matrix_of(arrays, arrays["rows"], arrays["inner"], prefix="a_")
    if (challenge, name) == ("spgemm", "b"):
        return matrix_of(arrays, arrays["inner"], arrays["cols"], prefix="b_")
    return None


def solution_of(instance: _native.Instance, answer: dict[str, Any]) -> Any:
    """What Python's users get for an answer's arrays."""
    challenge = instance.challenge
    if challenge == "hypergraph":
        return answer["partition"].view(np.int32)
    if shape := _native.answer_shape(instance):
        return matrix_of(answer, *shape[:2])
    return answer["solution"].tobytes() if answer.keys() == {"solution"} else answer


def answer_of(instance: _native.Instance, solution: Any, sorts: bool) -> dict[str, Any]:
    """The inverse of `solution_of`. It also takes the arrays by name. Raises WrongShape or InputError."""
    try:
        return _arrays_of(instance, solution, sorts)
    except InputError as error:
        # An array on the GPU, or a masked one, may well be right.
        if error.code == "unsupported":
            raise
        raise WrongShape(str(error)) from None


def _arrays_of(instance: _native.Instance, solution: Any, sorts: bool) -> dict[str, Any]:
    if isinstance(solution, Mapping) and not is_scipy(solution):
        return {name: shareable(array, str(name)) for name, array in solution.items()}
    if solution is None:
        raise WrongShape("the solution is None")
    if (challenge := instance.challenge) == "hypergraph":
        if (parts := shareable(solution, "the solution")).ndim != 1:
            raise WrongShape(f"the solution has {parts.ndim} dimensions; a partition has 1")
        return {"partition": parts}
    if (shape := _native.answer_shape(instance)) is None:
        if isinstance(solution, (str, bytes, bytearray)):
            return {"solution": shareable(solution.encode() if isinstance(solution, str) else solution, "the solution")}
        raise WrongShape(f"a solution of {challenge} is bytes or a dictionary of arrays")

    matrix = solution if is_scipy(solution) or is_torch(solution) else numbers(solution, "the solution")
    rows, cols, is_sparse = shape
    if tuple(matrix.shape) != (rows, cols):
        raise WrongShape(f"the solution has the shape {tuple(matrix.shape)}; it must be {(rows, cols)}")
    flat = flat_of(matrix, "the solution")
    if is_sparse and flat.offsets is None:
        import scipy.sparse

        flat = flat_of(scipy.sparse.csr_array(flat.values), "the solution")
    elif not is_sparse and flat.offsets is not None:
        flat = flat_of(scipy_of(canonical(flat, "the solution")).toarray(), "the solution")
    flat = canonical(flat, "the solution") if sorts else flat
    if flat.offsets is None:
        return {"values": flat.values}
    return {"offsets": flat.offsets.view(np.uint32), "columns": flat.columns.view(np.uint32), "values": flat.values}
