"""For a block of rows at a time: lists the product's terms, sorts them by position and adds up equal ones. Needs NumPy.

$ seedjudge solve spgemm --track family=uniform,n=100000 --seed demo --binary \
    --exec 'python3 spgemm.py {instance} {solution}'
"""

import sys
from pathlib import Path

import numpy as np
import sjm

BLOCK_ROWS = 512


def multiply_rows(a: sjm.Matrix, b: sjm.Matrix, begin: int, end: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The lengths, columns and values of these rows of the product."""
    used = slice(a.offsets[begin], a.offsets[end])
    rows = np.repeat(np.arange(end - begin), np.diff(a.offsets[begin : end + 1]))
    starts = b.offsets[a.columns[used]].astype(np.int64)
    counts = b.offsets[a.columns[used] + 1] - starts
    in_b = np.repeat(starts - sjm.offsets_of(counts)[:-1], counts) + np.arange(counts.sum())

    positions = np.repeat(rows, counts) * b.cols + b.columns[in_b]
    terms = np.repeat(a.values[used], counts) * b.values[in_b]
    order = np.argsort(positions)
    firsts = np.flatnonzero(np.diff(positions[order], prepend=-1))
    rows, columns = np.divmod(positions[order[firsts]], b.cols)
    return np.bincount(rows, minlength=end - begin), columns.astype(np.uint32), np.add.reduceat(terms[order], firsts)


def main(instance: Path, solution: Path) -> None:
    factors = sjm.read(instance)
    a, b = factors[0], factors[-1]  # One matrix is to be multiplied by itself.
    blocks = [multiply_rows(a, b, row, min(row + BLOCK_ROWS, a.rows)) for row in range(0, a.rows + 1, BLOCK_ROWS)]
    lengths, columns, values = (np.concatenate(arrays) for arrays in zip(*blocks, strict=True))
    sjm.write(sjm.Matrix(sjm.CSR, a.rows, b.cols, sjm.offsets_of(lengths), columns, values), solution)


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
