"""A plain function as a solver. It gets the same arguments as the `function` of a solver folder."""

import ctypes
import inspect
import threading
import time
import traceback
from collections.abc import Callable, Collection
from types import SimpleNamespace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import DTypeLike, NDArray

from seedjudge import _native
from seedjudge._errors import InputError
from seedjudge._instances import WrongShape, answer_of, matrices_of

Solve = Callable[[Any, "Call"], Any] | Callable[[Any], Any]
_Answer = dict[str, Any]


class _OutOfTime(BaseException):
    """Ends a function that saves an answer after its time limit."""


class Problem(SimpleNamespace):
    """An instance as a function gets it. Beyond its members, it has the SciPy matrices, and `solve` takes it."""

    __slots__ = ("_native",)
    _native: _native.Instance

    def __getattr__(self, name: str) -> Any:
        if name != "_native" and (matrix := matrices_of(self._native.challenge, vars(self), name)) is not None:
            return matrix
        raise AttributeError(f"the instance has no {name!r}; it has {', '.join(vars(self))}")

    def __reduce__(self) -> tuple[Any, ...]:
        return SimpleNamespace(**vars(self)).__reduce__()  # type: ignore[return-value]


class Call:
    """What a solver function gets besides the instance.

    `seed` is for its random choices, `settings` is a dictionary of strings, `time_limit` is in seconds or None, and
    `threads` says how many it should use. `stream` is 0, as its arrays are on the host.
    """

    stream = 0

    def __init__(
        self, settings: dict[str, str], seed: int, time_limit: float | None, threads: int, save: Callable[[Any], None]
    ) -> None:
        self.settings = settings
        self.seed = seed
        self.time_limit = time_limit
        self.threads = threads
        self._save = save

    def allocate(self, name: str, dtype: DTypeLike, size: int) -> NDArray[Any]:
        """Returns room for an array of the answer. Any other array does as well, since nothing is copied."""
        return np.empty(size, dtype)

    def save(self, answer: Any) -> None:
        """Hands over the best answer so far, which counts if time runs out. After that, it ends the function."""
        self._save(answer)


class Ending(NamedTuple):
    outcome: str
    seconds: float
    answer: _Answer | None = None
    failure: str = ""
    log: str = ""


def _printable(text: str) -> str:
    return "".join(letter if letter.isprintable() or letter in "\n\t" else "?" for letter in text)


def _crashed(error: Exception, seconds: float) -> Ending:
    """The log leaves out our own frame. Taking the frames off the error frees their arrays at once."""
    frames, error.__traceback__ = error.__traceback__ and error.__traceback__.tb_next, None
    log = _printable("".join(traceback.format_exception(type(error), error, frames))[-16000:])
    return Ending(
        "crashed", seconds, None, _printable(f"the function raised {type(error).__name__}: {error}"[:300]), log
    )


def _takes_a_call(solve: Solve) -> bool:
    """A second parameter with a default is the function's own, unless it is named `call`."""
    try:
        signature = inspect.signature(solve)
        name = list(signature.bind("instance", "call").arguments)[-1]
    except TypeError:
        return False
    except ValueError:
        return True  # A compiled function may not say what it takes.
    return name == "call" or signature.parameters[name].default is inspect.Parameter.empty


class Function:
    """The native module calls this for each instance. Whatever the function does wrong is an outcome."""

    def __init__(self, solve: Solve, settings: Collection[str]) -> None:
        self._solve: Any = solve
        self._takes_a_call = _takes_a_call(solve)
        if settings and not self._takes_a_call:
            cause = "is no keyword of the judge, and a function without the parameter `call` has no settings"
            raise InputError(f"{next(iter(settings))} {cause}", "unknown_setting")
        self._busy_threads: set[int] = set()
        self._is_interrupted = False
        self.name = "function:" + _printable(getattr(solve, "__name__", type(solve).__name__)).replace("/", "?")

    def interrupt(self) -> None:
        """Ends the function on the other threads that it runs on, since only the main one sees Ctrl-C."""
        if not self._is_interrupted:
            self._is_interrupted = True
            for thread in self._busy_threads - {threading.get_ident()}:
                ctypes.pythonapi.PyThreadState_SetAsyncExc(ctypes.c_ulong(thread), ctypes.py_object(KeyboardInterrupt))

    def __call__(self, *arguments: Any) -> Ending:
        try:
            self._busy_threads.add(threading.get_ident())
            if self._is_interrupted:
                raise KeyboardInterrupt
            return self._ending(*arguments)
        except BaseException:
            self.interrupt()
            raise
        finally:
            self._busy_threads.discard(threading.get_ident())

    def _ending(
        self,
        native: _native.Instance,
        members: dict[str, Any],
        settings: dict[str, str],
        seed: int,
        time_limit: float | None,
        threads: int,
        keep: Callable[[float, _Answer], None],
    ) -> Ending:
        saved: _Answer | None = None

        def arrays_of(solution: Any) -> _Answer:
            return answer_of(native, solution, sorts=True)

        def save(solution: Any) -> None:
            nonlocal saved
            seconds = time.perf_counter() - start
            if time_limit and seconds > time_limit:
                raise _OutOfTime
            saved = {name: array.copy() for name, array in arrays_of(solution).items()}
            keep(seconds, saved)

        instance, call = Problem(**members), Call(settings, seed, time_limit, threads, save)
        instance._native = native
        start = time.perf_counter()
        solution, crash = None, None
        try:
            solution = self._solve(instance, call) if self._takes_a_call else self._solve(instance)
        except _OutOfTime:
            pass
        except Exception as error:
            crash = error
        seconds = time.perf_counter() - start

        if time_limit and seconds > time_limit and (saved or crash is None):
            return Ending("timed_out", seconds, saved, "" if saved else "the function had saved no answer in time")
        if crash is not None:
            return _crashed(crash, seconds)
        if solution is None:
            return Ending("no_answer", seconds, None, "the function returned no answer")
        try:
            return Ending("answered", seconds, arrays_of(solution))
        except (WrongShape, InputError) as error:
            return Ending("garbled_answer", seconds, None, _printable(str(error)))
