"""These tests run against the seedjudge package that Python finds, and against that package's own program."""

import json
import subprocess
from collections.abc import Callable
from pathlib import Path
from typing import Any

import pytest

import seedjudge


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path.parent / "cache"))


@pytest.fixture
def command() -> Callable[..., Any]:
    """Runs a command line, and returns its JSON."""

    def run(line: str) -> Any:
        words = [str(Path(seedjudge.__file__).with_name("seedjudge")), *line.split(), "--json"]
        return json.loads(subprocess.run(words, stdout=subprocess.PIPE, check=False).stdout)

    return run


@pytest.fixture(scope="session")
def graph() -> seedjudge.Instance:
    return seedjudge.generate("hypergraph", "n_h_edges=1000", seed="demo", device="cpu")
