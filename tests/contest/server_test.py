"""The server and `submit`, as entrants and organisers meet them."""

import csv
import gzip
import json
import lzma
import re
import shutil
import socket
import subprocess
import unittest
from datetime import datetime, timedelta, timezone
from importlib.util import find_spec
from typing import Any

from harness import (
    DEAL,
    ONE_CUT,
    PROGRAM,
    REPOSITORY,
    RULES,
    TWO_CUTS,
    UNBALANCED,
    Contest,
    enter,
    merkle,
    sha256,
    wait_for,
)

GREEDY = ("--solver", "greedy")


class Served(unittest.TestCase):
    rules: str | None = RULES

    def setUp(self) -> None:
        self.contest = enter(self, Contest(self.rules))
        self.ada = self.contest.token("ada")

    def connect(self, sent: bytes) -> socket.socket:
        connection = enter(self, socket.create_connection(("127.0.0.1", self.contest.port), timeout=60))
        connection.sendall(sent)
        return connection

    def raw(self, sent: bytes) -> bytes:
        """All that the server says before it closes the connection."""
        with self.connect(sent).makefile("rb") as answer:
            return answer.read()


class Submit(Served):
    def test_every_kind_of_board_ends_in_a_receipt_that_audit_accepts(self) -> None:
        (self.contest.folder / "key.pem").write_bytes(self.contest.request("GET", "key.pem").body)
        for board, options, verified in [
            ("fresh", (*GREEDY, "--nonces", 3), 3),
            ("sampled", (*GREEDY, "--nonces", 5), 2),
            ("seeded", (*GREEDY, "--nonce", 1), 1),
            ("path", GREEDY, 1),
            ("timed", ("--nonces", 3), 3),
        ]:
            with self.subTest(board):
                report = self.contest.run("submit", board, *options, "--receipt", f"{board}.tar", token=self.ada)
                self.assertEqual(report["standing"]["instances"], verified)
                self.assertEqual(self.contest.run("audit", f"{board}.tar", "--key", "key.pem")["verified"], verified)

    def test_the_verdict_is_that_of_solve_on_the_published_seed(self) -> None:
        report = self.contest.run("submit", "fresh", *GREEDY, token=self.ada)
        attempt = self.contest.get("attempts/1")
        instance = ("--track", "n_h_edges=128", "--seed", attempt["seed"], "--nonce", 15)
        solved = self.contest.run("solve", "hypergraph", *instance, *GREEDY)
        for key in ("quality", "instance_hash", "solution_hash", "metrics"):
            self.assertEqual(attempt["results"][15][key], solved[key])
        self.assertEqual((report["valid"], report["standing"]["rank"]), (True, 1))

    def test_sending_twice_counts_once(self) -> None:
        (self.contest.folder / "best.gz").write_bytes(gzip.compress(ONE_CUT))
        for words in [("fresh", *GREEDY, "--nonces", 2, "--out", "kept"), ("path", "--solution", "best.gz")]:
            first, second = (self.contest.run("submit", *words, token=self.ada) for _ in range(2))
            self.assertEqual(first, second)
            self.assertEqual(second["standing"]["attempts"], 1)
        self.assertEqual(second["standing"]["score"], -1)

    def test_a_wrong_solution_is_rejected_with_the_reason(self) -> None:
        (self.contest.folder / "wrong").write_bytes(b"0\nx\n")
        report = self.contest.run("submit", "path", "--solution", "wrong", token=self.ada, status=1)
        self.assertRegex(report["attempts"][0]["results"][0]["reason"], "^the solution, line 2: ")

    def test_an_external_solver_takes_part_and_a_broken_one_costs_no_attempt(self) -> None:
        own = ("--no-sandbox", "--nonces", 2, "--exec")
        self.contest.error("submit", "fresh", *own, "false", token=self.ada, status=1).expect("solver_failed")
        report = self.contest.run("submit", "fresh", *own, f'test -z "$SEEDJUDGE_TOKEN" && {DEAL}', token=self.ada)
        self.assertEqual((report["standing"]["attempts"], report["standing"]["instances"]), (1, 2))

    def test_a_changed_solver_gets_a_name_and_a_score_of_its_own(self) -> None:
        def submit(shift: int) -> Any:
            script = self.contest.folder / "deal.sh"
            script.write_text(f'seq $1 | awk "{{ print (NR + {shift}) % $2 }}" > $3')
            words = ("--no-sandbox", "--no-rehearsal", "--nonces", 1, "--exec", "sh deal.sh {nodes} {parts} {solution}")
            return self.contest.run("submit", "fresh", *words, token=self.ada)["attempts"][0]["solver"]

        first, again, changed = submit(0), submit(0), submit(1)
        self.assertEqual(first, again)
        self.assertNotEqual(first, changed)

    def test_a_solver_folder_keeps_its_name_until_it_changes(self) -> None:
        def submit(folder: str, comment: str) -> Any:
            (self.contest.folder / folder).mkdir()
            (self.contest.folder / folder / "solver.ini").write_text(
                f"# {comment}\nchallenge = hypergraph\nrun = {DEAL}"
            )
            words = ("--no-sandbox", "--no-rehearsal", "--nonces", 1, "--solver", f"./{folder}")
            return self.contest.run("submit", "fresh", *words, token=self.ada)["attempts"][0]["solver"]

        first, moved, changed = submit("a", "one"), submit("b", "one"), submit("c", "two")
        self.assertEqual(first, moved)
        self.assertNotEqual(first, changed)

    def test_solvers_below_the_baseline_are_told_apart(self) -> None:
        report = self.contest.run("submit", "fresh", "--no-sandbox", "--nonces", 1, "--exec", DEAL, token=self.ada)
        quality = report["attempts"][0]["results"][0]["quality"]
        self.assertLess(quality, 0)
        self.assertEqual(report["standing"]["mean"], quality)

    def test_the_report_gives_the_quality_of_this_attempt_and_of_the_best(self) -> None:
        self.contest.verdict(self.contest.send(self.ada, ONE_CUT).json()["id"])
        (self.contest.folder / "worse").write_bytes(TWO_CUTS)
        (self.contest.folder / "token").write_text(self.ada, "utf-16")
        access = ("--server", self.contest.url, "--token-file", "token")
        words = (PROGRAM, "submit", "path", *access, "--solution", "worse")
        text = subprocess.check_output(words, cwd=self.contest.folder, text=True)
        self.assertRegex(text, "1 of 1 valid, quality -2 .*\n.* score -1 ")

    def test_a_solver_that_would_be_late_costs_no_attempt(self) -> None:
        closes = datetime.now(timezone.utc) + timedelta(minutes=30)
        self.contest.add_boards(
            f"[brief]\ntime_per_nonce = 0.000001s\n[last]\nnonces = 10000\ncloses = {closes:%Y-%m-%d %H:%M} UTC\n"
        )
        for words in [("brief", *GREEDY), ("last", "--no-sandbox", "--exec", f"sleep 0.2; {DEAL}")]:
            self.contest.error("submit", *words, token=self.ada, status=1).expect("time_limit")
        self.assertEqual(self.contest.request("GET", "attempts/1").status, 404)
        self.assertIn(f"Closes {closes:%Y-%m-%d %H:%M} UTC".encode(), self.contest.request("GET", "/").body)

    def test_mistakes_are_named(self) -> None:
        for words, token, code, fact in [
            (("frseh",), self.ada, "no_such_board", "did you mean 'fresh'"),
            (("fresh",), "", "no_token", "SEEDJUDGE_TOKEN"),
            (("fresh",), "sj_wrong", "bad_token", "token"),
            (("fresh", *GREEDY, "--nonces", 65), self.ada, "bad_request", "1 to 64"),
            (("fresh", "--name", "x" * 65), self.ada, "bad_value", "--name"),
            (("fresh", "--solution", "log"), self.ada, "wrong_kind", "--solution"),
            (("seeded", "--solution", "log"), self.ada, "missing_argument", "--nonce"),
            (("fresh", "--server", "localhost"), self.ada, "bad_value", "http://HOST:PORT"),
        ]:
            self.contest.error("submit", *words, token=token).expect(code, fact)


