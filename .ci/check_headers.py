"""Checks the list of installed headers, and exits with 1 after naming each fault.

Usage: check_headers.py ROOT
"""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

LIST = "cmake/public-headers.txt"
PAGE = "docs/api.md"
INCLUDE = re.compile(r'^\s*#\s*include\s*["<]([^">]+)[">]', re.MULTILINE)
HEADER_ON_PAGE = re.compile(r"`([\w/]+/\w+\.(?:hpp|cuh|h))`")
# Users need not have these libraries' headers.
PRIVATE_LIBRARIES = ("fmt/", "nlohmann/", "rapidjson/", "boost/")


def faults_in(root: Path, installed: set[str]) -> Iterator[str]:
    on_page = set(HEADER_ON_PAGE.findall((root / PAGE).read_text()))
    yield from (f"{PAGE} lacks {header}" for header in sorted(installed - on_page))
    yield from (f"{LIST} lacks {header}, which {PAGE} names" for header in sorted(on_page - installed))
    missing = {header for header in installed if not (root / header).is_file()}
    yield from (f"{LIST} names {header}, which does not exist" for header in sorted(missing))

    examples = (path for path in root.glob("examples/**/*") if path.suffix in (".cpp", ".hpp", ".c", ".cu", ".cuh"))
    for file in [*sorted(installed - missing), *sorted(str(path.relative_to(root)) for path in examples), PAGE]:
        for header in INCLUDE.findall((root / file).read_text()):
            if header.startswith(PRIVATE_LIBRARIES) or ((root / header).is_file() and header not in installed):
                yield f"{file} includes {header}, which is not installed"


def main(root: Path) -> int:
    installed = set((root / LIST).read_text().split())
    faults = list(faults_in(root, installed))
    print("\n".join(faults) or f"The {len(installed)} installed headers are documented, and need no others")
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1])))
