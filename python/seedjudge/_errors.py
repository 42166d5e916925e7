"""The exceptions, split by whose fault they are. A wrong solution is a verdict, and never an exception."""


class Error(Exception):
    """The base of our exceptions. `code` names the cause for programs; `file` and `line` say where, or are None."""

    def __init__(self, message: str, code: str = "bad_input", file: str | None = None, line: int | None = None) -> None:
        super().__init__(message)
        self.code = code
        self.file = file
        self.line = line


class InputError(Error, ValueError):
    """A bad argument or instance: malformed, infeasible or past a stated limit."""


class SolverError(Error, RuntimeError):
    """A built-in solver ended without a solution."""


class MachineError(Error, RuntimeError):
    """No GPU when one was demanded, no sandbox, too little memory or a full disk."""


for _public in (Error, InputError, SolverError, MachineError):
    _public.__module__ = "seedjudge"
