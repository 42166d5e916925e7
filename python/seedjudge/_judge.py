"""One instance: making it, solving it, and verifying a solution."""

from __future__ import annotations

import copy
import os
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property, partial
from typing import Any, Literal

from seedjudge import _native
from seedjudge._errors import InputError
from seedjudge._function import Function, Problem, Solve
from seedjudge._instances import WrongShape, answer_of, from_arrays, matrices_of, solution_of
from seedjudge._progress import Progress
from seedjudge._reports import Forms, Report, Row, Texts, row_of
from seedjudge._settings import Path, Seed, Track, texts_of, track_options

Device = Literal["auto", "cpu", "gpu"]
Recount = int | Literal["all"] | None
Solver = Path | Solve | None

# These keywords belong to the judge. Any other is a setting of the solver.
_LIMITS = ("command", "memory_limit", "process_limit", "output_limit", "share", "binary", "sandbox")
_HYPERGRAPH_ARRAYS = ("nodes", "node_weights", "edge_weights", "fixed")


class Instance(Report):
    """A problem in memory, from `generate` or `load`.

    It has the `challenge`, `track` and `instance_hash`. Its parameters and flat NumPy arrays are attributes too, under
    the names that solver functions know, and `arrays` has them all. As SciPy matrices, a hypergraph and a transpose
    have `matrix`, and a product has `a` and `b`. All of them are read-only views of the instance's own memory.
    """

    def __init__(self, make: Callable[[], _native.Instance], recipe: Callable[[], Instance]) -> None:
        self._make = make
        self._recipe = recipe

    @cached_property
    def _forms(self) -> Forms:  # type: ignore[override]
        return self._make().describe()

    @cached_property
    def arrays(self) -> dict[str, Any]:
        """The parameters and arrays by name. A challenge without arrays has `instance`, the bytes of its file."""
        return self._make().arrays()

    def save(self, file: Path) -> None:
        """Writes the instance as `seedjudge generate -o` does."""
        self._make().save(file)

    def __getattr__(self, name: str) -> Any:
        if not name.startswith("_") and name not in ("arrays", "fields"):
            if name in self.fields and not (name == "instance" and name in self.arrays):
                return self.fields[name]
            if name in self.arrays:
                return self.arrays[name]
            if (matrix := matrices_of(self.fields["challenge"], self.arrays, name)) is not None:
                return matrix
        raise AttributeError(f"this Instance has no attribute {name!r}")

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *self.arrays]

    def __reduce__(self) -> tuple[Any, ...]:
        return _remade, (self._recipe, self.instance_hash)


class _SharedInstance(Instance):
    """An instance in the user's arrays, which may change between calls."""

    @property
    def instance_hash(self) -> str:
        return str(Report(self._make().describe()).instance_hash)


def _remade(recipe: Callable[[], Instance], instance_hash: str) -> Instance:
    instance = recipe()
    if instance.instance_hash != instance_hash:
        raise InputError("the instance's files or arrays have changed since it was pickled", "file_changed")
    return instance


def _made(challenge: Path, options: dict[str, Any], recipe: Callable[[], Instance]) -> Instance:
    native, forms = _native.make({**options, "challenge": path_text(challenge)})
    instance = Instance(lambda: native, recipe)
    instance._forms = forms
    return instance


