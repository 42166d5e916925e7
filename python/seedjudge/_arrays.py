"""Brings arrays into the types and order that the native module shares. What already fits is not copied."""

import sys
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from seedjudge._errors import InputError

_SHARED_TYPES = frozenset(map(np.dtype, ("uint8", "int32", "uint32", "int64", "uint64", "float32", "float64")))
_DLPACK_CUDA = 2


def is_torch(value: object) -> bool:
    return "torch" in sys.modules and isinstance(value, sys.modules["torch"].Tensor)


def is_on_gpu(array: Any) -> bool:
    if is_torch(array):
        return bool(array.is_cuda)
    return hasattr(array, "__dlpack_device__") and array.__dlpack_device__()[0] == _DLPACK_CUDA


def numbers(value: Any, name: str) -> NDArray[Any]:
    """The value as a NumPy array of real numbers."""
    if type(value) is not np.ndarray:
        if is_on_gpu(value):
            raise InputError(f"{name} lies on the GPU; it must be in the host's memory", "unsupported")
        if "numpy.ma" in sys.modules and np.ma.is_masked(value):
            raise InputError(f"{name} has masked items; fill them in first", "unsupported")
        try:
            value = np.asarray(value.detach() if is_torch(value) else value)
        except (TypeError, ValueError) as error:
            raise InputError(f"{name} is not an array of numbers: {error}", "bad_value") from None
    if value.dtype.kind not in "biuf" or value.dtype.itemsize > 8:
        raise InputError(f"{name} holds {value.dtype}; it must hold real numbers of up to 64 bits", "bad_value")
    return value


def laid_out(array: NDArray[Any], dtype: DTypeLike) -> NDArray[Any]:
    flags = array.flags
    if flags.c_contiguous and flags.aligned and array.dtype == dtype:
        return array
    return np.array(array, dtype, order="C")


def integers(value: object, dtype: type[np.integer[Any]], name: str) -> NDArray[Any]:
    """Refuses any item that the conversion would change."""
    array = numbers(value, name)
    if array.dtype == dtype:
        return laid_out(array, dtype)
    with np.errstate(invalid="ignore"):
        converted = laid_out(array, dtype)
    if not np.can_cast(array.dtype, dtype) and (changed := np.flatnonzero(converted != array)).size:
        raise InputError(
            f"{name}[{changed[0]}] is {array.flat[changed[0]]}; it must be a whole number that fits {dtype.__name__}",
            "out_of_range",
        )
    return converted


def reals(value: object, name: str) -> NDArray[Any]:
    """Narrow floats become float32, and integers become float64 if that keeps them exact."""
    array = numbers(value, name)
    if array.dtype.kind == "f":
        return laid_out(array, np.float32 if array.itemsize <= 4 else np.float64)
    if array.size and max(-int(array.min()), int(array.max())) > 2**53:
        raise InputError(f"{name} has integers above 2^53, which float64 would round", "out_of_range")
    return laid_out(array, np.float64)


def shareable(value: object, name: str) -> NDArray[Any]:
    """Keeps the type if the native module knows it, and otherwise widens it."""
    array = np.frombuffer(value, np.uint8) if isinstance(value, (bytes, bytearray)) else numbers(value, name)
    dtype = array.dtype.newbyteorder("=")
    return laid_out(array, dtype if dtype in _SHARED_TYPES else np.float32 if dtype.kind == "f" else np.int64)
