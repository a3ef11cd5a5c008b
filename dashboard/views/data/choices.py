"""The ways to get a graph, other than from files: an example, typed edges or a download."""

from typing import Any

import streamlit as st

from dashboard.frame import controls, work, workspace
from dashboard.views.data import answers, files, upload
from engine.core.settings import specs
from engine.sources.builtin.examples import EXAMPLES, example_graph
from engine.sources.movielens import download
from engine.sources.settings import MovieLensSettings

MAX_TYPED = 1_000_000  # characters


def example() -> None:
    choice, *_ = columns = st.columns([3, 5, 2], vertical_alignment="bottom")
    name = choice.selectbox(
        "Example",
        list(EXAMPLES),
        format_func=lambda name: EXAMPLES[name].title,
        key="example",
        persist_state="session",
        help="A built-in graph. None needs a download.",
    )
    chosen = EXAMPLES[name]
    columns[1].caption(chosen.description)
    answers.in_rows(list(specs(chosen.settings)), lambda setting: controls.widget(chosen.settings, setting))
    if columns[2].button(
        "Load example", type="primary", width="stretch", help="Opens it. The current graph stays in the library."
    ):
        _start(example_graph, name, **controls.read(chosen.settings).as_dict())
    work.watch(upload.SLOT)


def typed() -> None:
    text = st.text_area(
        "Edges",
        key="typed_edges",
        persist_state="session",
        height=150,
        max_chars=MAX_TYPED,
        placeholder="Ann, Bob, 3\nBob, Cy, 1\nCy, Ann, 2",
        help="One edge a line: two nodes and, if you like, a weight. Cells copied from a spreadsheet work too.",
    )
    if st.button("Read edges", type="primary", help="Opens it. The current graph stays in the library."):
        upload.receive("typed", [("Typed edges", text.encode())])
    files.form("typed")


def movielens() -> None:
    st.caption(download.TERMS)
    columns = st.columns(3, vertical_alignment="bottom")
    release = columns[0].selectbox(
        "Release",
        list(download.RELEASES),
        format_func=download.RELEASES.__getitem__,
        help="Named for its number of ratings.",
    )
    with columns[1]:
        genres = controls.widget(MovieLensSettings, "genres")
    sent = "Fetches the zip from files.grouplens.org and tests it against its published checksum."
    if columns[2].button("Accept the terms and download", type="primary", width="stretch", help=sent):
        _start(download.download_movielens_graph, release, genres=genres)
    work.watch(upload.SLOT)


def _start(function: Any, *args: Any, **settings: Any) -> None:
    upload.leave()
    work.start(upload.SLOT, "Building the graph", workspace.set_graph, function, *args, **settings)
