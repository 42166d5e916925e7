"""Kills a server again and again while clients upload, and compares what it acknowledged with what it has."""

import http.client
import itertools
import random
import signal
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any

from harness import ONE_CUT, Contest, merkle, sha256, wait_for


@dataclass
class Tally:
    acknowledged: int = 0  # Solutions.
    interrupted: int = 0  # Requests that had reached the server when it died.
    lost: int = 0
    doubled: int = 0


class Uploader:
    """Alternates between a fixed board and the whole protocol, and sends again only what got no answer."""

    def __init__(self, contest: Contest, name: str) -> None:
        self.contest = contest
        self.name = name
        self.token = contest.token(name)
        self.files_of: dict[int, list[bytes]] = {}
        self.interrupted = 0

    def persist(self, method: str, path: str, body: object) -> Any:
        while True:
            try:
                answer = self.contest.request(method, path, body, self.token)
            except (OSError, http.client.HTTPException) as error:
                self.interrupted += not isinstance(error, ConnectionRefusedError)
                time.sleep(0.02)
                continue
            assert answer.status == 200, answer
            return answer.json()

    def upload_until(self, stop: threading.Event) -> None:
        for number in itertools.takewhile(lambda _: not stop.is_set(), itertools.count()):
            files = [f"% {self.name} {number} {nonce} {'.' * 20_000}\n".encode() + ONE_CUT for nonce in range(2)]
            if number % 2 == 0:
                self.files_of[self.persist("POST", "boards/path/solutions?solver=s", files[0])["id"]] = files[:1]
                continue
            registration = {"board": "fresh", "solver": "s", "nonces": len(files), "key": str(number)}
            attempt = self.persist("POST", "attempts", registration)["id"]
            self.persist("PUT", f"attempts/{attempt}/root", {"root": merkle(files, 0)[0]})
            for nonce, file in enumerate(files):
                self.persist("PUT", f"attempts/{attempt}/solutions/{nonce}?branch={merkle(files, nonce)[1]}", file)
            self.files_of[attempt] = files


def upload_through_kills(contest: Contest, clients: int, kills: int) -> Tally:
    uploaders = [Uploader(contest, f"client {number}") for number in range(clients)]
    stop = threading.Event()
    pauses = random.Random(1)
    with ThreadPoolExecutor(clients) as pool:
        running = [pool.submit(uploader.upload_until, stop) for uploader in uploaders]
        for _ in range(kills):
            size = contest.log.stat().st_size
            wait_for(lambda: contest.log.stat().st_size > size)  # noqa: B023
            time.sleep(pauses.uniform(0, 0.1))
            contest.stop(signal.SIGKILL)
            contest.start()
        stop.set()
        for future in running:
            future.result()
    contest.drain()

    tally = Tally(interrupted=sum(uploader.interrupted for uploader in uploaders))
    on_disk = Counter(sha256(file.read_bytes()) for file in (contest.data / "uploads").iterdir())
    counted: Counter[str] = Counter()
    for board in ("path", "fresh"):
        for standing in contest.get(f"boards/{board}/leaderboard", uploaders[0].token)["standings"]:
            counted[standing["entrant"]] += standing["attempts"]
    for uploader in uploaders:
        tally.doubled += max(counted[uploader.name] - len(uploader.files_of), 0)
        for attempt, files in uploader.files_of.items():
            stored = contest.request("GET", f"attempts/{attempt}").json()
            results = stored["results"] if stored.get("entrant") == uploader.name else []
            # The path's solution fits no generated instance, so there the right verdict is a rejection.
            judged = sum(result["state"] == ("valid" if len(files) == 1 else "rejected") for result in results)
            tally.acknowledged += len(files)
            tally.lost += len(files) - min(judged, sum(sha256(file) in on_disk for file in files))
            tally.doubled += sum(on_disk[sha256(file)] > 1 for file in files)
    return tally
