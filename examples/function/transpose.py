"""Transposes a sparse matrix by a stable sort on its columns."""

from typing import Any

import numpy as np


def solve(instance: Any, call: Any) -> dict[str, np.ndarray]:
    if instance.dense:
        return {"values": instance.values.reshape(instance.rows, instance.cols).T}
    rows = np.repeat(np.arange(instance.rows), np.diff(instance.offsets))
    order = np.argsort(instance.columns, kind="stable")
    return {"row_ids": instance.columns[order], "columns": rows[order], "values": instance.values[order]}
