"""The pages in headless Chromium. It leaves screenshots in the folder that SCREENSHOTS names."""

import os
import shutil
import sys
import unittest
from importlib.util import find_spec
from pathlib import Path

from entries import (
    BLOCKS,
    HAS_SANDBOX,
    JUDGED,
    administer,
    enter_command,
    manifest,
    staff_token,
    tar_of,
    work_until_idle,
)
from harness import DEAL, ONE_CUT, TWO_CUTS, UNBALANCED, Contest, enter
from proxies import Proxy

CHROMIUM = shutil.which("chromium") or shutil.which("google-chrome")
if not CHROMIUM or not find_spec("playwright"):
    print("skipped: this needs Chromium, and Python's playwright")
    sys.exit(77)

from playwright.sync_api import Browser, Page, expect, sync_playwright  # noqa: E402

HOSTILE = "<img src=x onerror=alert(1)>"
SCREENS = {"desktop": (1200, 800), "phone": (360, 740)}
PAGES = {
    "home": "/",
    "board": "/boards/fresh",
    "timed-board": "/boards/timed",
    "fixed-board": "/boards/path",
    "empty-board": "/boards/seeded",
    "record": "/boards/fresh/attempts",
    "attempt": "/attempts/2",
    "rejected": "/attempts/7",
    "compare": "/boards/fresh/compare",
    "fixed-compare": "/boards/path/compare",
    "upload": "/upload",
}
STATEMENT = f"""# The task

Cut the hypergraph into **64 parts**, with as low a `km1` as you can. {HOSTILE}

1. Read [the manual](https://example.org/manual).
2. Send your solver.

| grade | place |
|---|---|
| A | ahead of `greedy` |
"""


class InBrowser(unittest.TestCase):
    contest: Contest
    ada: str
    browser: Browser

    @classmethod
    def setUpClass(cls) -> None:
        expect.set_options(timeout=60_000)
        cls.browser = enter(cls, sync_playwright()).chromium.launch(executable_path=CHROMIUM)

    def setUp(self) -> None:
        self.page: Page = enter(self, self.browser.new_context(base_url=self.contest.url)).new_page()
        self.page.set_default_timeout(60_000)

    def tab_to(self, selector: str) -> None:
        for _ in range(40):
            self.page.keyboard.press("Tab")
            if self.page.locator(selector).evaluate("element => element === document.activeElement"):
                self.assertNotEqual(self.page.evaluate("getComputedStyle(document.activeElement).outlineStyle"), "none")
                return
        self.fail(f"the Tab key does not reach {selector}")

    def check_pages(self, pages: dict[str, str]) -> None:
        """Each fits the screen, needs nothing from outside, and keeps users' text as text."""
        faults: list[str] = []
        self.page.on("console", lambda said: faults.append(said.text) if said.type in ("error", "warning") else None)
        self.page.on("pageerror", lambda error: faults.append(error.message))
        self.page.on(
            "request", lambda asked: None if asked.url.startswith(self.contest.url) else faults.append(asked.url)
        )
        for name, path in pages.items():
            response = self.page.goto(path)
            self.assertEqual(response and response.status, 200, path)
            self.assertEqual(self.page.locator("img, b").count(), 0, path)
            unlabelled = "[...document.querySelectorAll('input, select')].filter(field => !field.labels?.length).length"
            self.assertEqual(self.page.evaluate(unlabelled), 0, path)
            for screen, (width, height) in SCREENS.items():
                self.page.set_viewport_size({"width": width, "height": height})
                self.assertLessEqual(self.page.evaluate("document.documentElement.scrollWidth"), width, path)
                if folder := os.environ.get("SCREENSHOTS"):
                    self.page.screenshot(path=Path(folder) / f"{name}-{screen}.png", full_page=True)
        self.assertEqual(faults, [])


