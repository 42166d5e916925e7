"""Matrices of SciPy and NumPy, and those of PyTorch on the host, as the native module's arrays and back."""

from __future__ import annotations

import sys
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

import numpy as np

from seedjudge import _native
from seedjudge._arrays import integers, is_torch, reals
from seedjudge._errors import InputError

MAX_DIMENSION = 2**28
#: Those of SciPy's CSR types that have been used, with the members of a blank matrix.
CSR_TYPES: dict[type, dict[str, Any]] = {}


class Flat(NamedTuple):
    """A CSR matrix, or a dense one without offsets and columns."""

    rows: int
    cols: int
    offsets: Any
    columns: Any
    values: Any


def is_scipy(value: object) -> bool:
    return type(value) in CSR_TYPES or ("scipy.sparse" in sys.modules and sys.modules["scipy.sparse"].issparse(value))


def shape_of(matrix: Any, name: str) -> tuple[int, int]:
    shape = matrix.shape
    if len(shape) != 2:
        raise InputError(f"{name} has {len(shape)} dimensions; a matrix has 2", "dimension_mismatch")
    if max(shape) > MAX_DIMENSION:
        raise InputError(f"{name} is {shape[0]} x {shape[1]}, past the limit of {MAX_DIMENSION}", "limit_exceeded")
    return shape[0], shape[1]


def _require_below(indices: Any, limit: int, name: str, what: str) -> None:
    if (wrong := np.flatnonzero((indices < 0) | (indices >= limit))).size:
        raise InputError(f"{name} has the {what} {indices[wrong[0]]}; they are 0 to {limit - 1}", "out_of_range")


def require_sound(flat: Flat, name: str, what: str = "column index") -> None:
    """SciPy's own conversions trust a matrix, and would crash on one that fails this."""
    offsets, entries = flat.offsets, flat.columns.size
    if offsets.shape != (flat.rows + 1,) or flat.columns.shape != (entries,) or flat.values.shape != (entries,):
        raise InputError(f"the arrays of {name} do not fit its shape, or each other", "count_mismatch")
    if offsets[0] != 0 or offsets[-1] != entries or (offsets[1:] < offsets[:-1]).any():
        raise InputError(f"the offsets of {name} must rise from 0 to its {entries} entries", "inconsistent")
    _require_below(flat.columns, flat.cols, name, what)


def _compressed(rows: int, cols: int, matrix: Any, name: str, convert: Callable[[Any, str], Any]) -> Flat:
    offsets = integers(matrix.indptr, np.int32, "indptr")
    return Flat(rows, cols, offsets, integers(matrix.indices, np.int32, "indices"), convert(matrix.data, name))


def _as_csr(matrix: Any, name: str) -> Any:
    import scipy.sparse

    rows, cols = matrix.shape
    if matrix.format == "csc":
        require_sound(_compressed(cols, rows, matrix, name, reals), name, "row index")
        return matrix.tocsr()
    if matrix.format == "bsr":
        height, width = matrix.blocksize
        blocks = _compressed(rows // height, cols // width, matrix, name, lambda data, _: data[:, 0, 0])
        require_sound(blocks, name, "block column")
    if matrix.format == "lil" and any(map(lambda a, b: len(a) != len(b), matrix.rows, matrix.data)):
        raise InputError(f"the lists of {name} do not fit each other", "count_mismatch")
    if matrix.format != "coo":
        return matrix.tocsr()
    if not matrix.row.shape == matrix.col.shape == matrix.data.shape:
        raise InputError(f"the arrays of {name} do not fit each other", "count_mismatch")
    _require_below(matrix.row, rows, name, "row index")
    _require_below(matrix.col, cols, name, "column index")
    # The values are widened first, so that repeated entries do not wrap around as they are added up.
    return scipy.sparse.csr_array((reals(matrix.data, name), (matrix.row, matrix.col)), shape=(rows, cols))


def flat_of(matrix: Any, name: str, convert: Callable[[Any, str], Any] = reals) -> Flat:
    """A CSR or dense matrix is only looked at, and its indices are left for the native module to check."""
    if type(matrix) in CSR_TYPES and _native.fits_as_is(matrix):
        return Flat._make((*matrix.shape, matrix.indptr, matrix.indices, matrix.data))
    if is_scipy(matrix):
        _csr_type_like(matrix)
        rows, cols = shape_of(matrix, name)
        return _compressed(rows, cols, matrix if matrix.format == "csr" else _as_csr(matrix, name), name, convert)
    if is_torch(matrix) and matrix.layout != sys.modules["torch"].strided:
        shape, csr = shape_of(matrix, name), matrix.detach().to_sparse_csr()
        indices = integers(csr.crow_indices(), np.int32, "crow_indices"), integers(csr.col_indices(), np.int32, name)
        return Flat(*shape, *indices, convert(csr.values(), name))
    values = reals(matrix, name)
    return Flat(*shape_of(values, name), None, None, values)


def canonical(flat: Flat, name: str) -> Flat:
    """Sorts the columns of each row in a copy, and adds up repeated entries, as SciPy understands them."""
    if flat.offsets is None:
        return flat
    require_sound(flat, name)
    matrix = scipy_of(flat)
    if matrix.has_canonical_format:
        return flat
    matrix = matrix.copy()
    matrix.sum_duplicates()
    return flat_of(matrix, name)


def _csr_type_like(like: object) -> type:
    """It has the old matrix interface only if `like` has. The type is noted in `CSR_TYPES`."""
    import scipy.sparse

    kind = scipy.sparse.csr_matrix if isinstance(like, scipy.sparse.spmatrix) else scipy.sparse.csr_array
    if kind not in CSR_TYPES:
        CSR_TYPES[kind] = vars(kind((1, 1)))
    return kind


def scipy_of(flat: Flat, like: object = None) -> Any:
    return assembled(_csr_type_like(like), flat[:2], flat._asdict())


def assembled(kind: type, shape: tuple[int, int], arrays: Mapping[str, Any]) -> Any:
    """SciPy's constructor would cost more than a small product, and would copy some views."""
    matrix: Any = object.__new__(kind)
    matrix.__dict__ = {
        **CSR_TYPES[kind],
        "_shape": shape,
        "indptr": arrays["offsets"],
        "indices": arrays["columns"],
        "data": arrays["values"],
    }
    return matrix


def matrix_of(arrays: Mapping[str, Any], rows: int, cols: int, like: object = None, prefix: str = "") -> Any:
    """The matrix that the native module gave as `arrays`, in the library of `like`, or else in SciPy or NumPy."""
    values, columns = arrays[prefix + "values"], arrays[prefix + "columns"]
    if (row_ids := arrays.get("row_ids")) is not None:
        import scipy.sparse

        return scipy.sparse.coo_array((values, (row_ids, columns)), shape=(rows, cols))
    offsets = arrays[prefix + "offsets"]
    if is_torch(like):
        from seedjudge._gpu import torch_of

        return torch_of(arrays, rows, cols, like)
    return scipy_of(Flat(rows, cols, offsets, columns, values), like) if offsets.size else values.reshape(rows, cols)
