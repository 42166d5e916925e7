"""From saving a C solver's source to its verdict, beside the compiler's own time.

Usage: edit_to_verdict.py PROGRAM
"""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

TARGET_SECONDS = 2
EDITS = 10


def seconds_of(command: list[str], folder: Path) -> float:
    start = time.perf_counter()
    subprocess.run(command, cwd=folder, check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - start


def meets_target(program: str, kind: str, scratch: Path) -> bool:
    """The solver's own run counts against the target, and so do the generator and the verifier."""
    seconds_of([program, "new", "solver", "hypergraph", kind, "--kind", kind, "--language", "c"], scratch)
    source = scratch / kind / "solver.c"
    solve = [program, "solve", "hypergraph", "--track", "n_h_edges=10000", "--seed", "demo", "--solver", f"./{kind}"]
    include = Path(__file__).resolve().parents[2] / "solvers"
    options = ["-shared", "-fPIC"] if kind == "library" else []
    whole, compiler = [], []
    for edit in range(EDITS):
        source.write_text(f"{source.read_text()}// Edit {edit}.\n")
        whole.append(seconds_of(solve, scratch))
        compiler.append(seconds_of(["cc", "-O2", *options, f"-I{include}", str(source), "-o", "built"], scratch))
    beside = [one - other for one, other in zip(whole, compiler, strict=True)]
    is_met = max(beside) < TARGET_SECONDS
    print(
        f"{kind}: median {statistics.median(whole):.2f} s, of which the compiler {statistics.median(compiler):.2f}; "
        f"beside it median {statistics.median(beside):.2f}, worst {max(beside):.2f}: "
        f"{'meets' if is_met else 'MISSES'} the target of {TARGET_SECONDS} s"
    )
    return is_met


def main() -> int:
    program = str(Path(sys.argv[1]).resolve())
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["XDG_CACHE_HOME"] = f"{scratch}/cache"
        results = [meets_target(program, kind, Path(scratch)) for kind in ("library", "program")]
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
