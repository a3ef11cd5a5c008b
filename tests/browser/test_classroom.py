"""The classroom server, kept on loopback here."""

import time

import psutil
import pytest
from playwright.sync_api import expect

from dashboard.frame.page import PAGES
from tests.browser.driver import serve


@pytest.fixture(scope="module")
def classroom(browser):
    with serve("--classroom", "--address", "127.0.0.1") as (address, process):
        yield address, process.stdout.readline().removeprefix("Passcode: ").strip(), psutil.Process(process.pid)


def enter(user, passcode, path):
    user.open(path)
    user.fill("Passcode", passcode)


def test_no_page_shows_anything_before_the_passcode(classroom, visit):
    address, passcode, server = classroom
    stranger = visit(address)
    for name in PAGES:
        stranger.open(f"{name.replace('Home', '')}?lesson=alpha")
        assert stranger.main.inner_text().split()[:2] == ["Shoal", "Passcode"]
        assert stranger.main.get_by_test_id("stElementContainer").count() == 3  # the heading, the box and the button
        assert stranger.page.get_by_test_id("stSidebar").count() == 0
    stranger.fill("Passcode", passcode[::-1] + "x")
    stranger.sees("That is not the passcode")
    assert server.children() == []


def test_users_do_not_see_each_others_uploads(classroom, visit):
    address, passcode, _ = classroom
    first, second = visit(address), visit(address)
    enter(first, passcode, "Data")
    first.upload({"name": "private.csv", "mimeType": "text/csv", "buffer": b"source,target\na,b\nb,c\n"})
    expect(first.page.get_by_test_id("stSidebar")).to_contain_text("private.csv")
    enter(second, passcode, first.page.url.removeprefix(address + "/").replace("Data", "Runs"))
    second.sees("No graph is loaded yet")


def test_a_crash_fails_one_job_and_a_closed_tab_ends_its_own(classroom, visit):
    address, passcode, server = classroom
    user = visit(address)
    enter(user, passcode, "Train?graph=vessels&run.k=4&ceegcn.epochs=5000")
    train = user.main.get_by_role("button", name="Train").first
    train.click()
    user.chart("live_losses")
    for worker in server.children():
        worker.kill()
    user.sees("ended unexpectedly")
    train.click()
    user.chart("live_losses")
    user.page.close()

    def is_busy():
        workers = [worker for worker in server.children() if worker.status() != psutil.STATUS_ZOMBIE]
        before = sum(worker.cpu_times().user for worker in workers)
        time.sleep(1)
        return sum(worker.cpu_times().user for worker in workers) - before > 0.05

    assert is_busy()
    assert any(not is_busy() for _ in range(30))  # left alone, the job would take minutes