class Result(Report):
    """A verdict on a solution, from `solve` or `verify`.

    Beside the properties here, it has every field of `seedjudge solve --json`, such as `proved` and `instance_hash`.
    """

    def __init__(self, instance: _native.Instance, judged: _native.Judged) -> None:
        self._instance = instance
        self._judged = judged
        #: Whether the solution is right.
        self.valid: bool = judged.valid
        #: Higher is better, unless the challenge says otherwise. A rejection has None, as has a race for time.
        self.quality: int | float | None = judged.quality

    @cached_property
    def _forms(self) -> Forms:  # type: ignore[override]
        return self._judged.report(False)

    @cached_property
    def solution(self) -> Any:
        """The answer, valid or not, or None. It is read-only, and has the form that `verify` describes."""
        answer = self._judged.solution()
        return None if answer is None else solution_of(self._instance, answer)

    @property
    def metrics(self) -> dict[str, Any]:
        """What the verifier measured, such as a partition's `km1`."""
        return dict(self.fields["metrics"])

    @property
    def solution_hash(self) -> str | None:
        """It is None if the solution was too malformed to read."""
        return self.fields.get("solution_hash")

    @property
    def reason(self) -> str | None:
        """Why the solution was rejected, in a sentence."""
        return self.fields.get("reason")

    @property
    def code(self) -> str | None:
        """Why the solution was rejected, for programs."""
        return self.fields.get("code")

    @property
    def timings(self) -> dict[str, float]:
        """The seconds of each step, by the judge's clock."""
        return dict(self.fields.get("seconds", {}))

    @property
    def seconds(self) -> float:
        """The solver's time or, for a verdict alone, the verifier's."""
        return self.timings.get("solve", self.timings.get("verify", 0.0))

    @property
    def row(self) -> Row:
        """The result as a flat dictionary, for a data frame."""
        return {**row_of(self.fields), "seconds": self.seconds}

    def save(self, file: Path) -> None:
        """Writes a valid solution as `seedjudge solve -o` does."""
        if not self.valid or self.solution is None or "_judged" not in vars(self):
            raise InputError("only a valid solution, as solve or verify had it in memory, is saved", "unsupported")
        self._judged.save(file)

    def to_html(self) -> str:
        """Returns one self-contained page, which shows what is good or bad in the solution."""
        return (self._judged.report(True) if "_judged" in vars(self) else self._forms).page

    def __bool__(self) -> bool:
        return self.valid

    def __getstate__(self) -> dict[str, Any]:
        forms = Texts(self._forms.json, self._forms.text, self.to_html())
        return {"valid": self.valid, "quality": self.quality, "solution": self.solution, "_forms": forms}


def challenges() -> Report:
    """Lists the built-in challenges with their tracks, solvers and settings, as `seedjudge list` does."""
    return Report(_native.catalogue())


def generate(
    challenge: Path,
    track: Track = "",
    seed: Seed | None = None,
    *,
    nonce: int | None = None,
    sandbox: bool = True,
    device: Device = "auto",
    threads: int | None = None,
    progress: Progress = None,
    **keys: Any,
) -> Instance:
    """Makes the instance that follows from a track and a seed.

    `challenge` is a name, or the path of a challenge folder. The track is a text such as "n_h_edges=10000", a
    dictionary, or further keywords. A `nonce` derives another seed from the seed. With `sandbox=False`, a folder's
    programs may run even if this machine has no sandbox.
    """
    options = track_options(track, keys)
    options.update(seed=seed, nonce=nonce, sandbox=sandbox, device=device, threads=threads, progress=progress)
    recipe = partial(
        generate, challenge_name(challenge), track, seed, nonce=nonce, sandbox=sandbox, device="cpu", **keys
    )
    return _made(challenge, options, recipe)


def _is_path(value: object) -> bool:
    return isinstance(value, str) or hasattr(value, "__fspath__")


def _unshared(value: Any) -> Any:
    """Copies lists, and the lists or sets in them, so that later changes miss the instance. Arrays stay shared."""
    if not isinstance(value, (list, tuple)):
        return value
    return [copy.copy(item) if isinstance(item, (list, set)) else item for item in value]


def load(
    challenge: Path,
    inputs: Path | Sequence[Path] | Any,
    track: Track = "",
    *,
    seed: Seed | None = None,
    sandbox: bool = True,
    threads: int | None = None,
    progress: Progress = None,
    **keys: Any,
) -> Instance:
    """Makes an instance of your own files or arrays. `seed` only seeds the solver.

    `inputs` is a file, a list of files, or what `partition`, `spgemm` or `transpose` takes, with a product's factors as
    a pair. A hypergraph's keywords are those of `partition`. Arrays are shared, and checked again at each use.
    """
    again = partial(load, challenge_name(challenge), seed=seed, sandbox=sandbox)
    common = {"seed": seed, "sandbox": sandbox, "threads": threads, "progress": progress}
    files: Any = [inputs] if _is_path(inputs) else inputs
    if isinstance(files, (list, tuple)) and files and all(map(_is_path, files)):
        recipe = partial(again, [os.path.abspath(file) for file in files], track, **keys)
        return _made(challenge, {**track_options(track, keys), **common, "inputs": files, "device": "cpu"}, recipe)
    if hasattr(inputs, "__next__"):
        raise TypeError("an iterator can be read only once; make a list of it")
    inputs, keys = _unshared(inputs), {key: _unshared(value) for key, value in keys.items()}
    recipe = partial(again, inputs, track, **keys)
    arrays = {key: keys.pop(key) for key in _HYPERGRAPH_ARRAYS if challenge == "hypergraph" and key in keys}
    make = partial(from_arrays, challenge, inputs, arrays, {**track_options(track, keys), **common})
    make()
    return _SharedInstance(make, recipe)


