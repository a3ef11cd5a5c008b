"""Buttons that save a file."""

from typing import Any

import streamlit as st

from dashboard.frame import controls, hosting, timelines, work
from engine.drawing.projection import UmapSettings
from engine.exports import export
from engine.exports.text import saved_run
from engine.results.result import Result


def export_button(result: Result, name: str, label: str, **options: Any) -> None:
    """A button for one of the engine's exports."""
    make = work.on_demand(export, result, name, None if hosting.CLASSROOM else controls.read(UmapSettings))
    if name == "run.zip" and (timeline := timelines.shown()):
        make = work.on_demand(saved_run, result, timeline)
    st.download_button(label, make, name, icon=":material/download:", on_click="ignore", **options)
