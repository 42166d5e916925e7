"""A contest on a loopback port of its own, and a client that shares no code with the product."""

import hashlib
import http.client
import json
import os
import signal
import subprocess
import tempfile
import time
import unittest
from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

REPOSITORY = Path(__file__).resolve().parents[2]
PROGRAM = Path(os.environ.get("SEEDJUDGE", REPOSITORY / "build/seedjudge")).resolve()
Found = TypeVar("Found")

# A path of eight nodes, to be cut in two halves.
PATH_HGR = "7 8\n" + "".join(f"{node} {node + 1}\n" for node in range(1, 8))
ONE_CUT = b"0\n0\n0\n0\n1\n1\n1\n1\n"
TWO_CUTS = b"0\n0\n1\n1\n1\n1\n0\n0\n"
UNBALANCED = b"0\n" * 8

# An external solver that deals the nodes out in turn.
DEAL = 'seq {nodes} | awk "{ print NR % {parts} }" > {solution}'

RULES = """
title = Test <b>contest</b>
requests_per_second = 100000
attempts_per_day = 100000
nonces = 1..64
max_upload = 1M
challenge = hypergraph
track = n_h_edges=128

[fresh]

[sampled]
sample = 2

[seeded]
seed = known
instances = 2

[path]
track = parts=2,epsilon=0
input = path.hgr

[timed]
challenge = transpose
track = family=uniform,n=200
"""


def wait_for(condition: Callable[[], Found | None], seconds: float = 120) -> Found:
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError("the condition did not come true")
        time.sleep(0.02)
    return found


def enter(test: unittest.TestCase | type[unittest.TestCase], context: AbstractContextManager[Found]) -> Found:
    """Until the test or its class ends. Ubuntu 22.04's Python has no `enterContext`."""
    entered = context.__enter__()
    (test.addClassCleanup if isinstance(test, type) else test.addCleanup)(context.__exit__, None, None, None)
    return entered


def sha256(data: bytes) -> bytes:
    return hashlib.sha256(data).digest()


def merkle(files: list[bytes], nonce: int) -> tuple[str, str]:
    """The root, and the nonce's branch, as the documentation defines them."""
    nodes = [sha256(b"\0" + sha256(file)) for file in files]
    branch = []
    level = 0
    while len(nodes) > 1:
        if (sibling := (nonce >> level) ^ 1) < len(nodes):
            branch.append(f"{level}.{nodes[sibling].hex()}")
        pairs = [nodes[first : first + 2] for first in range(0, len(nodes), 2)]
        nodes = [sha256(b"\1" + b"".join(pair)) if len(pair) == 2 else pair[0] for pair in pairs]
        level += 1
    return nodes[0].hex(), "-".join(branch)


@dataclass
class Answer:
    status: int
    headers: http.client.HTTPMessage
    body: bytes

    def json(self) -> Any:
        return json.loads(self.body)

    def refusal(self) -> tuple[int, str]:
        return self.status, self.json().get("code")


@dataclass(frozen=True)
class Error:
    """What a command that failed has printed."""

    code: str
    message: str

    def expect(self, code: str, *facts: object) -> None:
        assert self.code == code and all(str(fact) in self.message for fact in facts), self


