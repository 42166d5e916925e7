"""Checks the layering of a source tree, and exits with 1 after naming each line that breaks it.

Usage: check_includes.py ROOT
"""

import posixpath
import re
import sys
from collections.abc import Iterator
from pathlib import Path

# A layer includes itself and those of a lower rank.
RANKS = {"common": 0, "challenges": 1, "verifier": 2, "solvers": 2, "arena": 3, "runs": 4, "contest": 5, "cli": 6}
RANKS["python"] = RANKS["contest"]
# Their subfolders belong to particular challenges. All else is the framework.
BY_CHALLENGE = ("challenges", "verifier", "solvers")
# It offers the built-in solvers to Python by name.
PYTHONS_LIBRARY = Path("python/native/library.cpp")
INCLUDE = re.compile(r'\s*#\s*include\s*["<]([^">]+)[">]')
CHALLENGE_NAME = re.compile(r'static constexpr std::string_view name = "(\w+)"')


def belongs_to_a_challenge(path: Path) -> bool:
    return path.parts[0] in BY_CHALLENGE and len(path.parts) > 2


def is_tig_protocol(path: Path) -> bool:
    return "tig" in re.split(r"[/_.]", path.as_posix())


def included_by(root: Path, file: Path, line: str) -> Path | None:
    """The file of this tree that the line includes, looking beside the including file first as a compiler does."""
    match = INCLUDE.match(line)
    choices = [Path(posixpath.normpath(folder / match[1])) for folder in (file.parent, Path())] if match else []
    return next((path for path in choices if (root / path).is_file() and not path.is_absolute()), None)


def faults_in(root: Path, file: Path, names: set[str]) -> Iterator[str]:
    layer = file.parts[0]
    is_framework = not belongs_to_a_challenge(file) and not is_tig_protocol(file) and file != PYTHONS_LIBRARY
    for number, line in enumerate((root / file).read_text().splitlines(), 1):
        target = included_by(root, file, line)
        named = names.intersection(re.findall(r"[a-z]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", line).lower()))
        if target and target.parts[0] != layer and RANKS.get(target.parts[0], len(RANKS)) >= RANKS[layer]:
            yield f"{file}:{number}: {layer}/ may not include {target}"
        elif is_framework and target and belongs_to_a_challenge(target):
            yield f"{file}:{number}: the framework may not include {target}"
        elif is_framework and named:
            yield f"{file}:{number}: the framework may not name the challenge {min(named)}"


def main(root: Path) -> int:
    sources = (path for layer in RANKS for path in (root / layer).rglob("*"))
    files = sorted(path.relative_to(root) for path in sources if path.suffix in (".cpp", ".hpp", ".cu", ".cuh"))
    names = {name for path in root.glob("challenges/*/*.hpp") for name in CHALLENGE_NAME.findall(path.read_text())}
    faults = [fault for file in files for fault in faults_in(root, file, names)]
    if not names:
        faults.append(f"{root} holds no challenge")
    print("\n".join(faults) or f"{len(files)} files keep to their layers; challenges: {', '.join(sorted(names))}")
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1])))
