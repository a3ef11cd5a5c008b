"""How this server is run: for one person on this machine, or for a class behind a passcode."""

import os
from pathlib import Path

import streamlit as st

from dashboard.storage import home, lessons
from dashboard.storage.library import Library
from engine.core.errors import InputError

ROLES = ("lecturer", "student")

# `shoal app --classroom` makes up each passcode that was not chosen.
CHOSEN_PASSCODES = {
    "student": os.environ.get("SHOAL_PASSCODE", ""),
    "lecturer": os.environ.get("SHOAL_LECTURER_PASSCODE", ""),
}
PASSCODES = {role: CHOSEN_PASSCODES[role] or os.environ.get(f"SHOAL_MADE_UP_{role.upper()}", "") for role in ROLES}
CLASSROOM = bool(PASSCODES["student"])
DASK_ADDRESS = os.environ.get("SHOAL_DASK")  # set by `shoal app --dask`; no page can name an address
LESSON_FILES = [Path(path) for path in os.environ.get("SHOAL_LESSONS", "").split(os.pathsep) if path]

MAX_WORKSPACE_BYTES = float(os.environ.get("SHOAL_QUOTA_MB") or (500 if CLASSROOM else 50_000)) * 1e6
MAX_SHARED_BYTES = 5e9
MAX_VIEW_BYTES = (48 if CLASSROOM else 1024) * 2**20  # of the views that a tab remembers


def shared_library() -> Library:
    """What the lecturer shares with the class."""
    return _shared(home.shared_folder())[0]


def lesson_file_problems() -> list[str]:
    return _shared(home.shared_folder())[1]


@st.cache_resource(show_spinner=False)
def _shared(folder: Path) -> tuple[Library, list[str]]:
    library, problems = Library(folder, MAX_SHARED_BYTES), []
    for path in LESSON_FILES:
        try:
            lessons.add_file(library, path)
        except InputError as error:
            problems.append(f"{path.name} was not loaded. {error}")
    return library, problems