class DefaultContest(Served):
    rules = None

    def test_it_has_every_challenge_and_listens_on_loopback(self) -> None:
        challenges = {challenge["name"] for challenge in self.contest.run("list")["challenges"]}
        self.assertEqual({board["challenge"] for board in self.contest.get("contest")["boards"]}, challenges)
        self.assertTrue(self.contest.url.startswith("http://127.0.0.1:"))

    def test_its_front_page_suggests_the_scored_challenge(self) -> None:
        self.assertIn(b"seedjudge submit hypergraph --server", self.contest.request("GET", "/").body)

    def test_its_secrets_are_closed_to_other_users(self) -> None:
        for name in ("contest.db", "contest.db-wal", "signing-key.pem", "uploads"):
            self.assertEqual((self.contest.data / name).stat().st_mode & 0o077, 0, name)

    def test_neither_folder_nor_port_takes_a_second_server(self) -> None:
        for data, port, code in [("data", 0, "in_use"), ("other", self.contest.port, "cannot_listen")]:
            self.contest.error("serve", "--data", data, "--port", port).expect(code)

    def test_a_key_that_cannot_sign_is_refused_before_anyone_enters(self) -> None:
        self.contest.run("contest", "init", "--data", "other")
        (self.contest.folder / "other/signing-key.pem").write_bytes(self.contest.request("GET", "key.pem").body)
        for words in [("contest", "check"), ("serve", "--port", self.contest.port)]:
            self.contest.error(*words, "--data", "other").expect("bad_key", "signing-key.pem", "Ed25519")


