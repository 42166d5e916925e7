"""Reads and writes seedjudge's binary matrix files, which `--binary` asks the judge for."""

import struct
from dataclasses import dataclass
from pathlib import Path

import numpy as np

HEADER = struct.Struct("<8s7Q")
MAGIC = b"\x89SJM\r\n\x1a\n"
VERSION = 1
CSR, DENSE = 0, 2
ALIGNMENT = 64


@dataclass
class Matrix:
    """Compressed rows. A dense matrix has only values, by rows."""

    layout: int
    rows: int
    cols: int
    offsets: np.ndarray
    columns: np.ndarray
    values: np.ndarray

    def row_of_each_entry(self) -> np.ndarray:
        return np.repeat(np.arange(self.rows), np.diff(self.offsets))


def offsets_of(lengths: np.ndarray) -> np.ndarray:
    return np.concatenate([[0], np.cumsum(lengths, dtype=np.int64)])


def read(path: Path) -> list[Matrix]:
    data = path.read_bytes()
    if not data.startswith(MAGIC):
        raise SystemExit(f"{path} is not a binary matrix: add --binary to the seedjudge command")
    matrices, at = [], 0
    while at < len(data):
        _, _, layout, width, rows, cols, entries, _ = HEADER.unpack_from(data, at)
        at += HEADER.size
        counts = (0, 0, entries) if layout == DENSE else (rows + 1, entries, entries)
        arrays = []
        for kind, count in zip(("<u4", "<u4", f"<f{width}"), counts, strict=True):
            arrays.append(np.frombuffer(data, kind, count, at))
            at += arrays[-1].nbytes + -arrays[-1].nbytes % ALIGNMENT
        matrices.append(Matrix(layout, rows, cols, *arrays))
    return matrices


def write(matrix: Matrix, path: Path) -> None:
    values = matrix.values
    with path.open("wb") as file:
        file.write(
            HEADER.pack(MAGIC, VERSION, matrix.layout, values.itemsize, matrix.rows, matrix.cols, len(values), 0)
        )
        for array in (matrix.offsets.astype("<u4", copy=False), matrix.columns.astype("<u4", copy=False), values):
            array.tofile(file)
            file.write(bytes(-array.nbytes % ALIGNMENT))
