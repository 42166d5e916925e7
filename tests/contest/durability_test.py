"""What the server has acknowledged outlasts kills, a full disk, a backup and later versions."""

import os
import resource
import shutil
import signal
import sqlite3
import unittest
from contextlib import closing
from pathlib import Path

from harness import DEAL, ONE_CUT, PATH_HGR, REPOSITORY, TWO_CUTS, Contest, enter, outcome, wait_for
from kills import upload_through_kills

# It notes each run of a solver, and from the third on holds it up until the test lets it go. Its files are not
# named in the command, where they would be a part of the solver's version.
GATE = """echo >> "$RUNS"
until [ -e "$GO" ] || [ $(wc -l < "$RUNS") -lt 3 ]; do sleep 0.02; done
"""


def lines_in(file: Path) -> int:
    return file.read_text().count("\n") if file.exists() else 0


class Durability(unittest.TestCase):
    def setUp(self) -> None:
        self.contest = enter(self, Contest())
        self.ada = self.contest.token("ada")

    def start_gated_submit(self) -> tuple[object, ...]:
        self.contest.environment = {name.upper(): str(self.contest.folder / name) for name in ("runs", "go")}
        words = ("submit", "fresh", "--nonces", 4, "--no-rehearsal", "--no-sandbox", "--exec", GATE + DEAL)
        self.submit = enter(self, self.contest.spawn(*words, token=self.ada))
        self.addCleanup(self.submit.kill)
        wait_for(lambda: lines_in(self.contest.folder / "runs") == 3)
        return words

    def test_kills_during_uploads_lose_nothing_and_double_nothing(self) -> None:
        tally = upload_through_kills(self.contest, clients=4, kills=4)
        self.assertGreaterEqual(tally.acknowledged, 4)
        self.assertEqual((tally.lost, tally.doubled), (0, 0))

    def test_submit_waits_for_a_server_that_died(self) -> None:
        self.start_gated_submit()
        self.contest.stop(signal.SIGKILL)
        (self.contest.folder / "go").touch()
        wait_for(lambda: len(list(self.contest.folder.glob("cache/seedjudge/*/*solution*"))) == 4)
        self.contest.start()
        self.assertEqual(outcome(self.submit)["standing"]["attempts"], 1)

    def test_a_killed_submit_goes_on_where_it_stopped(self) -> None:
        words = self.start_gated_submit()
        self.submit.kill()
        (self.contest.folder / "go").touch()
        standing = self.contest.run(*words, token=self.ada)["standing"]
        self.assertEqual((standing["attempts"], standing["instances"]), (1, 4))
        self.assertEqual(lines_in(self.contest.folder / "runs"), 5)
        self.assertEqual(list(self.contest.folder.glob("cache/seedjudge/*")), [])

    def test_a_full_disk_refuses_uploads_and_keeps_the_queue(self) -> None:
        contest = self.contest

        def limit_files(size: int) -> None:
            resource.prlimit(contest.process.pid, resource.RLIMIT_FSIZE, (size, resource.RLIM_INFINITY))

        # A verifier that is stopped holds its task while the disk fills.
        contest.stop()
        contest.options = ("--verifiers", "1")
        contest.start()
        contest.verdict(contest.send(self.ada, TWO_CUTS).json()["id"])
        verifier = self.verifier()
        os.kill(verifier, signal.SIGSTOP)
        acknowledged = contest.send(self.ada, ONE_CUT).json()["id"]
        limit_files(8192)
        os.kill(verifier, signal.SIGCONT)

        for file in (b"\n" + ONE_CUT, b"\n" * 10_000 + ONE_CUT):  # The database fails, then the file.
            self.assertEqual(contest.send(self.ada, file).refusal(), (507, "cannot_store"))
        self.assertEqual(contest.get("boards/path/leaderboard")["standings"][0]["score"], -2)
        self.assertEqual(contest.get("health")["queued"], 1)
        limit_files(resource.RLIM_INFINITY)
        self.assertEqual(contest.verdict(acknowledged)["status"], "accepted")
        self.assertEqual(contest.send(self.ada, b"\n" + ONE_CUT).json()["id"], acknowledged + 1)

    def verifier(self) -> int:
        """The process id of this server's one verifier."""
        for status in Path("/proc").glob("[0-9]*/status"):
            try:
                if f"\nPPid:\t{self.contest.process.pid}\n" in status.read_text():
                    return int(status.parent.name)
            except OSError:
                continue
        raise LookupError("the server has no verifier")

    def test_a_solution_that_defeats_the_verifier_holds_up_nothing(self) -> None:
        contest = self.contest
        contest.add_boards("[huge]\ntrack = n_h_edges=1000000\nseed = 1\nverify_time = 0.01s\n")
        poison = contest.send(self.ada, ONE_CUT, "huge").json()["id"]
        self.assertEqual(contest.verdict(contest.send(self.ada, ONE_CUT).json()["id"])["status"], "accepted")
        self.assertEqual(contest.verdict(poison)["results"][0]["state"], "unverifiable")
        self.assertEqual(contest.request("GET", f"attempts/{poison}/receipt", token=self.ada).status, 200)
        self.assertEqual(contest.run("contest", "requeue", "--data", "data")["solutions"], 1)

    def test_editing_an_input_changes_no_verdict_and_check_objects(self) -> None:
        contest = self.contest
        (contest.data / "path.hgr").write_text("1 4\n1 2\n")
        attempt = contest.send(self.ada, ONE_CUT).json()["id"]
        self.assertEqual(contest.verdict(attempt)["results"][0]["quality"], -1)
        self.assertEqual(contest.request("GET", "boards/path/inputs/0").body.decode(), PATH_HGR)
        receipt = contest.request("GET", f"attempts/{attempt}/receipt", token=self.ada).body
        (contest.folder / "r.tar").write_bytes(receipt)
        self.assertEqual(contest.run("audit", "r.tar")["verified"], 1)

        contest.error("contest", "check", "--data", "data").expect("board_changed")
        contest.run("contest", "backup", "copy", "--data", "data")
        self.assertEqual([file.read_text() for file in contest.folder.glob("copy/served-inputs/*/*")], [PATH_HGR])

    def test_a_backup_of_a_running_contest_can_be_served(self) -> None:
        contest = self.contest
        attempt = contest.send(self.ada, ONE_CUT).json()["id"]
        self.assertEqual(contest.run("contest", "backup", "copy", "--data", "data")["solutions"], 1)
        contest.error("contest", "backup", "copy", "--data", "data").expect("output_would_overwrite", "copy")
        contest.stop()
        shutil.rmtree(contest.data)
        contest.data = contest.folder / "copy"
        contest.start()
        self.assertEqual(contest.verdict(attempt)["results"][0]["quality"], -1)
        self.assertIn(ONE_CUT, contest.request("GET", f"attempts/{attempt}/receipt", token=self.ada).body)


