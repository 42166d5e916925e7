"""What a board's verdicts prove, and that it never pools two versions of a solver."""

import unittest
from typing import Any

from harness import DEAL, RULES, Contest

COUNTS = """
challenge = census
track = size=tiny
nonces = 1..4

[whole]

[drawn]
recount = 2
"""


class Versions(unittest.TestCase):
    def setUp(self) -> None:
        self.contest = self.enterContext(Contest(RULES))
        self.ada = self.contest.token("ada")

    def submit(self, *words: object, status: int = 0) -> Any:
        return self.contest.run("submit", "fresh", "--nonces", 1, *words, token=self.ada, status=status)

    def name_of(self, *words: object) -> str:
        return str(self.submit(*words)["attempts"][0]["solver"])

    def test_limits_and_shared_files_change_the_name(self) -> None:
        self.assertEqual(self.name_of("--solver", "greedy"), "greedy")
        self.assertNotEqual(self.name_of("--solver", "greedy", "--time-limit", 50), "greedy")
        table = self.contest.folder / "tables" / "table"
        table.parent.mkdir()
        words = ("--no-sandbox", "--exec", DEAL, "--share", "tables", "--name", "mine")
        table.write_text("first")
        self.assertEqual([self.name_of(*words), self.name_of(*words)], ["mine", "mine"])
        table.write_text("second")
        self.assertRegex(self.name_of(*words), "^mine [0-9a-f]{6}$")

    def test_a_folder_is_not_resent_for_another_version(self) -> None:
        self.submit("--solver", "greedy", "--out", "kept")
        refusal = self.submit("--set", "effort=fast", "--out", "kept", status=2)
        self.assertIn("another version of the solver", str(refusal))


class Recounts(unittest.TestCase):
    def test_a_board_recounts_all_unless_it_shows_a_sample(self) -> None:
        with Contest(COUNTS) as contest:
            ada = contest.token("ada")
            for board, recount, proved in [("whole", "all", True), ("drawn", "2", False)]:
                self.assertEqual(contest.get(f"boards/{board}")["recount"], recount)
                report = contest.run("submit", board, "--nonces", 1, token=ada)
                self.assertEqual((report["valid"], report["proved"]), (True, proved))
                page = contest.request("GET", f"/attempts/{report['attempts'][0]['id']}").body
                self.assertEqual(b"SAMPLED" in page, not proved)
            self.assertIn(b"a sample of 2 units", contest.request("GET", "/boards/drawn").body)

    def test_a_costly_board_must_choose_its_recount(self) -> None:
        with Contest(COUNTS) as contest:
            contest.stop()
            (contest.data / "contest.ini").write_text("[vast]\nchallenge = census\ntrack = size=large\n")
            self.assertIn("set recount = all", str(contest.run("serve", "--data", contest.data, "--port", 0, status=2)))


if __name__ == "__main__":
    unittest.main()
