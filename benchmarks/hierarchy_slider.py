"""How soon the Hierarchy page answers its size slider, in Chromium: `python -m benchmarks.hierarchy_slider`."""

import importlib
import shutil
import statistics

import numpy as np
from playwright.sync_api import sync_playwright

from benchmarks.harness import DATA, print_header, print_row

# From the press until the frame after all three charts are drawn anew.
START_WATCH = """() => {
    const plots = () => ["dendrogram", "coarse_graph", "curves"].map(
        key => document.querySelector(`.st-key-${key} .js-plotly-plot`));
    const before = plots().map(plot => plot._fullData), frame = () => new Promise(requestAnimationFrame);
    const redrawn = (plot, i) => plot?.querySelector(".scatterlayer .trace") && plot._fullData !== before[i];
    window.answered = new Promise(done => document.addEventListener("pointerdown", async press => {
        while (!plots().every(redrawn)) await frame();
        await frame();
        done((performance.now() - press.timeStamp) / 1000);
    }, {once: true, capture: true}));
}"""


def main() -> None:
    driver = importlib.import_module("tests.browser.conftest")  # untyped, so kept from the type checker
    with driver.serve() as (address, _), sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        user, seconds = driver.User(page, address), []
        user.open("Data")
        page.locator("input[type=file]").set_input_files(
            [DATA / "movielens/ml-100k" / name for name in ("u.data", "u.item")]
        )
        user.sees("58,450")
        user.go("Hierarchy")
        user.chart("curves")
        user.settle()
        track = user.main.get_by_test_id("stSlider").bounding_box()
        for share in np.linspace(0.1, 0.9, 15):
            page.evaluate(START_WATCH)
            page.mouse.click(track["x"] + share * track["width"], track["y"] + 0.7 * track["height"])
            seconds.append(page.evaluate("window.answered"))
            user.settle()
    print_header("MovieLens 100K", "Median", "Slowest")
    print_row([f"{len(seconds)} new sizes", f"{statistics.median(seconds):.2f} s", f"{max(seconds):.2f} s"])


if __name__ == "__main__":
    main()
