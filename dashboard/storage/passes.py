"""A class's workspaces. Each belongs to whoever holds its token, of which the disk has only a hash."""

import contextlib
import hashlib
import hmac
import secrets
import shutil
import time
from pathlib import Path

from dashboard.storage.database import StorageError, explained
from dashboard.storage.home import class_folder, make_private
from dashboard.storage.library import forget_loaded

DAYS_KEPT = 30  # after the last visit
MAX_WORKSPACES = 1_000

_PASS = "pass"  # a file that holds the seal, and is touched on each visit


def folder_of(token: str) -> Path:
    return class_folder() / hashlib.sha256(token.encode()).hexdigest()[:32]


def issue(token: str | None, grounds: str) -> str:
    """Admit a browser on `grounds`, such as its role and the passcode. It keeps its token if that is one of ours."""
    remove_expired()
    with explained(class_folder()):
        make_private(class_folder())
        if token is None or not _is_current(folder_of(token)):
            if len(list(class_folder().iterdir())) >= MAX_WORKSPACES:
                raise StorageError(f"This server has its full {MAX_WORKSPACES:,} workspaces. Tell the lecturer.")
            token = secrets.token_urlsafe(32)
        path = make_private(folder_of(token)) / _PASS
        path.touch(0o600)
        path.write_text(_seal(token, grounds))
    return token


def admits(token: str, grounds: str) -> bool:
    """Whether the token was issued on these grounds. If so, this counts as a visit."""
    path = folder_of(token) / _PASS
    if not _is_current(path.parent) or not hmac.compare_digest(path.read_text(), _seal(token, grounds)):
        return False
    path.touch()
    return True


def remove(folder: Path) -> None:
    shutil.rmtree(folder, ignore_errors=True)
    forget_loaded(folder)


def remove_expired() -> None:
    for path in class_folder().glob(f"*/{_PASS}"):
        if not _is_current(path.parent):
            remove(path.parent)


def _is_current(folder: Path) -> bool:
    with contextlib.suppress(FileNotFoundError):
        return time.time() - (folder / _PASS).stat().st_mtime < DAYS_KEPT * 24 * 3600
    return False


def _seal(token: str, grounds: str) -> str:
    return hmac.new(token.encode(), grounds.encode(), "sha256").hexdigest()