def rows_of(contest: Contest) -> dict[str, list[tuple[object, ...]]]:
    with closing(sqlite3.connect(contest.data / "contest.db")) as database:
        tables = [name for (name,) in database.execute("SELECT name FROM sqlite_master WHERE type = 'table'")]
        return {table: database.execute(f"SELECT * FROM {table}").fetchall() for table in tables}


class Compatibility(unittest.TestCase):
    def test_a_contest_of_schema_version_1_still_opens(self) -> None:
        self.check("schema-1")

    def test_a_contest_of_schema_version_2_still_opens(self) -> None:
        self.check("schema-2")

    def check(self, fixture: str) -> None:
        contest = Contest(rules=None)
        shutil.copytree(REPOSITORY / "tests/fixtures/contest" / fixture, contest.data, dirs_exist_ok=True)
        before = rows_of(contest)
        self.assertEqual(contest.run("contest", "entrants", "--data", contest.data)["revoked"], ["ada", "bob"])
        after = rows_of(contest)
        for table, rows in before.items():
            self.assertEqual([row[: len(rows[0])] for row in after[table]], rows, table)
        with contest:
            ada = contest.token("ada")
            contest.drain()  # The first fixture has a solution in its queue.
            standings = contest.get("boards/path/leaderboard", ada)["standings"]
            self.assertEqual([(row["entrant"], row["score"]) for row in standings], [("bob", -1), ("ada", -2)])
            statuses = [contest.get(f"attempts/{attempt}")["status"] for attempt in range(1, 7)]
            self.assertEqual(statuses, ["accepted", "accepted", "abandoned", "accepted", "rejected", "accepted"])
            self.assertEqual(contest.get("boards/timed/leaderboard")["standings"][0]["instances"], 2)
            (contest.folder / "r.tar").write_bytes(contest.request("GET", "attempts/1/receipt", token=ada).body)
            self.assertEqual(contest.run("audit", "r.tar")["verified"], 2)


if __name__ == "__main__":
    unittest.main()
