"""The pages in headless Chromium. It leaves screenshots in the folder that SCREENSHOTS names."""

import os
import shutil
import sys
import unittest
from importlib.util import find_spec
from pathlib import Path

from harness import ONE_CUT, TWO_CUTS, UNBALANCED, Contest, enter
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


class Pages(unittest.TestCase):
    contest: Contest
    ada: str
    browser: Browser

    @classmethod
    def setUpClass(cls) -> None:
        expect.set_options(timeout=60_000)
        cls.contest = contest = enter(cls, Contest())
        cls.ada, other = contest.token("Ada"), contest.token(HOSTILE)
        contest.run("submit", "fresh", "--solver", "greedy", token=cls.ada)
        contest.run("submit", "fresh", "--set", "effort=fast", "--name", "anneal", "--threads", 1, token=cls.ada)
        contest.run("submit", "fresh", "--solver", "greedy", "--name", HOSTILE, token=other)
        contest.run("submit", "timed", token=cls.ada)
        for token, file in [(cls.ada, TWO_CUTS), (other, ONE_CUT), (other, UNBALANCED)]:
            contest.verdict(contest.send(token, file).json()["id"])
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

    def test_every_page_fits_needs_nothing_from_outside_and_keeps_names_as_text(self) -> None:
        faults: list[str] = []
        self.page.on("console", lambda said: faults.append(said.text) if said.type in ("error", "warning") else None)
        self.page.on("pageerror", lambda error: faults.append(error.message))
        self.page.on(
            "request", lambda asked: None if asked.url.startswith(self.contest.url) else faults.append(asked.url)
        )
        for name, path in PAGES.items():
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


if __name__ == "__main__":
    unittest.main()
