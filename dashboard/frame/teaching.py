"""What a lecturer can do: share a graph with the class, and turn the page into a lesson."""

from dataclasses import replace
from typing import IO
from urllib.parse import urljoin

import streamlit as st

from dashboard import escape
from dashboard.frame import address, hosting, workspace
from dashboard.frame.state import tab
from dashboard.storage import lessons
from dashboard.storage.entries import GraphEntry
from dashboard.storage.lessons import Lesson
from engine.core.errors import InputError

MAX_CHARACTERS = 2_000  # of each part of a lesson


def is_lecturer() -> bool:
    return tab().role == "lecturer"


def share(entry: GraphEntry) -> str:
    """Put a copy of the graph where the class can read it. Returns its id there."""
    _require_lecturer()
    library, shared = tab().library, hosting.shared_library()
    if entry.shared_id and shared.graph_entry(entry.shared_id):
        return entry.shared_id
    copy = shared.add_graph(library.load_graph(entry), under=entry.shared_id)
    library.update_graph(entry.id, shared_id=copy.id)
    return copy.id


def stop_sharing(shared_entry: GraphEntry) -> None:
    """Those who have opened it keep their copies."""
    _require_lecturer()
    hosting.shared_library().delete_graph(shared_entry)


def add_lesson_file(file: IO[bytes]) -> None:
    _require_lecturer()
    lessons.add_file(hosting.shared_library(), file)


def delete_lesson(name: str) -> None:
    _require_lecturer()
    lessons.delete(hosting.shared_library(), name)


def lesson_link(name: str, lesson: Lesson) -> str:
    return urljoin(st.context.url or "/", f"./{'' if lesson.page == 'Home' else lesson.page}?lesson={name}")


def lesson_download(name: str, label: str) -> None:
    shared = hosting.shared_library()
    st.download_button(
        label,
        lambda: lessons.as_file(shared, name),
        f"{name}.lesson.zip",
        key=f"download lesson {name}",
        icon=":material/download:",
        on_click="ignore",
        help="The lesson with its graph. `shoal app --lessons FILE` loads it on any server.",
    )


def ask() -> None:
    st.session_state["lesson made"] = None


def show_dialog_if_asked() -> None:
    """It stays open, with what has been typed, when a job ends and the page is drawn again."""
    if "lesson made" in st.session_state and (entry := tab().graph_entry):
        _dialog(entry)


@st.dialog("Make a lesson of this page", width="medium", on_dismiss=lambda: st.session_state.pop("lesson made", None))
def _dialog(entry: GraphEntry) -> None:
    if made := st.session_state.get("lesson made"):
        st.success("Saved. It is on the Lessons page, and this is its link.")
        st.code(lesson_link(*made), language=None, wrap_lines=True)
        lesson_download(made[0], "Save it as a file")
        return
    with st.form("lesson", border=False):
        title = st.text_input("Title", max_chars=80, help="It also names the lesson's link.")
        question = st.text_input("Question", max_chars=MAX_CHARACTERS, help="It stands at the top of the lesson.")
        steps = st.text_area("What to try", max_chars=MAX_CHARACTERS, placeholder="One step a line", help="One a line.")
        answer = st.text_area("Answer", max_chars=MAX_CHARACTERS, help="Hidden until a student asks for it.")
        if entry.recipe is None:
            st.caption(f"Saving shares **{escape.markdown(entry.title)}** and the shown run with your classes.")
        if not st.form_submit_button("Save the lesson", type="primary"):
            return
        try:
            lines = [line.strip() for line in steps.splitlines() if line.strip()]
            lesson = Lesson(title.strip(), tab().page, question.strip(), lines, answer.strip(), link={})
            st.session_state["lesson made"] = _save(lesson, entry)
        except InputError as error:
            st.error(escape.markdown(error))
            return
    st.rerun()


def _save(lesson: Lesson, entry: GraphEntry) -> tuple[str, Lesson]:
    _require_lecturer()
    shared, run = hosting.shared_library(), None
    shared_id = share(entry) if entry.recipe is None or entry.shared_id else None
    workspace.refresh()
    link = {key: text for key, text in address.current().items() if key not in ("lesson", "step")}
    if shared_id and "clustered" in link and (result := workspace.result()):
        run = shared.add_run(shared_id, result)
    lesson = replace(lesson, link=link, run=run)
    return lessons.add(shared, lesson), lesson


def _require_lecturer() -> None:
    if not is_lecturer():
        raise InputError("Only the lecturer can change what is shared.")
