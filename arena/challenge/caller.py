"""Makes a challenge's Python function behave as a generator or verifier in any other language does.

It starts anew for each instance, so it imports only what the interpreter has loaded anyway.
"""

from __future__ import annotations

import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

TRACK_TYPES = {"whole": int, "real": float, "text": str}


def setting(name: str) -> str:
    return os.environ[f"SEEDJUDGE_{name.upper()}"]


def load(file: str, name: str) -> Any:
    path = os.path.abspath(file)
    sys.path[0] = os.path.dirname(path)
    module = type(sys)(os.path.basename(path)[: -len(".py")])
    module.__file__ = path
    sys.modules.setdefault(module.__name__, module)
    with open(path, "rb") as source:
        exec(compile(source.read(), file, "exec", dont_inherit=True), module.__dict__)
    if not callable(function := getattr(module, name, None)):
        sys.exit(f"{file} has no function '{name}'")
    return function


def bytes_of(content: object) -> bytes:
    if not isinstance(content, (str, bytes)):
        sys.exit(f"it must return str or bytes, or a pair of instance and secret, but it returned {content!r:.200}")
    return content.encode() if isinstance(content, str) else content


def generate(function: Callable[..., object], keys: list[str]) -> bytes:
    track = {key: TRACK_TYPES[kind](setting(key)) for key, kind in (word.split(":") for word in keys)}
    with open(os.path.join(os.path.dirname(setting("secret")), "python"), "wb") as note:
        note.write(os.fsencode(sys.executable))
    made = function(int(setting("seed"), 16), **track)
    if not (isinstance(made, tuple) and len(made) == 2):
        return bytes_of(made)
    with open(setting("secret"), "wb") as secret:
        secret.write(bytes_of(made[1]))
    return bytes_of(made[0])


def number_text(number: Any) -> str:
    # A truth value, NumPy's included, would turn "wrong" into a valid solution of quality 0.
    if type(number).__name__ in ("bool", "bool_") or not hasattr(number, "__float__"):
        sys.exit(f"it must return a number, or a str that says what is wrong, but it returned {number!r:.200}")
    return str(number.__index__()) if hasattr(number, "__index__") else repr(float(number))


def verify(function: Callable[..., object], is_binary: bool) -> bytes:
    contents: list[str | bytes] = []
    for path in filter(os.path.exists, map(setting, ("instance", "solution", "secret"))):
        with open(path, "rb") as file:
            contents.append(file.read() if is_binary else file.read().decode(errors="replace"))
    found = function(*contents)
    if isinstance(found, str):
        return f"rejected {found}".encode(errors="replace")
    has_metrics = isinstance(found, tuple) and len(found) == 2 and isinstance(found[1], dict)
    quality, metrics = found if has_metrics and isinstance(found, tuple) else (found, {})
    lines = ["valid" if quality is True else f"valid {number_text(quality)}"]
    return "\n".join(lines + [f"{name} {number_text(value)}" for name, value in metrics.items()]).encode()


def main(role: str, form: str, *keys: str) -> None:
    # What the function prints is no part of its answer.
    output = os.dup(1)
    os.dup2(2, 1)
    file, name = os.environ["SEEDJUDGE_FUNCTION"].rsplit(":", 1)
    sys.argv = [file]
    try:
        function = load(file, name)
        answer = generate(function, list(keys)) if role == "generator" else verify(function, form == "binary")
    except Exception as error:
        frames = error.__traceback__
        while frames and frames.tb_frame.f_globals is globals():
            frames = frames.tb_next
        sys.excepthook(type(error), error.with_traceback(frames), frames)
        sys.exit(1)
    with open(output, "wb") as stream:
        stream.write(answer)


if __name__ == "__main__":
    main(*sys.argv[1:])