def solver_options(solver: Solver, settings: Mapping[str, Any] | None, keywords: dict[str, Any]) -> dict[str, Any]:
    options = {key: keywords.pop(key) for key in _LIMITS if key in keywords} if keywords else {}
    options["settings"] = texts_of(settings, keywords)
    if callable(solver):
        options["function"] = Function(solver, options["settings"])
    else:
        options["solver"] = path_text(solver)
    return options


def path_text(name: Any) -> Any:
    """A name with a slash is a folder, and `pathlib` drops the slash of "./mine"."""
    return os.path.join(".", name) if isinstance(name, os.PathLike) else name


def challenge_name(challenge: Path) -> str:
    """The name of a challenge, or the path of its folder, that holds in any working folder."""
    if not _is_path(challenge):
        raise TypeError(f"a challenge is a name or the path of a folder, not {type(challenge).__name__}")
    name: str = path_text(challenge)
    return os.path.abspath(name) if "/" in name else name


def _native_of(instance: object) -> _native.Instance:
    if isinstance(instance, Instance):
        return instance._make()
    if isinstance(instance, Problem):
        return instance._native
    raise TypeError(f"the instance must come from generate or load, and not be a {type(instance).__name__}")


def solve(
    instance: Instance,
    solver: Solver = None,
    *,
    settings: Mapping[str, Any] | None = None,
    time_limit: float | None = None,
    solver_seed: Seed | None = None,
    verifier_seed: Seed | None = None,
    recount: Recount = None,
    device: Device = "auto",
    threads: int | None = None,
    progress: Progress = None,
    **keywords: Any,
) -> Result:
    """Solves an instance, and verifies the solution.

    `solver` is the name of a built-in one, the path of a solver folder, or a function of `(instance, call)` or of the
    instance alone. By default it is the best for the device. `command` gives a shell command instead.

    `memory_limit`, `process_limit`, `output_limit`, `share`, `binary` and `sandbox` mean what they do on the command
    line. Any other keyword is a setting of the solver, such as `effort="fast"`, and so is each item of `settings`.
    """
    native = _native_of(instance)
    options: dict[str, Any] = {
        "time_limit": time_limit,
        "solver_seed": solver_seed,
        "verifier_seed": verifier_seed,
        "recount": recount,
        "device": device,
        "threads": threads,
        "progress": progress,
    }
    if solver is not None or settings or keywords:
        options.update(solver_options(solver, settings, keywords))
    return Result(native, native.solve(options))


def verify(
    instance: Instance,
    solution: Any,
    *,
    verifier_seed: Seed | None = None,
    recount: Recount = None,
    threads: int | None = None,
    progress: Progress = None,
) -> Result:
    """Passes a verdict on a solution, on the CPU. A wrong or malformed one gives a result that is not valid.

    A partition is an array with the part of each node, and a product or a transpose is a SciPy or NumPy matrix. A
    solution of any challenge may also be a dictionary of its arrays, the path of a file, or the bytes of one.
    """
    native = _native_of(instance)
    options = {"verifier_seed": verifier_seed, "recount": recount, "threads": threads, "progress": progress}
    if _is_path(solution):
        return Result(native, native.verify_file(solution, options))
    if isinstance(solution, (bytes, bytearray)):
        return Result(native, native.verify_bytes(bytes(solution), options))
    try:
        judged = native.verify_arrays(answer_of(native, solution, sorts=False), options)
        # SciPy leaves the columns of a product unsorted, which does not make it another matrix.
        if judged.code == "columns_out_of_order":
            judged = native.verify_arrays(answer_of(native, solution, sorts=True), options)
    except WrongShape as error:
        judged = native.reject(str(error), options)
    return Result(native, judged)
