"""Short lessons. Each is a link, with a question, what to try and what to notice."""

import functools
import tomllib
from dataclasses import dataclass

import streamlit as st

from dashboard.files import ASSETS


@dataclass(frozen=True)
class Lesson:
    title: str
    page: str
    question: str
    attempt: str
    notice: str
    link: dict[str, str]


@functools.cache
def all_lessons() -> dict[str, Lesson]:
    written = tomllib.loads((ASSETS / "lessons.toml").read_text(encoding="utf-8"))
    return {name: Lesson(**fields) for name, fields in written.items()}


def find(name: str | None) -> Lesson | None:
    return all_lessons().get(name or "")


def show_current() -> None:
    """The open lesson's card, on whichever page the user is."""
    if lesson := find(st.session_state.get("lesson")):
        with st.container(border=True, key="lesson-card", gap="xsmall"):
            with st.container(horizontal=True, vertical_alignment="center"):
                st.markdown(f":material/school: **{lesson.question}**", width="stretch")
                st.button(
                    "Close lesson",
                    type="tertiary",
                    icon=":material/close:",
                    on_click=lambda: st.session_state.update(lesson=None),
                )
            attempt, notice = st.columns(2)
            attempt.markdown(f"**Try.** {lesson.attempt}")
            notice.markdown(f"**Notice.** {lesson.notice}")
