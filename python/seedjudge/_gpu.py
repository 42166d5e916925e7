"""Matrices on the GPU, which go in and out through DLPack and never pass through the host."""

import sys
from collections.abc import Mapping, Sequence
from typing import Any

from seedjudge import _native
from seedjudge._arrays import is_on_gpu, is_torch
from seedjudge._errors import InputError
from seedjudge._matrices import Flat, shape_of

# By DLPack's numbering. The owner makes this stream wait for its own, and our streams wait for this one.
_LEGACY_DEFAULT_STREAM = 1
_LARGEST_INDEX = 2**31 - 1


def _is_cupy_sparse(value: object) -> bool:
    return "cupyx.scipy.sparse" in sys.modules and sys.modules["cupyx.scipy.sparse"].issparse(value)


def lies_on_gpu(matrix: object) -> bool:
    return _is_cupy_sparse(matrix) or is_on_gpu(matrix)


def _library_of(array: Any) -> Any:
    if is_torch(array):
        return sys.modules["torch"]
    if _is_cupy_sparse(array) or type(array).__module__.partition(".")[0] == "cupy":
        return sys.modules["cupy"]
    if hasattr(array, "__array_namespace__"):
        return array.__array_namespace__()
    raise InputError(f"a {type(array).__name__} names no library to make the result with", "unsupported")


def _as_type(array: Any, dtype: str) -> Any:
    """It is contiguous too. An array that already fits is not copied."""
    library = _library_of(array)
    if is_torch(array):
        return array.to(getattr(library, dtype)).contiguous()
    return library.reshape(library.asarray(array, dtype=getattr(library, dtype)), (-1,))


def _type_name(array: Any) -> str:
    return str(array.dtype).removeprefix("torch.")


def _indices(array: Any) -> Any:
    # An index that 32 bits would wrap around has to stay out of range.
    return _as_type(array if _type_name(array) == "int32" else array.clip(-1, _LARGEST_INDEX), "int32")


def _value_type(values: Any, name: str) -> str:
    kind = _type_name(values)
    if "complex" in kind:
        raise InputError(f"{name} holds {kind}; it must hold real numbers", "bad_value")
    if kind.endswith("int64") and 0 not in values.shape and max(-int(values.min()), int(values.max())) > 2**53:
        raise InputError(f"{name} has integers above 2^53, which float64 would round", "out_of_range")
    return "float32" if "float" in kind and kind != "float64" else "float64"


def _flat_of(matrix: Any, name: str) -> Flat:
    rows, cols = shape_of(matrix, name)
    if _is_cupy_sparse(matrix):
        csr = matrix if matrix.format == "csr" else _cupy_as_csr(matrix, name)
        return Flat(rows, cols, _indices(csr.indptr), _indices(csr.indices), csr.data)
    if not is_torch(matrix):
        return Flat(rows, cols, None, None, matrix)
    torch, matrix = sys.modules["torch"], matrix.detach()
    if matrix.layout == torch.strided:
        return Flat(rows, cols, None, None, matrix)
    if matrix.layout != torch.sparse_csr:
        raise InputError(f"{name} has the layout {matrix.layout}; convert it with to_sparse_csr()", "unsupported")
    return Flat(rows, cols, _indices(matrix.crow_indices()), _indices(matrix.col_indices()), matrix.values())


def _cupy_as_csr(matrix: Any, name: str) -> Any:
    """CuPy's own conversion trusts the indices, and a fault in a kernel would spoil the GPU for the whole process."""
    if matrix.format == "csc":
        return transposed(matrix.T)
    raise InputError(f"{name} has the format {matrix.format}; convert it with tocsr()", "unsupported")


def _sorted(flat: Flat) -> Flat:
    """Sorts the columns of each row, and adds up repeated entries. The matrix is known to be sound."""
    if not is_torch(flat.values):
        sparse = sys.modules["cupyx.scipy.sparse"]
        csr = sparse.csr_matrix((flat.values, flat.columns, flat.offsets), shape=flat[:2], copy=True).tocoo().tocsr()
        return Flat(flat.rows, flat.cols, _indices(csr.indptr), _indices(csr.indices), csr.data)
    torch = sys.modules["torch"]
    rows = torch.repeat_interleave(flat.offsets.diff().long())
    coo = torch.sparse_coo_tensor(torch.stack([rows, flat.columns.long()]), flat.values, flat[:2])
    return _flat_of(coo.coalesce().to_sparse_csr(), "the matrix")


def _computed(matrices: Sequence[Any], names: Sequence[str], multiplies: bool) -> dict[str, Any]:
    flats = list(map(_flat_of, matrices, names))
    dtype = max(_value_type(flat.values, name) for flat, name in zip(flats, names, strict=False))
    flats = [flat._replace(values=_as_type(flat.values, dtype)) for flat in flats]

    def lent(flat: Flat) -> tuple[Any, ...]:
        return (*flat[:2], *(None if a is None else a.__dlpack__(stream=_LEGACY_DEFAULT_STREAM) for a in flat[2:]))

    # The native module names the first unsorted matrix, and only that one is then known to be sound.
    while isinstance(outcome := _native.on_gpu(list(map(lent, flats)), multiplies), str):
        flats[names.index(outcome)] = _sorted(flats[names.index(outcome)])
    return outcome


def torch_of(arrays: Mapping[str, Any], rows: int, cols: int, like: Any) -> Any:
    torch = sys.modules["torch"]
    offsets, columns, values = (torch.from_dlpack(arrays[name]) for name in ("offsets", "columns", "values"))
    if like.layout == torch.strided:
        return values.reshape(rows, cols)
    return torch.sparse_csr_tensor(offsets, columns, values, (rows, cols), check_invariants=False)


def _matrix_of(arrays: Mapping[str, Any], rows: int, cols: int, like: Any) -> Any:
    if is_torch(like):
        return torch_of(arrays, rows, cols, like)
    library = _library_of(like)
    if not _is_cupy_sparse(like):
        return library.reshape(library.from_dlpack(arrays["values"]), (rows, cols))
    parts = tuple(library.from_dlpack(arrays[name]) for name in ("values", "columns", "offsets"))
    matrix = type(like.tocsr() if like.format == "csr" else like.T)(parts, shape=(rows, cols))
    matrix.has_canonical_format = True
    return matrix


def product(a: Any, b: Any) -> Any:
    if not (lies_on_gpu(a) and lies_on_gpu(b)):
        raise InputError("one factor lies on the GPU and the other on the host; move one of them", "unsupported")
    return _matrix_of(_computed([a] if a is b else [a, b], ("A", "B"), multiplies=True), a.shape[0], b.shape[1], a)


def transposed(matrix: Any) -> Any:
    arrays = _computed([matrix], ("the matrix",), multiplies=False)
    return _matrix_of(arrays, matrix.shape[1], matrix.shape[0], matrix)
