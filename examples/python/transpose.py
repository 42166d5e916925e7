"""Transposes a sparse matrix by a stable sort on its columns. Needs NumPy.

$ seedjudge solve transpose --track family=uniform,n=100000 --seed demo --binary \
    --exec 'python3 transpose.py {instance} {solution}'
"""

import sys
from pathlib import Path

import numpy as np
import sjm


def transposed(a: sjm.Matrix) -> sjm.Matrix:
    if a.layout == sjm.DENSE:
        return sjm.Matrix(a.layout, a.cols, a.rows, a.offsets, a.columns, a.values.reshape(a.rows, a.cols).T.ravel())
    order = np.argsort(a.columns, kind="stable")
    offsets = sjm.offsets_of(np.bincount(a.columns, minlength=a.cols))
    return sjm.Matrix(a.layout, a.cols, a.rows, offsets, a.row_of_each_entry()[order], a.values[order])


if __name__ == "__main__":
    sjm.write(transposed(sjm.read(Path(sys.argv[1]))[0]), Path(sys.argv[2]))
