"""Python values as the texts of track keys and solver settings."""

from __future__ import annotations

import os
from collections.abc import Mapping
from typing import Any

import numpy as np

from seedjudge._arrays import integers
from seedjudge._errors import KEYWORD_OF_FILE, InputError

Path = str | os.PathLike[str]
Track = str | Mapping[str, Any]
Seed = str | int

# On the command line these name a file with a line for each node or part. Here they may be arrays too.
_FILE_KEYS = frozenset({"fixed", "initial", "max_part_weights"})


class _Lines(str):
    """The path of a file in memory, which lasts as long as this string."""

    descriptor: int

    @classmethod
    def of(cls, key: str, value: object) -> _Lines:
        rows = integers(value, np.int64, key)
        if rows.ndim not in (1, 2):
            raise InputError(f"{key} must be a file, or an array of one or two dimensions", "bad_value")
        descriptor = os.memfd_create(key)
        path = cls(f"/proc/self/fd/{descriptor}")
        path.descriptor = descriptor
        KEYWORD_OF_FILE[str(path)] = key
        lines = map(str, rows.tolist()) if rows.ndim == 1 else (" ".join(map(str, row)) for row in rows.tolist())
        with open(descriptor, "w", closefd=False) as file:
            file.write("\n".join(lines) + "\n")
        return path

    def __del__(self, close: Any = os.close, keywords: dict[str, str] = KEYWORD_OF_FILE) -> None:
        del keywords[self]
        close(self.descriptor)


def _text_of(key: str, value: object) -> str:
    if isinstance(value, (str, int, float)):
        return str(value)
    if isinstance(value, os.PathLike):
        return os.fsdecode(value)
    if key in _FILE_KEYS:
        return _Lines.of(key, value)
    if isinstance(value, (list, tuple)) or (isinstance(value, np.ndarray) and value.ndim == 1):
        return ":".join(map(str, value))
    if isinstance(value, np.ndarray) and value.ndim > 1:
        raise InputError(f"{key} has {value.ndim} dimensions, but a setting is a text or a flat list", "bad_value")
    return str(value)


def texts_of(*groups: Mapping[str, Any] | None) -> dict[str, str]:
    """Merges groups of keys, and leaves out those that are None."""
    texts: dict[str, str] = {}
    for group in groups:
        for key, value in group.items() if group else ():
            if value is None:
                continue
            if key in texts:
                raise InputError(f"{key} is given twice", "duplicate")
            texts[key] = _text_of(key, value)
    return texts


def track_options(track: Track, keys: Mapping[str, Any] | None = None) -> dict[str, Any]:
    if isinstance(track, str):
        return {"track": track, "keys": texts_of(keys)}
    if not isinstance(track, Mapping):
        raise TypeError(f"a track is a string or a dictionary, not {type(track).__name__}")
    return {"keys": texts_of(track, keys)}