class SecondWeek(Served):
    rules = "challenge = hypergraph\ntrack = n_h_edges=128\n[first]\ncloses = 2001-01-01 00:00 UTC\n[second]\n"

    def test_the_front_page_suggests_a_board_that_is_open(self) -> None:
        self.assertIn(b"seedjudge submit second --server", self.contest.request("GET", "/").body)


class Api(Served):
    rules = RULES + "[soon]\nopens = 2999-01-01 00:00 UTC\nseed = secret\n[brief]\ntime_per_nonce = 0.01s\n"

    def test_a_client_written_from_the_documentation_can_take_part(self) -> None:
        files = [b"first", b"second", b"third"]
        self.contest.register(self.ada, "fresh", 3)
        self.contest.request("PUT", "attempts/1/root", {"root": merkle(files, 0)[0]}, self.ada)
        for nonce, file in enumerate(files):
            path = f"attempts/1/solutions/{nonce}?branch={merkle(files, nonce)[1]}"
            self.assertEqual(self.contest.request("PUT", path, file, self.ada).status, 200)
        self.assertEqual([result["code"] for result in self.contest.verdict(1)["results"]], ["malformed_solution"] * 3)

    def test_hashes_may_be_in_upper_case(self) -> None:
        files = [b"first", b"second"]
        root, branch = (text.upper() for text in merkle(files, 0))
        self.contest.register(self.ada, "fresh", 2)
        self.assertEqual(self.contest.request("PUT", "attempts/1/root", {"root": root}, self.ada).status, 200)
        for method, path, file in [
            ("PUT", f"attempts/1/solutions/0?branch={branch}", files[0]),
            ("POST", f"boards/path/solutions?solver=s&hash={sha256(ONE_CUT).hex().upper()}", ONE_CUT),
        ]:
            self.assertEqual(self.contest.request(method, path, file, self.ada).status, 200, path)

    @unittest.skipUnless(shutil.which("openssl"), "needs the openssl program")
    def test_a_reader_cannot_make_the_server_ask_for_a_passphrase(self) -> None:
        command = "openssl genpkey -algorithm ed25519 -aes128 -pass pass:secret -out signing-key.pem"
        subprocess.run(command.split(), cwd=self.contest.data, check=True)
        self.assertIn("without a passphrase", self.contest.request("GET", "key.pem").json()["error"])
        self.assertNotIn("pass phrase", self.contest.log.read_text())

    def test_tokens_are_stored_hashed_and_can_be_replaced_and_revoked(self) -> None:
        issued = [self.contest.run("contest", "token", name, "--data", "data") for name in ("bob", "ADA")]
        self.assertEqual([answer["replaced"] for answer in issued], [False, True])
        newer = issued[1]["token"]
        self.assertEqual(self.contest.get("contest", newer)["entrant"], "ada")
        self.contest.run("contest", "revoke", "ada", "--data", "data")
        self.assertEqual(self.contest.run("contest", "entrants", "--data", "data")["revoked"], ["ada"])
        for token in (self.ada, newer):
            self.assertEqual(self.contest.send(token, ONE_CUT).refusal(), (401, "bad_token"))
            for file in filter(lambda path: path.is_file(), self.contest.folder.rglob("*")):
                self.assertNotIn(token[3:].encode(), file.read_bytes())

    def test_seeds_and_solutions_are_not_given_away_early(self) -> None:
        bob = self.contest.token("bob")
        seed = self.contest.register(self.ada, "fresh", 1).json()["seed"].encode()
        for path in ("attempts/1", "boards/fresh/attempts", "/attempts/1", "/boards/fresh"):
            self.assertNotIn(seed, self.contest.request("GET", path, token=bob).body)
        self.assertNotIn("seed", self.contest.register(self.ada, "timed", 1).json())
        self.assertNotIn("seed", self.contest.get("boards/soon"))
        self.assertNotIn(b"--seed", self.contest.request("GET", "/boards/soon").body)

        self.contest.verdict(self.contest.send(self.ada, ONE_CUT).json()["id"])
        self.assertEqual(self.contest.request("GET", "attempts/3/receipt").refusal(), (401, "no_token"))
        self.assertEqual(self.contest.request("GET", "attempts/3/receipt", token=bob).refusal(), (403, "not_yours"))
        self.assertEqual(self.contest.stop(), 0)
        (self.contest.data / "contest.ini").write_text("closes = 2000-01-01 00:00 UTC\n" + RULES)
        self.contest.start()
        self.assertIn(ONE_CUT, self.contest.request("GET", "attempts/3/receipt").body)
        self.assertEqual(self.contest.send(self.ada, TWO_CUTS).refusal(), (410, "late"))

    def test_bad_requests_get_a_clear_refusal(self) -> None:
        contest, ada, bob = self.contest, self.ada, self.contest.token("bob")
        contest.register(ada, "brief", 1)
        self.assertEqual(contest.verdict(1)["status"], "abandoned")
        root = {"root": "0" * 64}
        bomb = gzip.compress(bytes(1 << 22)) * 200
        answers = [
            (contest.register("", "fresh", 1), 401, "no_token"),
            (contest.request("PUT", "attempts/1/root", root, bob), 403, "not_yours"),
            (contest.request("PUT", "attempts/1/root", root, ada), 410, "late"),
            (contest.request("PUT", "attempts/9/root", root, ada), 404, "no_such_attempt"),
            (contest.request("PUT", "attempts/1/root", {"root": 5}, ada), 400, "bad_request"),
            (contest.request("GET", "attempts/99999999999999999999"), 400, "bad_request"),
            (contest.request("GET", "boards/path/inputs/1"), 404, "no_such_input"),
            (contest.request("GET", "boards/../../contest.db"), 404, "not_found"),
            (contest.request("DELETE", "attempts/1"), 405, "wrong_method"),
            (contest.send(ada, ONE_CUT, "soon"), 403, "not_open"),
            (contest.send(ada, ONE_CUT, "fresh"), 409, "wrong_kind"),
            (contest.send(ada, bytes(5 << 20)), 413, "too_large"),
            (contest.send(ada, bomb), 413, "too_large"),
            (contest.send(ada, lzma.compress(bytes(1 << 22), preset=0) * 200), 413, "too_large"),
            (contest.request("POST", "attempts", bomb, ada, Content_Encoding="gzip"), 415, "unsupported_encoding"),
            (contest.request("POST", "attempts", b"[" * 16000, ada), 400, "bad_request"),
            (contest.request("POST", "attempts", b"[" * 1000000, ada), 413, "too_large"),
            (contest.request("POST", "attempts", b"{", ada), 400, "bad_request"),
            (contest.request("POST", "attempts", b"1\r\nx", ada, Transfer_Encoding="chunked"), 411, "length_required"),
            (contest.request("POST", "attempts", b"", ada, Content_Length="-1"), 400, "bad_request"),
            (contest.request("GET", "health", **{f"X{n}": "x" * 1000 for n in range(90)}), 400, "bad_request"),
            (contest.request("POST", "boards/path/solutions?solver=a%0Ab", ONE_CUT, ada), 400, "bad_request"),
        ]
        self.assertEqual(
            [answer.refusal() for answer, _, _ in answers], [(status, code) for _, status, code in answers]
        )
        self.assertEqual(list((contest.data / "uploads").iterdir()), [])
        self.assertTrue(self.raw(b"not http\r\n\r\n").startswith(b"HTTP/1.1 400"))

    def test_an_unread_body_is_not_taken_for_a_request(self) -> None:
        inner = b"GET /api/v1/health HTTP/1.1\r\n\r\n"
        answer = self.raw(b"POST /api/v1/attempts HTTP/1.1\r\nContent-Length: %d\r\n\r\n" % len(inner) + inner)
        self.assertEqual(re.findall(rb"HTTP/1.1 (\d+)", answer), [b"401"])

    def test_requests_may_follow_each_other_on_one_connection(self) -> None:
        head = f"POST /api/v1/boards/path/solutions?solver=a+b%2B HTTP/1.1\r\nAuthorization: Bearer {self.ada}\r\n"
        upload = f"{head}Content-Length: {len(ONE_CUT)}\r\n\r\n".encode() + ONE_CUT
        answer = self.raw(upload + b"HEAD /api/v1/health HTTP/1.1\r\n\r\nGET /api/v1/health HTTP/1.0\r\n\r\n")
        self.assertEqual(re.findall(rb"HTTP/1.1 (\d+)", answer), [b"200"] * 3)
        self.assertEqual((answer.count(b'"solver":"a b+"'), answer.count(b'"status":"ok"')), (1, 1))

    def test_a_length_that_is_in_doubt_is_refused(self) -> None:
        for lengths in (b"1\r\nContent-Length: 2", b"1\r\nTransfer-Encoding: chunked", b"%d" % 2**63, b"%d" % 2**64):
            answer = self.raw(b"GET /api/v1/health HTTP/1.1\r\nContent-Length: %s\r\n\r\n" % lengths)
            self.assertRegex(answer, rb"^HTTP/1.1 (400|411)")

    def test_ranges_and_packing_do_not_change_an_answer(self) -> None:
        answer = self.contest.request("GET", "contest", Range="bytes=0-,0-,0-", Accept_Encoding="br, gzip")
        self.assertEqual((answer.status, answer.json()["format"]), (200, 1))
        for hidden in (b"Range: bytes=0-,0-,0-", b"Accept-Encoding: br, gzip"):
            raw = self.raw(b"GET /api/v1/contest HTTP/1.1\r\nConnection: close\r\nX: y\n%s\r\n\r\n" % hidden)
            self.assertEqual(json.loads(raw.partition(b"\r\n\r\n")[2])["format"], 1)

    def test_the_plots_of_a_comparison_do_not_grow_with_the_entries(self) -> None:
        self.contest.add_boards("[long]\nnonces = 1..10000\ntime_per_nonce = 0.000001s\n")
        sizes = []
        for nonces in (500, 10000):
            for name in ("bob", "eve"):
                self.contest.verdict(self.contest.register(self.contest.token(name), "long", nonces).json()["id"])
            sizes.append(len(self.contest.request("GET", "/boards/long/compare", token=self.ada).body))
        self.assertGreater(sizes[0], 10_000)
        self.assertLess(sizes[1], 1.5 * sizes[0])

    def test_slow_clients_block_nobody(self) -> None:
        self.contest.stop()
        self.contest.start(open_files=200)  # That leaves room for fewer clients than will come.
        head = f"POST /api/v1/boards/path/solutions?solver=slow HTTP/1.1\r\nAuthorization: Bearer {self.ada}\r\n"
        uploader = self.connect(f"{head}Expect: 100-continue\r\nContent-Length: {len(TWO_CUTS)}\r\n\r\n".encode())
        self.assertIn(b"100 Continue", uploader.recv(100))
        for _ in range(250):
            self.connect(b"GET /api/v1/hea")
        self.assertEqual(self.contest.verdict(self.contest.send(self.ada, ONE_CUT).json()["id"])["status"], "accepted")
        uploader.sendall(TWO_CUTS)
        self.assertIn(b"200 OK", uploader.recv(100))

    def test_names_stay_text_in_sql_csv_and_the_log(self) -> None:
        name = "=1+1\",'); DROP TABLE attempts; -- é"
        self.contest.verdict(self.contest.send(self.contest.token(name), ONE_CUT).json()["id"])
        self.contest.request("GET", "/forged%0Aline%1B")
        table = self.contest.request("GET", "boards/path/leaderboard.csv").body.decode()
        self.assertEqual(
            [(row["entrant"], row["score"]) for row in csv.DictReader(table.splitlines())], [("'" + name, "-1.0")]
        )
        wait_for(lambda: "leaderboard.csv" in self.contest.log.read_text())
        lines = [json.loads(line) for line in self.contest.log.read_text("ascii").splitlines()]
        self.assertEqual(
            [(line["method"], line["status"]) for line in lines if line.get("entrant") == name], [("POST", 200)]
        )
        self.assertIn("/forged\nline\x1b", [line["path"] for line in lines])

    @unittest.skipUnless(find_spec("openapi_spec_validator"), "needs openapi-spec-validator")
    def test_the_openapi_document_is_valid_and_describes_the_answers(self) -> None:
        import jsonschema
        import openapi_spec_validator

        document = self.contest.get("openapi.json")
        openapi_spec_validator.validate(document)
        self.contest.run("submit", "timed", token=self.ada)
        for file in (ONE_CUT, UNBALANCED):
            self.contest.verdict(self.contest.send(self.ada, file).json()["id"])
        schemas = document["components"]["schemas"]
        for schema in schemas.values():
            schema["additionalProperties"] = False
        for name, paths in {
            "Board": ["boards/timed", "boards/path", "boards/seeded", "boards/soon"],
            "Leaderboard": ["boards/timed/leaderboard", "boards/path/leaderboard"],
            "Attempt": ["attempts/1", "attempts/2", "attempts/3"],
            "Refusal": ["attempts/4"],
        }.items():
            for path in paths:
                answer = self.contest.request("GET", path).json()
                self.assertEqual(answer.pop("format"), 1)
                jsonschema.validate(answer, schemas[name] | {"components": document["components"]})

    def test_the_openapi_document_has_exactly_the_routes_and_refusals(self) -> None:
        document = self.contest.get("openapi.json")
        source = "".join(path.read_text() for path in (REPOSITORY / "contest").rglob("*.cpp"))
        described = {(method.upper(), path) for path, methods in document["paths"].items() for method in methods}
        self.assertEqual(described, set(re.findall(r'\{"([A-Z]+)", "/api/v1(/[^"]+)"', source)))
        for path, methods in document["paths"].items():
            answer = self.contest.request("PATCH", re.sub(r"\{\w+\}", "1", path[1:]))
            self.assertEqual(set(answer.headers["Allow"].lower().split(", ")), set(methods))
        codes = set(re.findall(r"HttpStatus::\w+,\s+ErrorCode::(\w+)", source)) - {"no_such_entry"}  # Of a page.
        self.assertEqual(set(document["components"]["schemas"]["Refusal"]["properties"]["code"]["enum"]), codes)


class RateLimit(Served):
    rules = RULES.replace("requests_per_second = 100000", "requests_per_second = 1")

    def test_a_flood_is_refused_and_entrants_are_not(self) -> None:
        answers = [self.contest.request("GET", "health") for _ in range(40)]
        refused = next(answer for answer in answers if answer.status != 200)
        self.assertEqual((*refused.refusal(), refused.headers["Retry-After"]), (429, "too_many_requests", "1"))
        self.assertEqual(self.contest.send(self.ada, ONE_CUT).status, 200)


if __name__ == "__main__":
    unittest.main()