class Pages(InBrowser):
    @classmethod
    def setUpClass(cls) -> None:
        super().setUpClass()
        cls.contest = contest = enter(cls, Contest())
        cls.ada, other = contest.token("Ada"), contest.token(HOSTILE)
        contest.run("submit", "fresh", "--solver", "greedy", token=cls.ada)
        contest.run("submit", "fresh", "--set", "effort=fast", "--name", "anneal", "--threads", 1, token=cls.ada)
        contest.run("submit", "fresh", "--solver", "greedy", "--name", HOSTILE, token=other)
        contest.run("submit", "timed", token=cls.ada)
        for token, file in [(cls.ada, TWO_CUTS), (other, ONE_CUT), (other, UNBALANCED)]:
            contest.verdict(contest.send(token, file).json()["id"])

    def test_every_page_fits_needs_nothing_from_outside_and_keeps_names_as_text(self) -> None:
        self.check_pages(PAGES)

    def test_the_keyboard_leads_from_the_front_page_to_a_comparison(self) -> None:
        self.page.goto("/")
        self.tab_to("h2 a[href$='/boards/fresh']")
        self.page.keyboard.press("Enter")
        expect(self.page.locator("#ranking tbody strong bdi")).to_have_text(["Ada", HOSTILE])
        expect(self.page.locator("dd code")).to_have_text(f"seedjudge submit fresh --server {self.contest.url}")
        expect(self.page.locator("figure")).to_contain_text("Progress")
        self.tab_to("a[href$='/compare']")
        self.page.keyboard.press("Enter")
        expect(self.page.locator(".verdict")).to_contain_text("Ada (anneal) is better")
        self.tab_to("select[name=a]")
        self.page.keyboard.press("End")
        self.tab_to("button")
        self.page.keyboard.press("Enter")
        expect(self.page.locator(".verdict")).to_contain_text("too close to call")

    def test_a_fixed_board_is_compared_instance_by_instance(self) -> None:
        self.page.goto(PAGES["fixed-compare"])
        expect(self.page.locator(".verdict")).to_have_text(f"{HOSTILE} is ahead on 1 of 1, and Ada on 0.")

    def test_a_rejection_shows_its_reason(self) -> None:
        self.page.goto(PAGES["rejected"])
        expect(self.page.locator(".warning")).to_contain_text(self.contest.get("attempts/7")["results"][0]["reason"])

    def test_the_upload_form_leads_to_a_verdict_and_a_receipt_behind_a_proxy(self) -> None:
        page = self.page
        proxy = enter(self, Proxy(self.contest))
        page.goto(f"{proxy.url}/upload?board=path")
        page.get_by_role("link", name="Test <b>contest</b>").click()
        expect(page.locator(".origin")).to_have_text(proxy.url)
        page.go_back()
        self.tab_to("input[name=solver]")
        page.keyboard.type("by hand & eye")
        page.get_by_label("Solution file").set_input_files({"name": "s", "mimeType": "text/plain", "buffer": ONE_CUT})
        self.tab_to("input[name=token]")
        page.keyboard.type("wrong\n")
        expect(page.get_by_role("status")).to_contain_text("this token is wrong")
        page.get_by_label("Your token").fill(self.ada)
        page.keyboard.press("Enter")
        expect(page.locator(".verdict")).to_contain_text("The solution is valid")
        expect(page.locator(".lead")).to_contain_text("Ada with by hand & eye")

        page.wait_for_load_state()
        page.get_by_label("Your token").fill(self.ada)
        with page.expect_download() as download:
            page.keyboard.press("Enter")
        download.value.save_as(self.contest.folder / download.value.suggested_filename)
        self.assertEqual(self.contest.run("audit", "attempt-8.tar")["verified"], 1)


