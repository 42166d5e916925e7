"""Proxies and certificates between an entrant and the server."""

import html
import re
import shutil
import subprocess
import unittest
from urllib.error import HTTPError
from urllib.parse import urljoin
from urllib.request import ProxyHandler, build_opener

from harness import ONE_CUT, Contest, Error, enter
from proxies import PREFIX, Proxy

NO_PROXIES = {
    name: "" for lower in ("http_proxy", "https_proxy", "all_proxy", "no_proxy") for name in (lower, lower.upper())
}


class Proxied(unittest.TestCase):
    def setUp(self) -> None:
        self.contest = enter(self, Contest())
        self.ada = self.contest.token("ada")
        self.proxy = enter(self, Proxy(self.contest))
        (self.contest.folder / "best").write_bytes(ONE_CUT)

    def failure(self, status: int = 2) -> Error:
        words = ("submit", "path", "--solution", "best", "--server", self.proxy.url, "--patience", 0.1)
        return self.contest.error(*words, token=self.ada, status=status)

    def test_submit_works_under_a_sub_path(self) -> None:
        for board, url in [("path", self.proxy.url), ("fresh", self.proxy.url + "/")]:
            words = ("submit", board, "--solver", "greedy", "--server", url, "--receipt", f"{board}.tar")
            self.assertTrue(self.contest.run(*words, token=self.ada)["valid"])
            self.contest.run("audit", f"{board}.tar")

    def test_every_link_stays_under_the_sub_path(self) -> None:
        self.contest.verdict(self.contest.send(self.ada, ONE_CUT).json()["id"])
        opener = build_opener(ProxyHandler({}))
        opener.addheaders = [("Authorization", f"Bearer {self.ada}")]
        found, posted_to = [self.proxy.url + "/"], set()
        for url in found:
            self.assertTrue(url.startswith(self.proxy.url + "/"), url)
            try:
                with opener.open(url) as response:
                    page = response.read().decode() if "html" in response.headers["Content-Type"] else ""
            except HTTPError as refusal:
                # A form's address may take nothing but a POST. A wrong address would give 404.
                self.assertEqual((refusal.code, url in posted_to), (405, True), url)
                continue
            links = {urljoin(url, html.unescape(link)) for link in re.findall(r' (?:href|src|action)="([^"#]+)"', page)}
            found.extend(links - set(found))
            posted_to |= {urljoin(url, html.unescape(link)) for link in re.findall(r' action="([^"#]+)"', page)}
        for path in ("/contest.css", "/contest.js", "/boards/path/compare", "/api/v1/attempts/1/receipt"):
            self.assertIn(self.proxy.url + path, found)
        server = self.contest.get("openapi.json")["servers"][0]["url"]
        self.assertEqual(urljoin(self.proxy.url + "/api/v1/openapi.json", server), self.proxy.url + "/api/v1")

    def test_a_proxy_that_refuses_an_upload_is_named_whether_or_not_it_waits_for_it(self) -> None:
        self.proxy.interceptions = {"/solutions": (413, {})}
        for size in (10, 1_000_000, 1 << 20):
            (self.contest.folder / "best").write_bytes(b"\n" * size)
            self.failure().expect("proxy_refused", f" {size} bytes", 413)

    def test_a_redirect_is_named_and_not_followed(self) -> None:
        for status in (301, 302, 307, 308):
            self.proxy.interceptions = {PREFIX: (status, {"Location": f"{self.contest.url}/api/v1/boards/path"})}
            self.failure().expect("not_a_contest", f"{self.contest.url};")
        self.assertEqual(self.contest.log.read_text(), "")

    def test_a_proxys_other_answers_are_not_taken_for_the_contests(self) -> None:
        for answer, status, code in [
            (200, 2, "not_a_contest"),
            (401, 2, "proxy_refused"),
            (502, 3, "server_unreachable"),
        ]:
            self.proxy.interceptions = {PREFIX: (answer, {})}
            self.failure(status).expect(code, f"status {answer}")

    def test_http_proxy_is_heeded_except_for_this_machine(self) -> None:
        self.contest.environment = NO_PROXIES | {"http_proxy": self.proxy.origin}
        words = ("submit", "path", "--solution", "best")
        self.contest.run(*words, token=self.ada)
        self.assertEqual(self.proxy.targets, [])
        self.contest.run(*words, "--server", f"http://contest.invalid{PREFIX}", token=self.ada)
        self.assertIn(f"http://contest.invalid{PREFIX}/api/v1/boards/path", self.proxy.targets)


