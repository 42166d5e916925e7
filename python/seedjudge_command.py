"""Starts the `seedjudge` program that lies in the package. It stands apart so that it need not import NumPy."""

import os
import sys
from typing import NoReturn


def main() -> NoReturn:
    program = os.path.join(os.path.dirname(os.path.abspath(__file__)), "seedjudge", "seedjudge")
    os.execv(program, [program, *sys.argv[1:]])
