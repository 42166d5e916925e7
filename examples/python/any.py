"""The outline of a solver. It answers with the instance itself, so it is rejected until you write `solve`."""

import sys
from pathlib import Path


def solve(instance: bytes) -> bytes:
    return instance


if __name__ == "__main__":
    Path(sys.argv[2]).write_bytes(solve(Path(sys.argv[1]).read_bytes()))
