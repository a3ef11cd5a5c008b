"""How soon the dashboard answers, in Chromium: `python -m benchmarks.pages [start | movielens | large]`."""

import importlib
import os
import shutil
import statistics
import sys
import tempfile
import time
from collections.abc import Callable
from typing import Any

from playwright.sync_api import sync_playwright

from benchmarks.harness import DATA, print_header, print_row
from engine.drawing.layout import sample

driver = importlib.import_module("tests.browser.driver")  # untyped, so kept from the type checker

# From the last press until the frame after the named charts are drawn anew.
START_WATCH = """keys => {
    const plots = () => keys.map(key => document.querySelector(`.st-key-${key} :is(.js-plotly-plot, iframe)`));
    const drawing = plot => plot?.contentDocument?.querySelector("canvas") ?? plot?._fullData;
    const before = plots().map(drawing), frame = () => new Promise(requestAnimationFrame);
    let pressed;
    for (const kind of ["pointerup", "keydown"])
        document.addEventListener(kind, press => { pressed = press.timeStamp; }, true);
    window.answered = (async () => {
        while (!pressed || !plots().every((plot, i) => drawing(plot) && drawing(plot) !== before[i])) await frame();
        await frame();
        return (performance.now() - pressed) / 1000;
    })();
}"""

PAGES = {
    "Data": ["data_network", "weights"],
    "Contraction": ["contraction", "importance"],
    "Train": ["losses", "train_network"],
    "Attention": ["heatmap"],
    "Clusters": ["embedding", "network"],
    "Hierarchy": ["dendrogram", "coarse_graph", "curves"],
}
TABS = {
    "Attention": {
        "One node": ["one_node"],
        "Whole matrix": ["matrix"],
        "Suspect edges": ["noise_scores"],
        "Heatmap": ["heatmap"],
    },
    "Clusters": {
        "Profiles": ["ties"],
        "Why is this node here?": ["one_node"],
        "Replay": ["replay"],
        "Overview": PAGES["Clusters"],
    },
}


def timed(user: Any, keys: list[str], act: Callable[[], Any]) -> float:
    user.page.evaluate(START_WATCH, keys)
    act()
    seconds = user.page.evaluate("window.answered")
    user.settle()
    return seconds


def tour(user: Any, lap: int, wanted: str) -> dict[str, float]:
    """Every page, tab and quick control once. Each lap moves the controls somewhere new."""
    sidebar, times = user.page.get_by_test_id("stSidebar"), {}

    def slide(label: str) -> None:
        track = user.main.get_by_test_id("stSlider").filter(has_text=label).bounding_box()
        user.page.mouse.click(track["x"] + (0.15 + 0.17 * lap) * track["width"], track["y"] + 0.7 * track["height"])

    def search() -> None:
        sidebar.get_by_role("textbox").fill(wanted)
        sidebar.get_by_role("textbox").press("Enter")

    controls: dict[str, dict[str, Callable[[], Any]]] = {
        "Contraction": {"move ε": lambda: slide("ε"), "move the share kept": lambda: slide("Share of nodes")},
        "Attention": {"move α": lambda: slide("Try another")},
        "Clusters": {"find a node": search},
        "Hierarchy": {"move the size": lambda: slide("Size")},
    }
    for name in PAGES:
        times[f"{name}: open"] = timed(user, PAGES[name], sidebar.get_by_role("link", name=name).first.click)
        for tab, keys in TABS.get(name, {}).items():
            times[f"{name}: {tab} tab"] = timed(user, keys, user.main.get_by_role("tab", name=tab).click)
        for action, act in controls.get(name, {}).items():
            times[f"{name}: {action}"] = timed(user, PAGES[name][:1] if name == "Contraction" else PAGES[name], act)
    return times


def explore(browser: Any, large: bool) -> None:
    with driver.serve() as (address, _):
        user = driver.User(browser.new_page(), address)
        big = "Data?graph=planted&graph.nodes=100000&graph.clusters=10&run.k=10&hierarchy.method=spectral"
        user.open(big if large else "Data?run.k=9")
        if not large:
            user.upload(*(DATA / "movielens/ml-100k" / name for name in ("u.data", "u.item")))
            user.sees("58,450")
        user.go("Train")
        user.click("Train")
        first, *later = (
            tour(user, lap, str(sample(100_000, 9)[lap] if large else 100 + lap)) for lap in range(2 if large else 4)
        )
    print_header("100,000 nodes" if large else "ML100K", "First time", "After that (median)")
    for name, seconds in first.items():
        print_row([name, f"{seconds:.2f} s", f"{statistics.median(lap[name] for lap in later):.2f} s"])


def first_visit(browser: Any) -> None:
    print_header("From `shoal app`", "First page painted", "Example's clusters drawn")
    with tempfile.TemporaryDirectory() as empty:
        for title in ("Nothing compiled yet", "Kernels compiled"):
            os.environ["NUMBA_CACHE_DIR"], page, started = empty, browser.new_page(), time.perf_counter()
            with driver.serve() as (address, _):
                page.goto(address)
                (button := page.get_by_role("button", name="Show me an example").first).wait_for()
                painted = time.perf_counter() - started
                button.click()
                driver.User(page, address).chart("home_network")
                print_row([title, f"{painted:.1f} s", f"{time.perf_counter() - started:.1f} s"])
                page.close()
        del os.environ["NUMBA_CACHE_DIR"]


def main() -> None:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        for part in sys.argv[1:] or ["start", "movielens", "large"]:
            first_visit(browser) if part == "start" else explore(browser, large=part == "large")


if __name__ == "__main__":
    main()
