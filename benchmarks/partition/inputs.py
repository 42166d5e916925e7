"""The hypergraphs of each suite, as hMETIS files."""

import json
import subprocess
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

SUITES = ("tig", "circuits", "matrices", "mesh")
TIG_TRACKS = (10_000, 20_000, 50_000, 100_000, 200_000)
PARTS = (2, 8, 64)
MESH_SIDE = 113  # The 7-point stencil on this cube has 10 million pins.


@dataclass(frozen=True)
class Input:
    suite: str
    name: str
    file: Path
    parts: int
    track: str
    sizes: dict[str, Any]  # What seedjudge reports of the instance.


class Inputs:
    def __init__(self, program: Path, data: Path, scratch: Path) -> None:
        self.program = program
        self.data = data
        self.scratch = scratch

    def of(self, suite: str, only: list[str]) -> Iterator[Input]:
        """`only` holds the names to keep, or nothing to keep all."""
        if suite == "tig":
            yield from (self._seeded(edges) for edges in TIG_TRACKS if not only or str(edges) in only)
            return
        for name, file in self._files(suite, only):
            for parts in PARTS:
                track = f"parts={parts},epsilon=0.03"
                report = self._generate("--input", str(file), "--track", track)
                if "error" not in report:  # The smallest matrix has fewer columns than parts.
                    yield Input(suite, name, file, parts, track, report["instance"])

    def _generate(self, *arguments: str) -> Any:
        command = [str(self.program), "generate", "hypergraph", "--json", "--device", "cpu", *arguments]
        return json.loads(subprocess.run(command, capture_output=True, check=False).stdout)

    def _seeded(self, edges: int) -> Input:
        file = self.scratch / f"tig{edges}.hgr"
        sizes = self._generate("--track", f"n_h_edges={edges}", "--seed", "benchmark", "-o", str(file))["instance"]
        return Input("tig", str(edges), file, 64, f"parts=64,max_part_weight={sizes['max_part_weight']}", sizes)

    def _files(self, suite: str, only: list[str]) -> Iterator[tuple[str, Path]]:
        import scipy.io
        import scipy.sparse

        if suite == "mesh":
            line = scipy.sparse.diags([1.0, 1.0, 1.0], [-1, 0, 1], shape=(MESH_SIDE, MESH_SIDE))
            yield "mesh", self._row_nets("mesh", scipy.sparse.kronsum(scipy.sparse.kronsum(line, line), line))
            return
        pattern = "hypergraph/data/ibm0?.hgr" if suite == "circuits" else "sparse/data/*.mtx.gz"
        files = sorted(self.data.glob(pattern))
        if not files:
            raise SystemExit(f"no file matches {self.data / pattern}")
        for file in files:
            name = file.name.split(".")[0]
            if not only or name in only:
                yield name, file if suite == "circuits" else self._row_nets(name, scipy.io.mmread(file))

    def _row_nets(self, name: str, matrix: Any) -> Path:
        """A node per column and an edge per row that has entries."""
        rows = matrix.tocsr()
        pins, offsets = (rows.indices + 1).tolist(), rows.indptr.tolist()
        edges = [
            " ".join(map(str, pins[begin:end])) for begin, end in zip(offsets, offsets[1:], strict=False) if end > begin
        ]
        file = self.scratch / f"{name}.hgr"
        file.write_text("\n".join([f"{len(edges)} {rows.shape[1]}", *edges, ""]))
        return file
