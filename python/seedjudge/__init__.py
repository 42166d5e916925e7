"""Generates, solves and verifies computational challenges, and offers their solvers as a library.

>>> instance = generate("hypergraph", "n_h_edges=10000", seed="demo")
>>> result = solve(instance, effort="fast")
>>> verify(instance, result.solution).valid
True
"""

import os
import sys

from seedjudge import _native
from seedjudge._errors import Error, InputError, MachineError, SolverError
from seedjudge._function import Call
from seedjudge._judge import Instance, Result, challenges, generate, load, solve, verify
from seedjudge._library import kronecker, partition, release_gpu_memory, spgemm, transpose
from seedjudge._reports import Report
from seedjudge._runs import Audit, Comparison, Run, audit, compare, run, show

__all__ = [
    "Audit",
    "Call",
    "Comparison",
    "Error",
    "InputError",
    "Instance",
    "MachineError",
    "Report",
    "Result",
    "Run",
    "SolverError",
    "audit",
    "challenges",
    "compare",
    "generate",
    "has_gpu_code",
    "kronecker",
    "load",
    "partition",
    "release_gpu_memory",
    "run",
    "show",
    "solve",
    "spgemm",
    "transpose",
    "verify",
]
__version__: str = _native.version
has_gpu_code: bool = _native.has_gpu_code

# A solver that needs a process of its own gets the package's program. A wheel keeps its libraries beside the package.
_package = os.path.dirname(os.path.realpath(__file__))
_native.serve_through(list(filter(os.path.exists, [f"{_package}/seedjudge", _package, f"{_package}.libs"])))

# A notebook's kernel often runs in an environment that was never activated. Solvers and challenges still get it.
_programs = os.path.dirname(sys.executable or "")
_is_in_environment = sys.prefix != sys.base_prefix or os.path.isdir(f"{sys.prefix}/conda-meta")
if _is_in_environment and _programs not in os.get_exec_path():
    _native.search_first(_programs)
