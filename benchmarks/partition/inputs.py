"""The hypergraphs of each suite, as hMETIS files."""

import gzip
import json
import subprocess
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import Any

SUITES = ("held-out", "tuning", "tig", "mesh")
# No choice in the solvers may be made by looking at results on these. The folder's other files make the suite `tuning`.
HELD_OUT = {
    "benson--congress_bills",
    "graph--finan512",
    "graph--vibrobox",
    "ispd--ibm07",
    "ispd--ibm12w",
    "matrix--bayer10",
    "sat--assoc_mult_literal",
    "sat--sorter28_primal",
    "social--facebook",
    "titan--cholesky_mc",
}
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
            yield from (self.seeded(edges) for edges in TIG_TRACKS if not only or str(edges) in only)
            return
        for name, file in self._files(suite, only):
            yield from filter(None, (self.from_file(suite, name, file, parts) for parts in PARTS))

    def from_file(self, suite: str, name: str, file: Path, parts: int) -> Input | None:
        """Nothing if the limits cannot be met, as when one cell of a circuit outweighs a part."""
        track = f"parts={parts},epsilon=0.03"
        report = self._generate("--input", str(file), "--track", track)
        return None if "error" in report else Input(suite, name, file, parts, track, report["instance"])

    def stencil(self, side: int) -> Path:
        """The 7-point stencil on a cube, with an edge for each point."""
        import scipy.sparse

        line = scipy.sparse.diags([1.0, 1.0, 1.0], [-1, 0, 1], shape=(side, side))
        rows = scipy.sparse.kronsum(scipy.sparse.kronsum(line, line), line).tocsr()
        pins, offsets = (rows.indices + 1).tolist(), rows.indptr.tolist()
        return self.written(f"stencil{side}", side**3, [pins[begin:end] for begin, end in pairwise(offsets)])

    def written(self, name: str, nodes: int, edges: list[list[int]]) -> Path:
        file = self.scratch / f"{name}.hgr"
        file.write_text("\n".join([f"{len(edges)} {nodes}", *(" ".join(map(str, edge)) for edge in edges), ""]))
        return file

    def _generate(self, *arguments: str) -> Any:
        command = [str(self.program), "generate", "hypergraph", "--json", "--device", "cpu", *arguments]
        return json.loads(subprocess.run(command, capture_output=True, check=False).stdout)

    def seeded(self, edges: int) -> Input:
        file = self.scratch / f"tig{edges}.hgr"
        sizes = self._generate("--track", f"n_h_edges={edges}", "--seed", "benchmark", "-o", str(file))["instance"]
        return Input("tig", str(edges), file, 64, f"parts=64,max_part_weight={sizes['max_part_weight']}", sizes)

    def _files(self, suite: str, only: list[str]) -> Iterator[tuple[str, Path]]:
        if suite == "mesh":
            yield "mesh", self.stencil(MESH_SIDE)
            return
        pattern = "hypergraph/suite/*.hgr.gz"
        files = sorted(self.data.glob(pattern))
        if not files:
            raise SystemExit(f"no file matches {self.data / pattern}")
        for packed in files:
            name = packed.name.split(".")[0]
            if (name in HELD_OUT) == (suite == "held-out") and (not only or name in only):
                file = self.scratch / packed.stem  # The peer reads no gzip.
                file.write_bytes(gzip.decompress(packed.read_bytes()))
                yield name, file
