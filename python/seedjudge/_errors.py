"""The exceptions, split by whose fault they are. A wrong solution is a verdict, and never an exception."""

import re

#: The keyword for which each file in memory stands, by the file's path.
KEYWORD_OF_FILE: dict[str, str] = {}
_KEYWORD_OF_OPTION = {"track": "track", "seed": "seed", "input": "inputs", "challenge": "challenge", "set": "settings"}
_KEYWORD_OF_OPTION |= {"exec": "command", "solver": "solver", "recount": "recount", "no-sandbox": "sandbox"}


class Error(Exception):
    """The base of our exceptions. `code` names the cause for programs; `file` and `line` say where, or are None."""

    def __init__(self, message: str, code: str = "bad_input", file: str | None = None, line: int | None = None) -> None:
        super().__init__(re.sub(r"/proc/self/fd/\d+", lambda path: KEYWORD_OF_FILE.get(path[0], path[0]), message))
        self.code = code
        self.file, self.line = (None, None) if file in KEYWORD_OF_FILE else (file, line)

    def __str__(self) -> str:
        """The library's messages name the command's options, so this adds the keywords that stand for them."""
        message = super().__str__()
        options = dict.fromkeys(re.findall(r"(?<= --)[a-z-]+", message.partition("\n")[0]))
        hints = [f"--{option} is {_KEYWORD_OF_OPTION[option]}=" for option in options if option in _KEYWORD_OF_OPTION]
        return f"{message} (in Python, {' and '.join(hints)})" if hints else message


class InputError(Error, ValueError):
    """A bad argument or instance: malformed, infeasible or past a stated limit."""


class SolverError(Error, RuntimeError):
    """A built-in solver ended without a solution."""


class MachineError(Error, RuntimeError):
    """No GPU when one was demanded, no sandbox, too little memory or a full disk."""


for _public in (Error, InputError, SolverError, MachineError):
    _public.__module__ = "seedjudge"
