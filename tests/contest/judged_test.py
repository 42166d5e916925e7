"""Judged boards, from an entrant's source to the final round, with real workers."""

import io
import json
import shutil
import signal
import sqlite3
import sys
import tarfile
import unittest
import zipfile
from contextlib import closing

from entries import (
    BLOCKS,
    HAS_SANDBOX,
    JUDGED,
    administer,
    enter_command,
    manifest,
    post_entry,
    running_worker,
    staff_token,
    tar_of,
    work_until_idle,
    write_folder,
)
from harness import DEAL, PATH_HGR, PROGRAM, Contest, enter, wait_for

if not HAS_SANDBOX:
    print("skipped: workers need a sandbox")
    sys.exit(77)


class Judged(unittest.TestCase):
    def serve(self, more_rules: str = "") -> Contest:
        self.contest = enter(self, Contest(JUDGED + more_rules))
        self.ada, self.bob = self.contest.token("ada"), self.contest.token("bob")
        return self.contest

    def standings(self, board: str = "cut") -> dict[str, dict]:
        return {row["entrant"]: row for row in self.contest.get(f"boards/{board}/leaderboard", self.ada)["standings"]}

    def test_one_solver_gets_one_score_and_a_worse_entry_costs_nothing(self) -> None:
        contest = self.serve("baseline = greedy\n")
        folder = write_folder(contest.folder / "mine", {"solver.ini": manifest(), "token": self.ada})
        waiting = contest.run("submit", "cut", "--solver", folder, "--no-wait", token=self.ada)["attempts"][0]
        self.assertEqual((waiting["status"], waiting["place"], waiting["lacks_worker"]), ("queued", 2, True))
        with running_worker(contest, staff_token(contest, "worker")):
            first = contest.run("submit", "cut", "--solver", folder, token=self.ada)
            second = contest.run("submit", "cut", "--solver", folder, token=self.bob)
            self.assertEqual(first["attempts"][0]["id"], waiting["id"])
            self.assertEqual(first["standing"]["score"], second["standing"]["score"])
            contest.verdict(enter_command(contest, self.ada, "false"))
        board = contest.get("boards/cut/leaderboard", self.ada)
        self.assertEqual(
            [(row["rank"], row["score"]) for row in board["standings"]], [(1, first["standing"]["score"])] * 2
        )
        self.assertEqual([row["solver"] for row in board["baselines"]], ["greedy"])
        source = contest.request("GET", f"attempts/{waiting['id']}/source", token=self.ada).body
        with tarfile.open(fileobj=io.BytesIO(source)) as tar:
            self.assertEqual(tar.getnames(), ["solver/solver.ini"])
        contest.error("submit", "cut", "--solver", "greedy", token=self.ada).expect("wrong_kind", "solver folder")

    def test_only_the_entrant_gets_logs_and_only_those_of_public_instances(self) -> None:
        contest = self.serve()
        tell = "echo told $(cksum < {instance})"
        attempt = enter_command(contest, self.ada, f"{tell}; {tell} >&2; {tell} > {{solution}}", build="echo building")
        work_until_idle(contest)
        own = contest.get(f"attempts/{attempt}", self.ada)
        self.assertEqual((own["status"], own["build_log"]), ("rejected", "building"))
        (public,) = own.pop("public_results")
        self.assertTrue(all("told" in public[field] for field in ("stdout", "stderr", "reason")), public)
        self.assertEqual([result["code"] for result in own["results"]], ["garbled_answer"] * 2)
        self.assertNotIn("told", json.dumps(own))
        with closing(sqlite3.connect(contest.data / "contest.db")) as database:
            (seed,) = database.execute("SELECT seed FROM rounds").fetchone()
            (report,) = database.execute("SELECT report FROM reports").fetchone()
        self.assertNotIn("told", json.dumps(json.loads(report)["hidden"]))
        for path in (f"attempts/{attempt}", f"/attempts/{attempt}", "boards/cut", "/boards/cut", "boards/cut/attempts"):
            self.assertNotIn(seed.encode(), contest.request("GET", path, token=self.ada).body)
            self.assertNotRegex(contest.request("GET", path, token=self.bob).body, b"told|building")
        for path in ("source", "receipt"):
            refusal = contest.request("GET", f"attempts/{attempt}/{path}", token=self.bob).refusal()
            self.assertEqual(refusal, (403, "not_yours"))
        self.assertEqual(contest.request("POST", "worker/jobs", {}, self.ada).refusal(), (403, "not_yours"))

    @unittest.skipUnless(shutil.which("cc"), "needs a C compiler")
    def test_an_entry_reaches_no_token_no_network_and_none_of_our_solvers(self) -> None:
        contest = self.serve()
        shared = write_folder(contest.folder / "shared", {"seen": ""})
        token = staff_token(contest, "worker")
        (shared / "token").write_text(token)
        (shared / "seedjudge").symlink_to(PROGRAM)
        look = f"""ls {shared}/seen; cat {shared}/token /proc/*/environ | grep -ac sj_; tail -n +3 /proc/net/dev | wc -l
            for program in {PROGRAM} {shared}/seedjudge /proc/$1/exe; do $program list 2>&1 | grep -c hypergraph; done
            grep -c greedy /proc/$1/exe"""
        library = """#include <seedjudge.h>
            int seedjudge_solve(const seedjudge_call* call) { return system("sh look $PPID") || call; }"""
        ini = "challenge = hypergraph\nbuild = cc -shared -fPIC a.c -o a.so\nlibrary = a.so\n"
        attempt = post_entry(contest, self.ada, tar_of({"solver.ini": ini, "a.c": library, "look": look})).json()["id"]
        contest.run("worker", "--until-idle", "--token-file", shared / "token", "--share", shared, token=token)
        printed = contest.get(f"attempts/{attempt}", self.ada)["public_results"][0]["stdout"].split()
        self.assertEqual(printed, [f"{shared}/seen", "0", "1", "0", "0", "0", "0"])

    def test_an_entry_that_runs_wild_has_that_for_its_outcome_and_harms_no_other(self) -> None:
        contest = self.serve("build_time = 1s\nmemory_limit = 64M\ntime_per_nonce = 20s\n")
        builds = {"sleep 100": "1 second", "cat /dev/zero > big": "memory limit", "truncate -s 1G big": "left files"}
        builds["echo no such header; exit 4"] = "no such header"
        runs = {"cat /dev/zero > /tmp/big": "out_of_memory", "kill -SEGV $$": "crashed"}
        built = {enter_command(contest, self.ada, build=build): words for build, words in builds.items()}
        ran = {enter_command(contest, self.ada, run): outcome for run, outcome in runs.items()}
        bomb = enter_command(contest, self.ada, "for i in $(seq 3000); do sleep 60 & done; wait")
        enter_command(contest, self.bob)
        self.assertEqual(work_until_idle(contest), len(builds) + len(runs) + 2)
        for attempt, words in built.items():
            self.assertIn(words, contest.get(f"attempts/{attempt}", self.ada)["reason"])
        for attempt, outcome in ran.items():
            self.assertEqual({row["outcome"] for row in contest.get(f"attempts/{attempt}")["results"]}, {outcome})
        self.assertIn(contest.get(f"attempts/{bomb}")["results"][0]["outcome"], ("too_many_processes", "out_of_memory"))
        self.assertEqual({name: row["instances"] for name, row in self.standings().items()}, {"ada": 0, "bob": 2})

    def test_a_bad_archive_is_refused_with_its_cause(self) -> None:
        contest = self.serve()
        good = {"solver.ini": manifest()}
        link, hard_link, pipe = (tarfile.TarInfo("odd") for _ in range(3))
        link.type, hard_link.type, pipe.type = tarfile.SYMTYPE, tarfile.LNKTYPE, tarfile.FIFOTYPE
        link.linkname = hard_link.linkname = "solver.ini"

        def zip_of(files: dict[str, str]) -> bytes:
            archive = io.BytesIO()
            with zipfile.ZipFile(archive, "w", zipfile.ZIP_DEFLATED) as packer:
                for name, text in files.items():
                    packer.writestr(name, text)
            return archive.getvalue()

        bomb = good | {"zeros": "0" * (20 << 20)}
        for archive, status, words in [
            (tar_of(good | {"../out": ""}), 400, "leads out"),
            (tar_of(good | {"/etc/out": ""}), 400, "leads out"),
            (zip_of(good | {"a\\..\\..\\out": ""}), 400, "leads out"),
            (tar_of(good, link), 400, "link"),
            (tar_of(good, hard_link), 400, "link"),
            (tar_of(good, pipe), 400, "pipe"),
            (tar_of(good | {"a": "", "a/b": ""}), 400, "both a file and a folder"),
            (tar_of(good | {f"{number}": "" for number in range(1000)}), 413, "1000 files"),
            (tar_of(bomb, mode="w:gz"), 413, "limit"),
            (tar_of(bomb, mode="w:xz"), 413, "limit"),
            (zip_of(bomb), 413, "limit"),
            (zip_of(good)[:50], 400, "archive"),
            (b"int main() {}", 400, "neither a zip nor a tar"),
            (tar_of({"main.c": ""}), 400, "no solver.ini"),
            (tar_of({"solver.ini": "challenge = spgemm\nrun = true\n"}), 400, "solver.ini, line 1"),
        ]:
            answer = post_entry(contest, self.ada, archive)
            self.assertEqual(answer.status, status, answer)
            self.assertIn(words, answer.json()["error"])
        self.assertEqual(list((contest.data / "uploads").iterdir()), [])

        plain = post_entry(contest, self.ada, tar_of(good | {"Zoë.txt": ""})).json()["id"]
        as_a_mac_packs_it = {"my solver/solver.ini": manifest(), "my solver/Zoë.txt": "", "__MACOSX/._my solver": ""}
        self.assertEqual(post_entry(contest, self.ada, zip_of(as_a_mac_packs_it)).json()["id"], plain)
        script = "#!/bin/sh\r\necho built\r\n"
        from_windows = post_entry(contest, self.ada, zip_of({"solver.ini": manifest(build="./b"), "b": script}))
        work_until_idle(contest)
        self.assertEqual(contest.get(f"attempts/{from_windows.json()['id']}", self.ada)["build_log"], "built")

    def test_a_killed_workers_job_goes_to_another_even_through_a_restart(self) -> None:
        contest = self.serve()
        attempt = enter_command(contest, self.ada, f"sleep 0.5; {DEAL}")
        with running_worker(contest, staff_token(contest, "worker")):
            wait_for(lambda: contest.get(f"attempts/{attempt}")["status"] == "running")
        contest.stop(signal.SIGKILL)
        contest.start()
        self.assertEqual(work_until_idle(contest), 1)
        self.assertEqual(len(contest.verdict(attempt)["results"]), 2)

    def test_an_entrant_with_an_extension_joins_the_final_round_with_their_later_choice(self) -> None:
        contest = self.serve()
        for token in (self.ada, self.bob):
            enter_command(contest, token, DEAL)
        work_until_idle(contest)
        contest.edit_rules("[cut]\n", "[cut]\ncloses = 2020-01-01 00:00 UTC\n")
        administer(contest, "extend", "bob", "2099-01-01 00:00 UTC")
        self.assertEqual(administer(contest, "final", "cut")["entries"], 1)
        late = enter_command(contest, self.bob, BLOCKS)
        work_until_idle(contest)
        contest.run("submit", "cut", "--choose", late, token=self.bob)
        administer(contest, "final", "cut", "--add", "bob")
        administer(contest, "final", "cut", "--add", "bob", status=2)
        work_until_idle(contest)
        places = contest.get("boards/cut/leaderboard", self.ada)["final"]["standings"]
        self.assertEqual({row["entrant"]: row["latest_attempt"] for row in places}, {"ada": 1, "bob": late})

    def test_the_final_round_runs_the_chosen_entries_and_its_receipts_replay(self) -> None:
        contest = self.serve()
        entries = {enter_command(contest, self.ada, run): run for run in (DEAL, BLOCKS)}
        administer(contest, "final", "cut", status=2)
        contest.error("submit", "cut", "--choose", 1, token=self.ada).expect("no_verdict")
        work_until_idle(contest)
        (worse,) = set(entries) - {self.standings()["ada"]["latest_attempt"]}
        enter_command(contest, self.bob, entries[worse])
        work_until_idle(contest)
        contest.edit_rules("[cut]\n", "[cut]\ncloses = 2020-01-01 00:00 UTC\n")
        self.assertEqual(contest.request("POST", f"attempts/{worse}/choice", token=self.ada).refusal(), (410, "late"))
        administer(contest, "extend", "ada", "2099-01-01 00:00 UTC")
        contest.run("submit", "cut", "--choose", worse, token=self.ada)
        administer(contest, "extend", "ada", "none")
        self.assertEqual(contest.request("GET", f"attempts/{worse}/receipt", token=self.ada).status, 409)
        self.assertEqual(administer(contest, "final", "cut")["entries"], 2)
        work_until_idle(contest)

        first, second = contest.get("boards/cut/leaderboard", self.ada)["final"]["standings"]
        self.assertEqual((first["latest_attempt"], first["instances"], second["rank"]), (worse, 3, 1))
        self.assertFalse(first["against_next"]["told_apart"])
        self.assertNotEqual(first["score"], self.standings()["bob"]["score"])
        contest.run("submit", "cut", "--receipt", "receipt.tar", token=self.ada)
        (contest.folder / "key.pem").write_bytes(contest.request("GET", "key.pem").body)
        administer(contest, "source", worse, "stored")
        audit = contest.run("audit", "receipt.tar", "--key", "key.pem", "--replay", "--solver", "./stored")
        self.assertEqual((audit["verified"], audit["replayed"], audit["quality_mean"]), (3, 3, first["score"]))
        self.assertNotIn("named solver", " ".join(audit["not_checked"]))

        administer(contest, "backup", "copy")
        (row, _) = contest.run("contest", "receipts", "cut", "all", "--data", "copy")["receipts"]
        self.assertEqual(contest.run("audit", f"{row['folder']}/receipt.tar")["root"], audit["root"])

    def test_the_organisers_files_stay_hidden(self) -> None:
        contest = self.serve()
        write_folder(contest.data, {"ring.hgr": PATH_HGR.replace("7 8\n1", "8 8\n8 1\n1"), "tiny.hgr": "1 2\n1 2\n"})
        board = "[own]\nkind = judged\ntrack = parts=2,epsilon=0\ninput = path.hgr\ninput = ring.hgr\n"
        contest.edit_rules("[cut]", board + "public_input = tiny.hgr\nfinal_instances = 1\n[cut]")
        attempt = enter_command(contest, self.ada, BLOCKS, board="own")
        work_until_idle(contest)
        self.assertEqual([row["quality"] for row in contest.get(f"attempts/{attempt}")["results"]], [-1, -2])
        self.assertEqual([row["name"] for row in contest.get("boards/own")["inputs"]], ["tiny.hgr"])
        self.assertEqual(contest.request("GET", "boards/own/inputs/1", token=self.ada).status, 404)
        administer(contest, "final", "own")
        work_until_idle(contest)
        path = f"attempts/{attempt}/receipt?case=1"
        self.assertEqual(contest.request("GET", path, token=self.ada).status, 409)
        receipt = contest.request("GET", path, token=staff_token(contest, "organiser")).body
        (contest.folder / "ring.tar").write_bytes(receipt)
        self.assertEqual(contest.run("audit", "ring.tar")["quality_mean"], -2)

    @unittest.skipUnless(shutil.which("cc"), "needs a C compiler")
    def test_a_new_contest_judges_timed_challenges_and_its_starter_gets_a_score(self) -> None:
        self.contest = contest = enter(self, Contest(rules=None))
        self.ada = contest.token("ada")
        boards = contest.get("contest")["boards"]
        self.assertEqual({board["kind"] for board in boards if board["ranking"] == "time"}, {"judged"})
        self.assertIn("seedjudge worker", administer(contest, "init")["advice"])
        contest.edit_rules("family=uniform,n=50000\n", "family=uniform,n=500\ninstances = 2\nbaseline = cpu\n")
        starter = contest.request("GET", "boards/transpose/starter").body
        self.assertEqual(post_entry(contest, self.ada, starter, "transpose").status, 200)
        self.assertEqual(work_until_idle(contest), 2)
        board = contest.get("boards/transpose/leaderboard", self.ada)
        for row in (board["standings"][0], board["baselines"][0]):
            self.assertTrue(row["instances"] == 2 and 0 < row["score"] < 60, row)

    @unittest.skipUnless(shutil.which("python3"), "needs Python")
    def test_a_challenge_folder_runs_only_where_it_is_named(self) -> None:
        contest = self.serve()
        write_folder(
            contest.data / "halves",
            {
                "challenge.ini": "name = halves\nbetter = less\ngenerator = a.py:generate\nverifier = a.py:verify\n",
                "a.py": "def generate(seed):\n    return str(seed)\n"
                "def verify(instance, solution):\n    return int(solution) / 2\n",
            },
        )
        boards = "[tour]\nkind = judged\ninstances = 1\npublic_instances = 0\n[answers]\nseed = 1\n"
        contest.edit_rules("challenge = hypergraph\ntrack = n_h_edges=128\n", "challenge = ./halves\n" + boards)
        contest.edit_rules("[cut]", "[cut]\nchallenge = hypergraph\ntrack = n_h_edges=128")
        for token, number in ((self.ada, 5), (self.bob, 3)):
            folder = contest.folder / f"says-{number}"
            write_folder(folder, {"solver.ini": manifest(f"echo {number} > {{solution}}", challenge="halves")})
            contest.run("submit", "tour", "--solver", folder, "--no-wait", token=token)
            contest.error("submit", "answers", "--solver", folder, token=token).expect("unknown_challenge", "halves")
            contest.run("submit", "answers", "--solver", folder, "--challenge", "data/halves", token=token)
        self.assertEqual(work_until_idle(contest), 0)
        self.assertEqual(work_until_idle(contest, "--challenge", "data/halves"), 2)
        for board in ("tour", "answers"):
            scores = [(name, row["score"]) for name, row in self.standings(board).items()]
            self.assertEqual(scores, [("bob", 1.5), ("ada", 2.5)])
            self.assertIn(
                b"<bdi>bob", contest.request("GET", f"/boards/{board}/compare").body.partition(b"verdict")[2][:40]
            )
        (contest.folder / "odd.txt").write_text("a secret")
        (attempt,) = contest.run("submit", "answers", "--solution", "odd.txt", token=self.ada, status=1)["attempts"]
        self.assertEqual(attempt["status"], "annulled")
        (fault,) = attempt["results"]
        self.assertEqual((fault["state"], "secret" in fault["reason"]), ("unverifiable", False))
        generator = contest.data / "halves/a.py"
        generator.write_text(generator.read_text().replace("str(seed)", "str(seed), 'planted'"))
        contest.error("contest", "check", "--data", contest.data).expect("conflicting_options", "answers", "secret")


if __name__ == "__main__":
    unittest.main()
