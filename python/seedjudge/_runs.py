"""Many instances: run folders, as the command line writes and reads them."""

from __future__ import annotations

import operator
import os
import pathlib
import shutil
import tempfile
import weakref
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Literal

from seedjudge import _native
from seedjudge._errors import InputError
from seedjudge._instances import solution_of
from seedjudge._judge import Device, Recount, Solver, challenge_name, path_text, solver_options
from seedjudge._progress import Progress
from seedjudge._reports import Report, Table
from seedjudge._settings import Path, Seed, Track, track_options


def _remove(folder: pathlib.Path, maker: int) -> None:
    """A forked child must leave its parent's folder alone."""
    if os.getpid() == maker:
        shutil.rmtree(folder, ignore_errors=True)


class _Scratch:
    """A temporary folder that lasts as long as this object. A pickle carries its files."""

    def __init__(self, files: Mapping[str, bytes] | None = None) -> None:
        self.path = path = pathlib.Path(tempfile.mkdtemp(prefix="seedjudge-"))
        weakref.finalize(self, _remove, path, os.getpid())
        for name, data in (files or {}).items():
            (path / name).parent.mkdir(parents=True, exist_ok=True)
            (path / name).write_bytes(data)

    def __reduce__(self) -> tuple[Any, ...]:
        files = (file for file in self.path.rglob("*") if file.is_file())
        return _Scratch, ({str(file.relative_to(self.path)): file.read_bytes() for file in files},)


class Run(Table):
    """A run's folder at a glance, from `run` or `show`.

    It is a sequence of `results`, with a row for each nonce. It has every field of `seedjudge show --json`, such as
    `valid`, `failed` and `root`, and can stand wherever a path does.
    """

    def __init__(self, path: Path, named: dict[str, Any], options: dict[str, Any], scratch: _Scratch | None) -> None:
        super().__init__(_native.show(path, options))
        self._named = named
        self._scratch = scratch
        self._path = pathlib.Path(path).relative_to(scratch.path) if scratch else pathlib.Path(path).absolute()

    @property
    def path(self) -> pathlib.Path:
        """The folder. Without `out`, it is deleted with this object."""
        return self._scratch.path / self._path if self._scratch else self._path

    @property
    def score(self) -> float | None:
        """One number to tune on, in which failures count. It is None until every nonce has a verdict."""
        return self.fields.get("score")

    def solution(self, nonce: int) -> Any:
        """Reads a stored solution, in the form that `Result.solution` has."""
        return solution_of(*_native.stored_solution(self.path, {**self._named, "nonce": nonce}))

    def __fspath__(self) -> str:
        return str(self.path)


class Comparison(Table):
    """Runs, ranked on the instances that they share.

    It is a sequence of `results`, with a row for each instance and run. It has every field of
    `seedjudge compare --json`, such as `verdict`, `leader`, `runs` and `pairs`.
    """

    @property
    def winner(self) -> str | None:
        """The name of the run that is better than all others, if the evidence shows one."""
        return self.fields.get("winner")


class Audit(Report):
    """The outcome of an audit, with every field of `seedjudge audit --json`, such as `proved` and `faults`."""

    @property
    def valid(self) -> bool:
        """Whether the run passed."""
        return bool(self.fields["valid"])

    def __bool__(self) -> bool:
        return self.valid


def _nonces_text(nonces: Iterable[int] | str) -> str:
    if isinstance(nonces, str):
        return nonces
    if isinstance(nonces, range) and nonces.step == 1 and nonces:
        return f"{nonces.start}..{nonces.stop - 1}"
    if not isinstance(nonces, Iterable):
        raise TypeError(f"nonces must be a range, a list or a text, such as range({nonces!r})")
    stretches: list[list[int]] = []
    for nonce in sorted(map(operator.index, nonces)):
        if stretches and stretches[-1][1] + 1 == nonce:
            stretches[-1][1] = nonce
        else:
            stretches.append([nonce, nonce])
    if not stretches:
        raise InputError("nonces is empty; a run needs at least one", "missing_argument")
    return ",".join(f"{first}..{last}" for first, last in stretches)


