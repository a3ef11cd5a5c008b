"""A real server on loopback and real Chromium. Every test also fails on a console error or an outside request."""

import contextlib
import os
import shutil
import socket
import subprocess
import sys
import time
from pathlib import Path
from urllib.parse import urlparse

import pytest
from playwright.sync_api import expect, sync_playwright

ROOT = Path(__file__).parents[2]
expect.set_options(timeout=90_000)


@contextlib.contextmanager
def serve(*options):
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    command = [Path(sys.executable).with_name("shoal"), "app", "--no-browser", "--port", str(port), *options]
    with subprocess.Popen(command, cwd=ROOT, stdout=subprocess.PIPE, text=True) as process:
        try:
            for _ in range(600):
                with contextlib.suppress(OSError), socket.create_connection(("127.0.0.1", port)):
                    break
                time.sleep(0.1)
            yield f"http://127.0.0.1:{port}", process
        finally:
            process.kill()


class User:
    """One browser tab. `page` is Playwright's; the methods know Streamlit's markup."""

    def __init__(self, page, address):
        self.page, self.address = page, address
        self.main = page.get_by_test_id("stMain")

    def open(self, path=""):
        self.page.goto(f"{self.address}/{path}")
        expect(self.main.get_by_role("heading").first).to_be_visible()
        self.settle()

    def go(self, name):
        self.page.get_by_test_id("stSidebar").get_by_role("link", name=name).first.click()
        expect(self.page).to_have_title(f"{name} · Shoal")
        self.settle()

    def click(self, name, role="button"):
        self.main.get_by_role(role, name=name).first.click()
        self.settle()

    def choose(self, label, option):
        self.main.get_by_role("combobox", name=label).click()
        self.page.get_by_role("option", name=option).first.click()
        self.settle()

    def settle(self):
        """Wait until the script has run, and no progress bar is left."""
        self.page.wait_for_timeout(300)
        expect(self.page.get_by_test_id("stApp")).to_have_attribute("data-test-script-state", "notRunning")
        expect(self.main.get_by_test_id("stProgress")).to_have_count(0)
        expect(self.page.get_by_test_id("stApp")).to_have_attribute("data-test-script-state", "notRunning")
        assert self.page.get_by_test_id("stException").count() == 0

    def sees(self, text):
        expect(self.main.get_by_text(text).first).to_be_visible()

    def chart(self, key):
        """The Plotly chart shown under `key`, once it is drawn."""
        chart = self.main.locator(f".st-key-{key} .js-plotly-plot")
        expect(chart.locator(".main-svg").first).to_be_visible()
        assert chart.evaluate("plot => plot.data.length") > 0
        return chart

    def screenshot(self, name):
        if folder := os.environ.get("SHOAL_SCREENSHOTS"):
            self.page.wait_for_timeout(700)
            self.page.screenshot(path=Path(folder) / f"{name}.png")


@pytest.fixture(scope="session")
def browser():
    chromium = os.environ.get("SHOAL_CHROMIUM") or shutil.which("chromium") or shutil.which("google-chrome")
    if not chromium:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Chromium is not installed")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=["--enable-unsafe-swiftshader"])


@pytest.fixture(scope="session")
def server(browser):
    with serve() as (address, _):
        yield address


@pytest.fixture
def user(browser, server):
    context = browser.new_context(viewport={"width": 1400, "height": 1100})
    page, problems = context.new_page(), []

    def note_console(message):
        # On a direct link Streamlit first looks for its server under the page's path, and is told 404.
        if message.type == "error" and "/_stcore/" not in message.location["url"]:
            problems.append(message.text)

    def note_request(request):
        url = urlparse(request.url)
        if url.scheme not in ("data", "blob", "about") and url.hostname != "127.0.0.1":
            problems.append(request.url)

    page.on("console", note_console)
    page.on("pageerror", lambda error: problems.append(str(error)))
    page.on("request", note_request)
    yield User(page, server)
    context.close()
    assert problems == []
