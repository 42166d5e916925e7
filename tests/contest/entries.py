"""Solver folders and workers for a judged board."""

import io
import signal
import subprocess
import tarfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from harness import DEAL, Answer, Contest

HAS_SANDBOX = subprocess.run("bwrap --unshare-all --ro-bind / / true", shell=True, capture_output=True).returncode == 0
JUDGED = """
title = Test <b>contest</b>
requests_per_second = 100000
attempts_per_day = 100000
challenge = hypergraph
track = n_h_edges=128

[cut]
kind = judged
instances = 2
public_instances = 1
final_instances = 3
"""
# The nodes go to the parts in blocks, where DEAL deals them out in turn.
BLOCKS = 'seq 0 $(({nodes} - 1)) | awk "{ print int(\\$1 * {parts} / {nodes}) }" > {solution}'


def manifest(run: str = DEAL, build: str = "", challenge: str = "hypergraph") -> str:
    return f"challenge = {challenge}\nrun = {run}\n" + (f"build = {build}\n" if build else "")


def write_folder(folder: Path, files: dict[str, str]) -> Path:
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    return folder


def tar_of(files: dict[str, str], *others: tarfile.TarInfo, mode: str = "w") -> bytes:
    archive = io.BytesIO()
    with tarfile.open(fileobj=archive, mode=mode) as tar:
        for name, text in files.items():
            member = tarfile.TarInfo(name)
            member.size = len(text.encode())
            tar.addfile(member, io.BytesIO(text.encode()))
        for member in others:
            tar.addfile(member)
    return archive.getvalue()


def post_entry(contest: Contest, token: str, archive: bytes, board: str = "cut") -> Answer:
    return contest.request("POST", f"boards/{board}/entries?solver=mine", archive, token)


def enter_command(contest: Contest, token: str, run: str = DEAL, build: str = "", board: str = "cut") -> int:
    answer = post_entry(contest, token, tar_of({"solver.ini": manifest(run, build)}), board)
    assert answer.status == 200, answer
    return int(answer.json()["id"])


def administer(contest: Contest, *words: object, status: int = 0) -> Any:
    return contest.run("contest", *words, "--data", contest.data, status=status)


def staff_token(contest: Contest, role: str) -> str:
    return str(administer(contest, "token", f"the {role}", f"--{role}")["token"])


def work_until_idle(contest: Contest, *options: object) -> int:
    """The number of jobs that it judged."""
    return int(contest.run("worker", "--until-idle", *options, token=staff_token(contest, "worker"))["judged"])


@contextmanager
def running_worker(contest: Contest, token: str) -> Iterator["subprocess.Popen[str]"]:
    with contest.spawn("worker", token=token, log=True) as process:
        try:
            yield process
        finally:
            process.send_signal(signal.SIGKILL)