@unittest.skipUnless(shutil.which("openssl"), "needs the openssl program")
class Tls(unittest.TestCase):
    def serve(self, issuer: str = "") -> None:
        self.contest = contest = Contest(options=("--tls-certificate", "server.pem", "--tls-key", "server.key"))
        names = "-addext subjectAltName=IP:127.0.0.1,DNS:contest.invalid"
        issued = f"-CA {issuer}.pem -CAkey {issuer}.key -addext basicConstraints=CA:FALSE" if issuer else ""
        for name, options in [("authority", ""), ("stranger", names), ("server", f"{names} {issued}")]:
            command = f"openssl req -x509 -newkey ed25519 -nodes -keyout {name}.key -out {name}.pem -subj /CN={name}"
            subprocess.run(f"{command} {options}".split(), cwd=contest.folder, check=True, capture_output=True)
        contest.environment = dict(NO_PROXIES)
        self.ada = enter(self, contest).token("ada")
        self.receipts = 0

    def submit(self, *words: str, status: int = 0) -> Error:
        self.receipts += 1
        solving = ("submit", "timed", "--nonces", 2, "--receipt", f"{self.receipts}.tar")
        report = self.contest.run(*solving, *words, token=self.ada, status=status)
        return Error(report.get("code", ""), report.get("error", ""))

    def test_submit_trusts_only_the_certificate_it_is_given(self) -> None:
        self.serve()
        self.assertTrue(self.contest.url.startswith("https://"))
        self.submit(status=2).expect("untrusted_certificate")
        self.submit("--certificate", "stranger.pem", status=2).expect("untrusted_certificate")
        # The second is how a libcurl with GnuTLS says it.
        unreadable = self.submit("--certificate", "data/path.hgr", status=2)
        self.assertTrue(unreadable.code == "bad_key" or "CAfile: data/path.hgr" in unreadable.message, unreadable)
        self.submit("--certificate", "server.pem")

    def test_a_certificate_that_an_authority_issued_is_trusted_by_either(self) -> None:
        self.serve(issuer="authority")
        self.submit("--certificate", "server.pem")
        self.submit("--certificate", "authority.pem")
        misnamed = ("--server", f"https://localhost:{self.contest.port}")
        self.submit("--certificate", "server.pem", *misnamed, status=2).expect("untrusted_certificate")
        self.contest.environment["SSL_CERT_FILE"] = "authority.pem"
        self.submit()
        self.submit("--certificate", "stranger.pem", status=2).expect("untrusted_certificate")

    def test_the_wrong_one_of_http_and_https_is_named(self) -> None:
        self.serve()
        plain = enter(self, Proxy(self.contest)).origin
        for url, remedy in [
            (self.contest.url.replace("https", "http"), "https"),
            (plain.replace("http", "https"), "http"),
        ]:
            self.submit("--server", url, "--patience", "0.1", status=3).expect(
                "server_unreachable", f"give {remedy}://"
            )

    def test_https_proxy_and_no_proxy_are_heeded(self) -> None:
        self.serve()
        proxy = enter(self, Proxy(self.contest))
        self.contest.environment |= {"https_proxy": proxy.origin, "no_proxy": "127.0.0.1"}
        self.submit("--certificate", "server.pem")
        self.assertEqual(proxy.targets, [])
        words = ("--certificate", "server.pem", "--server", "https://contest.invalid")
        self.submit(*words)
        self.assertEqual(set(proxy.targets), {"contest.invalid:443"})
        proxy.interceptions = {"": (407, {})}
        self.submit(*words, status=2).expect("proxy_refused", 407, "password")


if __name__ == "__main__":
    unittest.main()
