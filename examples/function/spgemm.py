"""For a block of rows at a time: lists the product's terms, sorts them by position and adds up equal ones."""

from typing import Any

import numpy as np

BLOCK_ROWS = 512


def multiply_rows(instance: Any, begin: int, end: int) -> tuple[np.ndarray, np.ndarray]:
    """The positions, counted row by row, and the values of the entries in these rows of the product."""
    used = slice(instance.a_offsets[begin], instance.a_offsets[end])
    rows = np.repeat(np.arange(begin, end), np.diff(instance.a_offsets[begin : end + 1]))
    starts = instance.b_offsets[instance.a_columns[used]].astype(np.int64)
    counts = instance.b_offsets[instance.a_columns[used] + 1] - starts
    in_b = np.repeat(starts - (np.cumsum(counts) - counts), counts) + np.arange(counts.sum())

    positions = np.repeat(rows, counts) * instance.cols + instance.b_columns[in_b]
    terms = np.repeat(instance.a_values[used], counts) * instance.b_values[in_b]
    order = np.argsort(positions, kind="stable")
    firsts = np.flatnonzero(np.diff(positions[order], prepend=-1))
    return positions[order[firsts]], np.add.reduceat(terms[order], firsts)


def solve(instance: Any, call: Any) -> dict[str, np.ndarray]:
    starts = range(0, instance.rows + 1, BLOCK_ROWS)
    blocks = [multiply_rows(instance, row, min(row + BLOCK_ROWS, instance.rows)) for row in starts]
    positions, values = (np.concatenate(arrays) for arrays in zip(*blocks, strict=True))
    return {"row_ids": positions // instance.cols, "columns": positions % instance.cols, "values": values}