class Contest:
    """Serves the folder `data` from the start of a `with` block to its end."""

    def __init__(self, rules: str | None = RULES, options: tuple[str, ...] = ()) -> None:
        self._scratch = tempfile.TemporaryDirectory(prefix="seedjudge-contest-")
        self.folder = Path(self._scratch.name)
        self.data = self.folder / "data"
        self.log = self.folder / "log"
        self.options = options
        self.port = 0
        self.url = ""
        self.environment: dict[str, str] = {}  # For every process that is started from now on.
        self.data.mkdir()
        if rules:
            (self.data / "contest.ini").write_text(rules)
            (self.data / "path.hgr").write_text(PATH_HGR)

    def __enter__(self) -> "Contest":
        self.start()
        return self

    def __exit__(self, *_: object) -> None:
        self.stop(signal.SIGKILL)
        self._scratch.cleanup()

    def start(self, open_files: int | None = None) -> None:
        limited = ["prlimit", f"--nofile={open_files}"] if open_files else []
        with self.log.open("ab") as log:
            words = [*limited, PROGRAM, "serve", "--data", self.data, "--port", str(self.port), "--json", *self.options]
            self.process = subprocess.Popen(
                list(map(str, words)),
                stdout=subprocess.PIPE,
                stderr=log,
                cwd=self.folder,
                env=os.environ | self.environment,
            )
        assert self.process.stdout
        with self.process.stdout as output:
            ready = json.loads(output.readline())
        assert "url" in ready, ready
        self.url = ready["url"]
        self.port = int(self.url.rpartition(":")[2])

    def stop(self, how: signal.Signals = signal.SIGTERM) -> int:
        self.process.send_signal(how)
        return self.process.wait()

    def add_boards(self, lines: str) -> None:
        """Appends to the contest file, and restarts the server."""
        self.stop()
        with (self.data / "contest.ini").open("a") as rules:
            rules.write(lines)
        self.start()

    def edit_rules(self, old: str, new: str) -> None:
        """Edits the contest file, and waits until the running server has read it, or has refused it."""
        logged = self.log.stat().st_size
        rules = self.data / "contest.ini"
        assert old in rules.read_text(), old
        rules.write_text(rules.read_text().replace(old, new))
        wait_for(lambda: b"rules" in self.log.read_bytes()[logged:])

    def spawn(self, *words: object, token: str = "", log: bool = False) -> "subprocess.Popen[str]":
        """Starts the program in the scratch folder, as an entrant of this contest who has no GPU.

        With `log`, its standard error goes to a file, so that it may run for long without a reader.
        """
        environment = {
            "SEEDJUDGE_SERVER": self.url,
            "SEEDJUDGE_TOKEN": token,
            "XDG_CACHE_HOME": str(self.folder / "cache"),
            "CUDA_VISIBLE_DEVICES": "",
        }
        with (self.folder / "clients.log").open("a") as file:
            return subprocess.Popen(
                list(map(str, (PROGRAM, *words, "--json"))),
                cwd=self.folder,
                env=os.environ | environment | self.environment,
                stdout=subprocess.PIPE,
                stderr=file if log else subprocess.PIPE,
                text=True,
            )

    def run(self, *words: object, token: str = "", status: int = 0) -> Any:
        return outcome(self.spawn(*words, token=token), status)

    def error(self, *words: object, token: str = "", status: int = 2) -> Error:
        report = self.run(*words, token=token, status=status)
        return Error(report["code"], report["error"])

    def token(self, name: str) -> str:
        return str(self.run("contest", "token", name, "--data", self.data)["token"])

    def request(self, method: str, path: str, body: object = None, token: str = "", **headers: str) -> Answer:
        """A path without a leading slash is one of the API."""
        headers = {name.replace("_", "-"): value for name, value in headers.items()}
        if token:
            headers["Authorization"] = f"Bearer {token}"
        data = body if body is None or isinstance(body, bytes) else json.dumps(body).encode()
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=60)
        try:
            connection.request(method, path if path.startswith("/") else f"/api/v1/{path}", data, headers)
            response = connection.getresponse()
            return Answer(response.status, response.headers, response.read())
        finally:
            connection.close()

    def get(self, path: str, token: str = "") -> Any:
        answer = self.request("GET", path, token=token)
        assert answer.status == 200, answer
        return answer.json()

    def register(self, token: str, board: str, nonces: int) -> Answer:
        registration = {"board": board, "solver": "by hand", "nonces": nonces, "key": os.urandom(8).hex()}
        return self.request("POST", "attempts", registration, token)

    def send(self, token: str, file: bytes, board: str = "path") -> Answer:
        return self.request("POST", f"boards/{board}/solutions?solver=file", file, token)

    def verdict(self, attempt: int) -> Any:
        return wait_for(lambda: found if "finished" in (found := self.get(f"attempts/{attempt}")) else None)

    def drain(self) -> None:
        wait_for(lambda: self.get("health")["queued"] == 0, seconds=3600)


def outcome(process: "subprocess.Popen[str]", status: int = 0) -> Any:
    output, errors = process.communicate()
    assert process.returncode == status, (process.args, process.returncode, output, errors)
    return json.loads(output)