def run(
    challenge: Path,
    track: Track = "",
    seed: Seed | None = None,
    *,
    nonces: Iterable[int] | str = range(30),
    solver: Solver = None,
    settings: Mapping[str, Any] | None = None,
    inputs: Path | Sequence[Path] | None = None,
    out: Path | None = None,
    resume: bool = False,
    time_limit: float | None = None,
    jobs: int | None = None,
    keep: int | str | Literal["all", "none"] | None = None,
    shard: tuple[int, int] | None = None,
    sign: Path | None = None,
    reuse: Path | None = None,
    repair: bool = False,
    recount: Recount = None,
    device: Device = "auto",
    threads: int | None = None,
    progress: Progress = None,
    **keywords: Any,
) -> Run:
    """Solves and verifies a batch of nonces, and leaves a receipt in the folder `out`, as `seedjudge run` does.

    The solver and its keywords are those of `solve`. Without `out`, the folder is temporary. A folder that holds the
    same job is resumed. Nothing can tell whether a function has changed, so its run resumes only with `resume=True`.
    The track's keys go in `track`, and not in keywords. A function solves one nonce at a time, on the caller's thread,
    unless `jobs` says otherwise.
    """
    options = {**track_options(track), **solver_options(solver, settings, keywords)}
    if callable(solver) and not resume and (reuse or (out and os.path.isdir(out) and os.listdir(out))):
        message = f"{reuse or out} may hold results of another version of this function"
        raise InputError(f"{message}; choose a new folder, or pass resume=True if it is unchanged", "different_job")
    options.update(seed=seed, nonces=_nonces_text(nonces), inputs=inputs, time_limit=time_limit, keep=keep)
    options.update(jobs=1 if jobs is None and callable(solver) else jobs, sign=sign, reuse=reuse, repair=repair)
    options.update(shard=shard and "/".join(map(str, shard)), recount=recount)
    options.update(device=device, threads=threads, progress=progress)
    scratch = _Scratch() if out is None else None
    if scratch:
        # A comparison calls each run by its folder's name.
        name = options["function"].name if callable(solver) else os.path.basename(options["solver"] or "")
        words = [name.removeprefix("function:"), *(f"{key}={text}" for key, text in options["settings"].items())]
        out = scratch.path / (
            " ".join(words).replace("/", "_").strip(". ").encode()[:80].decode(errors="ignore") or "run"
        )
    assert out is not None
    named = _named(out, challenge, options.get("sandbox", True))
    _native.run(out, {**options, **named, "challenge": path_text(challenge)})
    return Run(out, named, {"threads": threads, "progress": progress}, scratch)


def show(run: Path, *, challenge: Path | None = None, log: bool = False) -> Run:
    """Opens a run's folder, or an archive of it. With `log`, each row has what the solver printed.

    It reports the verdicts that the run records. `challenge` is as for `audit`, and only `Run.solution` needs it.
    """
    return Run(run, _named(run, challenge), {"log": log}, run._scratch if isinstance(run, Run) else None)


def _named(run: Path, challenge: Path | None, sandbox: bool = True) -> dict[str, Any]:
    """The options that open the challenge which the user has named for this run, from any working folder."""
    if challenge is None:
        return run._named if isinstance(run, Run) else {}
    return {"challenge": challenge_name(challenge), "sandbox": sandbox}


def compare(
    *runs: Path | Sequence[Path], confidence: float = 0.95, threads: int | None = None, progress: Progress = None
) -> Comparison:
    """Ranks two or more runs on the instances that they share, and says whether one is better."""
    paths: list[Any] = [path for item in runs for path in (item if isinstance(item, (list, tuple)) else [item])]
    return Comparison(_native.compare(paths, {"confidence": confidence, "threads": threads, "progress": progress}))


def audit(
    run: Path,
    *,
    challenge: Path | None = None,
    sample: int | None = None,
    root: str | None = None,
    key: Path | None = None,
    partial: bool = False,
    replay: bool = False,
    solver: Solver = None,
    settings: Mapping[str, Any] | None = None,
    time_limit: float | None = None,
    recount: Recount = None,
    device: Device = "auto",
    threads: int | None = None,
    progress: Progress = None,
    **keywords: Any,
) -> Audit:
    """Checks a run's receipt, and verifies its solutions again, as `seedjudge audit` does.

    A run never names code to execute, so give `challenge` if that is a folder which this process has not used.
    With `replay`, the run's solver or the `solver` given solves each nonce again.
    """
    if not replay and (solver or settings or keywords.keys() - {"sandbox"} or time_limit):
        raise InputError("a solver and its settings go only with replay=True", "conflicting_options")
    named = _named(run, challenge, keywords.get("sandbox", True))
    # A run's own leave to go without a sandbox does not extend to a solver that is replayed.
    options = {**named, **({"sandbox": True} if replay else {}), **solver_options(solver, settings, keywords)}
    options.update(sample=sample, root=root, key=key, partial=partial)
    options.update(replay=replay, time_limit=time_limit, recount=recount)
    options.update(device=device, threads=threads, progress=progress)
    return Audit(_native.audit(run, options))
