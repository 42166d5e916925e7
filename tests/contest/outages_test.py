"""The real server is stopped, or loses its disk, while entrants' clocks run."""

import resource
import signal
import time
import unittest

from harness import DEAL, RULES, Contest, enter, merkle, outcome, sha256, wait_for

ROOT = {"root": merkle([b""], 0)[0]}


class Outages(unittest.TestCase):
    def setUp(self) -> None:
        self.contest = enter(self, Contest(RULES + "[brief]\ntime_per_nonce = 2s\n"))
        self.ada = self.contest.token("ada")

    def pause(self, seconds: float) -> None:
        self.contest.process.send_signal(signal.SIGSTOP)
        time.sleep(seconds)
        self.contest.process.send_signal(signal.SIGCONT)

    def test_a_pause_costs_neither_a_deadline_nor_a_lap(self) -> None:
        self.contest.register(self.ada, "timed", 1)
        self.contest.request("POST", "attempts/1/laps/0", {}, self.ada)
        self.contest.register(self.ada, "brief", 1)
        self.pause(3)
        self.assertEqual(self.contest.request("PUT", "attempts/2/root", ROOT, self.ada).json()["status"], "committed")
        self.contest.request("PUT", "attempts/1/laps/0", {"hash": sha256(b"").hex()}, self.ada)
        self.assertEqual(self.contest.request("PUT", "attempts/1/root", ROOT, self.ada).json()["status"], "annulled")

    def test_a_full_disk_costs_no_deadline(self) -> None:
        self.contest.register(self.ada, "brief", 1)
        resource.prlimit(self.contest.process.pid, resource.RLIMIT_FSIZE, (8192, resource.RLIM_INFINITY))
        self.assertEqual(self.contest.request("PUT", "attempts/1/root", ROOT, self.ada).status, 507)
        time.sleep(3)
        resource.prlimit(self.contest.process.pid, resource.RLIMIT_FSIZE, (resource.RLIM_INFINITY,) * 2)
        self.assertEqual(self.contest.request("PUT", "attempts/1/root", ROOT, self.ada).json()["status"], "committed")

    def test_submit_makes_another_attempt_for_one_that_was_annulled(self) -> None:
        folder = self.contest.folder
        solver = f"touch {folder}/began; until [ -e {folder}/go ]; do sleep 0.02; done; {DEAL}"
        words = ("brief", "--nonces", 1, "--no-rehearsal", "--no-sandbox", "--time-limit", 100, "--exec", solver)
        submit = enter(self, self.contest.spawn("submit", *words, token=self.ada))
        self.addCleanup(submit.kill)
        wait_for((folder / "began").exists)
        self.pause(3)
        self.assertEqual(self.contest.verdict(1)["status"], "annulled")
        (folder / "go").touch()
        report = outcome(submit)
        self.assertEqual((report["attempts"][0]["id"], report["standing"]["abandoned"]), (2, 0))


if __name__ == "__main__":
    unittest.main()
