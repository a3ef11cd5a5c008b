"""The folders under SHOAL_HOME, which their owner alone may read."""

import os
from pathlib import Path

import platformdirs


def home() -> Path:
    return Path(os.environ.get("SHOAL_HOME") or platformdirs.user_data_path("shoal", appauthor=False)).expanduser()


def personal_folder() -> Path:
    return home() / "workspace"


def shared_folder() -> Path:
    return home() / "shared"


def class_folder() -> Path:
    return home() / "class"


def make_private(folder: Path) -> Path:
    """Make a folder, and any that are missing above it, for this user alone."""
    for missing in reversed([one for one in (folder, *folder.parents) if not one.exists()]):
        missing.mkdir(0o700, exist_ok=True)
    folder.chmod(0o700)
    return folder