@unittest.skipUnless(HAS_SANDBOX, "workers need a sandbox")
class JudgedPages(InBrowser):
    @classmethod
    def setUpClass(cls) -> None:
        super().setUpClass()
        contest = Contest(
            "private = yes\n" + JUDGED + "baseline = greedy\nstatement = task.md\ncloses = 2099-01-01 00:00 UTC\n"
        )
        (contest.data / "task.md").write_text(STATEMENT)
        cls.contest = enter(cls, contest)
        cls.ada, other, third = (contest.token(name) for name in ("Ada", HOSTILE, "Cy"))
        enter_command(contest, cls.ada, f"echo '{HOSTILE}'; {DEAL}", build=f"echo '{HOSTILE}'")
        enter_command(contest, cls.ada, build=f"echo '{HOSTILE}'; false")
        enter_command(contest, other)
        enter_command(contest, third, BLOCKS)
        work_until_idle(contest)
        administer(contest, "final", "cut")
        work_until_idle(contest)
        enter_command(contest, cls.ada, "true")

    def sign_in(self, token: str, path: str) -> None:
        self.page.goto(path)
        self.page.get_by_label("Your token").fill(token)
        self.page.keyboard.press("Enter")
        expect(self.page.locator("h1")).not_to_have_text("Sign in")

    def test_an_entrants_pages(self) -> None:
        self.check_pages({"sign-in": "/login"})
        self.sign_in(self.ada, "/")
        pages = {"judged-home": "/", "account": "/login", "judged-board": "/boards/cut", "submit": "/boards/cut/submit"}
        pages |= {"judged-compare": "/boards/cut/compare", "unbuilt": "/attempts/3", "queued": "/attempts/6"}
        self.check_pages(pages | {"source": "/attempts/2/source", "entry": "/attempts/2"})
        expect(self.page.locator("pre")).to_have_text([HOSTILE, HOSTILE])
        self.page.get_by_role("button", name="Choose for the final round").click()
        expect(self.page.locator("main")).to_contain_text("This entry is chosen")
        self.page.goto("/boards/cut")
        expect(self.page.locator("#final")).to_contain_text("cannot be told apart")

    def test_an_entry_is_sent_from_the_page_behind_a_proxy(self) -> None:
        proxy = enter(self, Proxy(self.contest))
        self.sign_in(self.ada, f"{proxy.url}/boards/cut/submit")
        self.page.get_by_label("Your solver's name").fill("from the page")
        for files, outcome in (({"main.c": ""}, "no solver.ini"), ({"mine/solver.ini": manifest()}, "in the queue")):
            archive = {"name": "mine.tgz", "mimeType": "application/gzip", "buffer": tar_of(files, mode="w:gz")}
            self.page.get_by_label("Its folder").set_input_files(archive)
            self.page.get_by_role("button", name="Send").click()
            expect(self.page.locator("main")).to_contain_text(outcome)
        self.page.get_by_role("link", name="Account").click()
        self.page.get_by_role("button", name="Sign out").click()
        expect(self.page.locator("h1")).to_have_text("Sign in")

    def test_the_organisers_page(self) -> None:
        page = self.page
        self.sign_in(staff_token(self.contest, "organiser"), "/organiser")
        page.get_by_label("A roster").set_input_files({"name": "a.csv", "mimeType": "text/csv", "buffer": b"Dee\n"})
        with page.expect_download() as download:
            page.get_by_role("button", name="Add and get the tokens").click()
        self.assertRegex(Path(download.value.path()).read_text(), '"Dee","sj_')
        page.reload()
        page.on("dialog", lambda question: question.accept())
        for button, row in (("Extend", "2099-02-01"), ("Disqualify", "disqualified")):
            form = page.locator("form", has=page.get_by_role("button", name=button))
            form.locator("select[name=entrant]").select_option("Dee")
            form.locator("input").fill("2099-02-01 00:00 UTC")
            form.get_by_role("button").click()
            expect(page.locator("tr", has_text=row)).to_contain_text("Dee")
        self.check_pages({"organiser": "/organiser"})
        page.get_by_role("button", name="Reinstate").click()
        expect(page.locator("tr", has_text="absent")).to_contain_text("Dee")


if __name__ == "__main__":
    unittest.main()
