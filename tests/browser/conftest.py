"""Real Chromium. Every test also fails on a console error, a dialog or a request that leaves loopback."""

import math
import os
import shutil
from urllib.parse import urlparse

import pytest
from playwright.sync_api import sync_playwright

from dashboard.storage.library import Library
from tests.browser.driver import User, serve


@pytest.fixture(scope="session")
def browser():
    chromium = os.environ.get("SHOAL_CHROMIUM") or shutil.which("chromium") or shutil.which("google-chrome")
    if not chromium:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Chromium is not installed")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=["--enable-unsafe-swiftshader"])


@pytest.fixture(scope="session")
def running_server(browser, tmp_path_factory):
    with serve(home=(home := tmp_path_factory.mktemp("served"))) as (address, _):
        yield address, Library(home / "workspace", math.inf)


@pytest.fixture
def server(running_server):
    """The address of the one server, with its library emptied."""
    address, library = running_server
    for entry in library.graphs():
        library.delete_graph(entry)
    return address


@pytest.fixture
def visit(browser):
    """Makes a new user of the server at an address."""
    contexts, problems = [], []

    def note_console(message):
        # On a direct link Streamlit first looks for its server under the page's path, and is told 404.
        if message.type == "error" and "/_stcore/" not in message.location["url"]:
            problems.append(message.text)

    def note_request(request):
        url = urlparse(request.url)
        if url.scheme not in ("data", "blob", "about", "file") and url.hostname != "127.0.0.1":
            problems.append(request.url)

    def new_user(address, **options):
        contexts.append(browser.new_context(**{"viewport": {"width": 1400, "height": 1100}} | options))
        page = contexts[-1].new_page()
        page.on("console", note_console)
        page.on("pageerror", lambda error: problems.append(str(error)))
        page.on("dialog", lambda dialog: problems.append(dialog.message) or dialog.dismiss())
        page.on("request", note_request)
        return User(page, address)

    yield new_user
    found = list(problems)
    for context in contexts:
        context.close()
    assert found == []


@pytest.fixture
def user(visit, server):
    return visit(server)
