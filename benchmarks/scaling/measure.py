"""Runs a shell command with the program on its PATH, and says what it cost."""

import os
import subprocess
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Cost:
    status: int
    output: str
    wall_seconds: float
    cpu_seconds: float
    peak_mb: float


def measure(program: Path, folder: str, command: str) -> Cost:
    path = f"{program.resolve().parent}:{os.environ['PATH']}"
    environment = os.environ | {"PATH": path, "CUDA_VISIBLE_DEVICES": ""}
    with tempfile.TemporaryFile("w+", errors="replace") as output:
        start = time.monotonic()
        shell = subprocess.Popen(["bash", "-c", command], cwd=folder, env=environment, stdout=output, stderr=output)
        _, status, usage = os.wait4(shell.pid, 0)
        wall_seconds = time.monotonic() - start
        shell.returncode = os.waitstatus_to_exitcode(status)
        output.seek(0)
        cpu_seconds = usage.ru_utime + usage.ru_stime
        return Cost(shell.returncode, output.read(), wall_seconds, cpu_seconds, usage.ru_maxrss * 1024 / 1e6)
