"""The buttons that every row of the library has."""

import time
from collections.abc import Callable
from typing import Any

import streamlit as st

from dashboard.frame import workspace


def rename_button(key: str, name: str, rename: Callable[[str], None]) -> None:
    key = f"{key} {name}"  # so that it closes once it has done its work

    def submitted() -> None:
        with workspace.reporting():
            rename(st.session_state[f"new name {key}"].strip())

    with st.popover("Rename", type="tertiary", key=f"rename {key}"), st.form(f"renaming {key}", border=False):
        st.text_input("New name", name, max_chars=120, key=f"new name {key}", help="Shown wherever it is named.")
        st.form_submit_button("Save", key=f"save name {key}", on_click=submitted)


def confirmed_button(key: str, label: str, warning: str, confirmation: str, act: Callable[[], Any]) -> None:
    """`warning` is Markdown."""
    with st.popover(label, type="tertiary", key=f"ask {key}"):
        st.markdown(warning)
        st.button(confirmation, key=key, type="primary", on_click=workspace.reporting()(act))


def when(seconds: float) -> str:
    return time.strftime("%d %b %Y, %H:%M", time.localtime(seconds))


def counted(counts: dict[str, int]) -> str:
    """Such as "2 runs, 1 sweep"."""
    return ", ".join(f"{count:,} {noun if count == 1 else noun + 's'}" for noun, count in counts.items() if count)
