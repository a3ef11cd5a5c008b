"""The Runs page's parts: this session's runs, their files, and opening a saved one."""

import pandas as pd
import streamlit as st

from dashboard.frame import controls, runs, work, workspace
from dashboard.parts import chart, downloads, tables
from engine import exports
from engine.exports.saved import load_run
from engine.results.result import Result

SLOT = "open run"


def history() -> None:
    numbers = list(reversed(workspace.runs()))

    def go_back() -> None:
        for row in st.session_state[key]["selection"]["rows"]:
            runs.show(numbers[row])

    rows = [
        {
            "shown": number == workspace.run_number(),
            "run": runs.title(number),
            "graph": result.graph.title,
            "seconds": result.seconds,
        }
        | {name: result.scores[name] for name in ("ami", "modularity") if name in result.scores}
        for number, result in reversed(workspace.runs().items())
    ]
    key = f"history_{numbers[0]}"
    tables.table(pd.DataFrame(rows), key, on_select=go_back, selection_mode="single-row")
    st.caption(
        f"Pick a row to go back to its graph, settings and result. "
        f"The last {workspace.MAX_RUNS} runs are kept, as memory allows, until this tab closes."
    )


def files(result: Result) -> None:
    st.subheader(f"Save run {workspace.run_number()}", anchor=False)
    names = exports.available(result)
    for column, part in zip(
        st.columns(2, gap="medium"), (names[: len(names) // 2], names[len(names) // 2 :]), strict=True
    ):
        for name in part:
            with column, st.container(horizontal=True, vertical_alignment="center", wrap=False):
                downloads.export_button(
                    result, name, name, width=170, type="primary" if name == "run.zip" else "secondary"
                )
                st.caption(exports.EXPORTS[name].description)
    controls.widget(chart.FigureSettings, "format", width=220)


def opener() -> None:
    def open_upload() -> None:
        if upload := st.session_state["saved run"]:
            path = work.scratch_folder() / "run.zip"
            path.write_bytes(upload.getvalue())
            work.start(SLOT, "Opening the run", runs.adopt, load_run, path)

    st.file_uploader(
        "Open a saved run",
        "zip",
        key="saved run",
        on_change=open_upload,
        help="A run.zip from this page or from `shoal cluster`.",
    )
    work.watch(SLOT)
