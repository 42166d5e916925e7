"""The organiser's tools, on a running server."""

import csv
import io
import unittest

from entries import HAS_SANDBOX, JUDGED, administer, enter_command, staff_token, work_until_idle
from harness import DEAL, ONE_CUT, RULES, TWO_CUTS, UNBALANCED, Contest, enter, wait_for


class Organiser(unittest.TestCase):
    def setUp(self) -> None:
        self.contest = enter(self, Contest(RULES))
        self.ada, self.bob = self.contest.token("ada"), self.contest.token("bob")

    def hand_in(self, token: str, file: bytes) -> dict:
        return self.contest.verdict(self.contest.send(token, file).json()["id"])

    def ranked(self, board: str = "path") -> list[str]:
        standings = self.contest.get(f"boards/{board}/leaderboard", self.ada)["standings"]
        return [row["entrant"] for row in standings if "rank" in row]

    def test_a_roster_gives_tokens_and_the_grades_have_its_absentees(self) -> None:
        contest = self.contest
        (contest.folder / "class.csv").write_text("Name;ID\r\nAda;007\r\n=Zoë;8\r\nCy;9\r\n", encoding="utf-16")
        self.assertEqual(administer(contest, "roster", "class.csv", "--csv", "tokens.csv")["added"], 2)
        self.assertEqual((contest.folder / "tokens.csv").stat().st_mode & 0o077, 0)
        administer(contest, "roster", "class.csv", "--csv", "tokens.csv", status=2)
        tokens = {
            row["ID"]: row["token"] for row in csv.DictReader(io.StringIO((contest.folder / "tokens.csv").read_text()))
        }
        self.assertEqual(tokens["007"], "")
        self.hand_in(self.ada, TWO_CUTS)
        self.hand_in(tokens["9"], ONE_CUT)

        administer(contest, "export", "--csv", "grades.csv")
        grades = (contest.folder / "grades.csv").read_text()
        rows = [
            (row["entrant"], row["ID"], row["status"], row["path_rank"]) for row in csv.DictReader(io.StringIO(grades))
        ]
        expected = [("'=Zoë", "8", "absent", ""), ("ada", "007", "entered", "2"), ("bob", "", "absent", "")]
        self.assertEqual(rows, [*expected, ("Cy", "9", "entered", "1")])
        served = contest.request("GET", "organiser/grades.csv", token=staff_token(contest, "organiser"))
        self.assertEqual(served.body.decode(), grades)

    def test_a_roster_gives_nobody_the_results_of_another(self) -> None:
        def enrol(row: str, *options: str, status: int = 0) -> dict:
            (self.contest.folder / "class.csv").write_text(f"name,ID\n{row}\n")
            return administer(self.contest, "roster", "class.csv", *options, status=status)

        self.hand_in(self.bob, ONE_CUT)
        enrol("bob,102")
        self.assertIn("another person", enrol("Bob,999", status=2)["error"])
        self.assertIn("rename", enrol("Bob Young,102", status=2)["error"])
        administer(self.contest, "rename", "bob", "Bob Young")
        self.assertEqual((enrol("Bob Young,102")["added"], self.ranked()), (0, ["Bob Young"]))
        self.assertEqual(enrol("Bob Young,103", "--update")["added"], 0)
        administer(self.contest, "remove", "Bob Young", status=2)
        administer(self.contest, "remove", "ada")
        self.assertEqual([row["ID"] for row in administer(self.contest, "export")["entrants"]], ["103"])

    def test_only_an_organiser_may_use_the_organisers_routes(self) -> None:
        worker = staff_token(self.contest, "worker")
        paths = self.contest.get("openapi.json")["paths"]
        routes = [(method.upper(), path[1:]) for path in paths if "organiser" in path for method in paths[path]]
        for method, path in [*routes, ("GET", "/organiser")]:
            statuses = [self.contest.request(method, path, token=token).status for token in ("", self.ada, worker)]
            self.assertEqual(statuses, [401, 403, 403], path)
        self.assertEqual(self.contest.send(worker, ONE_CUT).refusal(), (403, "not_yours"))
        administer(self.contest, "token", "ada", "--worker", status=2)

    def test_disqualifying_takes_an_entrant_off_the_boards_until_they_are_reinstated(self) -> None:
        self.hand_in(self.ada, TWO_CUTS)
        self.hand_in(self.bob, ONE_CUT)
        administer(self.contest, "disqualify", "Bob", "--reason", "copied")
        self.assertEqual(self.ranked(), ["ada"])
        page = self.contest.request("GET", "/boards/path").body
        self.assertEqual((b">ada<" in page, b">bob<" in page), (True, False))
        refused = self.contest.send(self.bob, TWO_CUTS)
        self.assertEqual(refused.refusal(), (403, "disqualified"))
        self.assertIn("copied", refused.json()["error"])
        administer(self.contest, "reinstate", "bob")
        self.assertEqual(self.ranked(), ["bob", "ada"])

    def test_an_extension_is_for_one_entrant_and_keeps_the_others_solutions_private(self) -> None:
        contest = self.contest
        receipt = f"attempts/{self.hand_in(self.bob, ONE_CUT)['id']}/receipt"
        contest.edit_rules("[path]\n", "[path]\ncloses = 2020-01-01 00:00 UTC\n")
        self.assertEqual(contest.request("GET", receipt).status, 200)
        self.assertEqual(administer(contest, "extend", "ada", "2099-01-01 00:00 UTC")["boards"], ["path"])
        self.assertEqual([contest.send(token, TWO_CUTS).status for token in (self.ada, self.bob)], [200, 410])
        self.assertEqual([contest.get("boards/path", token)["phase"] for token in (self.ada, "")], ["open", "closed"])
        self.assertEqual(contest.request("GET", receipt, token=self.ada).status, 403)
        administer(contest, "extend", "ada", "none")
        self.assertEqual(contest.send(self.ada, UNBALANCED).status, 410)

    def test_the_rules_reload_and_broken_ones_change_nothing(self) -> None:
        contest = self.contest
        (contest.data / "task.md").write_text("Cut *well*.")
        contest.edit_rules("[fresh]", "[more]\nstatement = task.md\n[fresh]")
        self.assertIn(b"Cut <em>well</em>.", contest.request("GET", "/boards/more").body)
        (contest.data / "task.md").write_text("Cut better.")
        wait_for(lambda: contest.get("boards/more")["statement"] == "Cut better.")
        contest.edit_rules("[more]\n", "[most]\nnonsense = 1\n")
        self.assertEqual(contest.get("boards/more")["name"], "more")
        page = contest.request("GET", "/organiser", token=staff_token(contest, "organiser")).body
        self.assertRegex(page.decode(), "not in force.*line 11.*nonsense")

    def test_rejudging_answers_applies_the_corrected_rule_and_keeps_the_history(self) -> None:
        contest = self.contest
        attempt = self.hand_in(self.ada, b"0\n" * 5 + b"1\n" * 3)["id"]
        contest.edit_rules("epsilon=0", "epsilon=0.5")
        self.assertEqual(self.ranked(), [])
        administer(contest, "rejudge", "path")
        now = contest.verdict(attempt)
        self.assertEqual((now["status"], now["history"][0]["results"][0]["state"]), ("accepted", "rejected"))
        wait_for(lambda: self.ranked() == ["ada"])

    @unittest.skipUnless(HAS_SANDBOX, "workers need a sandbox")
    def test_rejudging_entries_applies_the_corrected_rule_and_keeps_the_history(self) -> None:
        contest = self.contest = enter(self, Contest(JUDGED + "time_per_nonce = 0.1s\n"))
        self.ada = contest.token("ada")
        attempt = enter_command(contest, self.ada, f"sleep 0.2; {DEAL}")
        work_until_idle(contest)
        contest.edit_rules("0.1s", "30s")
        self.assertEqual((self.ranked("cut"), contest.get("boards/cut")["seconds_per_nonce"]), ([], 0.1))
        administer(contest, "rejudge", "cut")
        self.assertEqual([job["state"] for job in administer(contest, "queue")["jobs"]], ["queued"])
        work_until_idle(contest)
        now = contest.get(f"attempts/{attempt}")
        self.assertEqual((now["status"], now["history"][0]["results"][0]["outcome"]), ("accepted", "timed_out"))
        self.assertEqual(self.ranked("cut"), ["ada"])
        wait_for(lambda: contest.get("boards/cut")["seconds_per_nonce"] == 30)

    def test_a_private_contest_shows_nothing_without_a_token(self) -> None:
        contest = self.contest
        self.hand_in(self.ada, ONE_CUT)
        contest.edit_rules("title =", "private = yes\ntitle =")
        for path in (
            "/",
            "/boards/path",
            "/attempts/1",
            "contest",
            "boards/path/leaderboard.csv",
            "boards/path/inputs/0",
        ):
            answer = contest.request("GET", path)
            self.assertEqual(answer.status, 401, path)
            self.assertNotRegex(answer.body, b"ada|Test")
            self.assertEqual(contest.request("GET", path, token=self.bob).status, 200, path)

    def test_a_cookie_is_not_the_token_and_changes_nothing_for_another_site(self) -> None:
        contest = self.contest
        token = staff_token(contest, "organiser")
        cookie = contest.request("POST", "/login", token=token).headers["Set-Cookie"].partition(";")[0]
        self.assertNotIn(token, cookie)
        self.assertEqual(contest.request("GET", "/organiser", Cookie=cookie).status, 200)
        action = ("POST", "organiser/disqualify?entrant=ada")
        self.assertEqual(contest.request(*action, Cookie=cookie).status, 401)
        self.assertEqual(contest.request(*action, Cookie=cookie, X_Requested_With="a").status, 200)
        administer(contest, "revoke", "the organiser")
        self.assertEqual(contest.request("GET", "/organiser", Cookie=cookie).status, 401)

    def test_check_refuses_a_board_whose_answers_cannot_fit(self) -> None:
        administer(self.contest, "check")
        self.contest.edit_rules("family=uniform,n=200", "family=dense,rows=1000,cols=1000")
        self.contest.error("contest", "check", "--data", self.contest.data).expect("too_large", "timed", 1 << 20)


if __name__ == "__main__":
    unittest.main()
