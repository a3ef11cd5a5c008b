"""Writing files whole or not at all, so that a full disk or Ctrl-C leaves what was there before."""

import contextlib
import os
import secrets
import shutil
from collections.abc import Collection, Iterable, Iterator
from pathlib import Path
from typing import IO

DRAFT_SUFFIX = ".part"


@contextlib.contextmanager
def whole_file(path: str | Path) -> Iterator[IO[bytes]]:
    """A file to write, which takes the place of `path` only if the block ends without an error."""
    target = Path(path).resolve()  # so that a symbolic link stays one
    draft = _draft_of(target)
    try:
        with _open(draft, target) as file:
            yield file
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


def write_together(
    folder: str | Path, contents: Iterable[tuple[str, bytes | Iterable[bytes]]], outdated: Collection[str] = ()
) -> None:
    """Write all of the named files, and remove the `outdated` ones, or else leave the folder as it was."""
    folder = Path(folder)
    folder.mkdir(parents=True, exist_ok=True)
    drafts: dict[Path, Path] = {}

    def put_in_place() -> None:
        for draft, target in drafts.items():
            if draft.exists():
                draft.replace(target)
        for name in outdated:
            (folder / name).unlink(missing_ok=True)

    try:
        for name, content in contents:
            target = (folder / name).resolve()
            draft = _draft_of(target)
            drafts[draft] = target
            with _open(draft, target) as file:
                file.writelines([content] if isinstance(content, bytes) else content)
        try:
            put_in_place()
        except KeyboardInterrupt:  # too late to go back
            put_in_place()
            raise
    finally:
        for draft in drafts:
            draft.unlink(missing_ok=True)


def _draft_of(target: Path) -> Path:
    if target.exists() and not target.is_file():
        raise FileExistsError(f"{target} is there already, and is not a file.")
    return target.with_name(f".{secrets.token_hex(6)}{DRAFT_SUFFIX}")  # a rename is atomic only within one disk


@contextlib.contextmanager
def _open(draft: Path, target: Path) -> Iterator[IO[bytes]]:
    if not target.parent.is_dir():
        raise FileNotFoundError(f"There is no folder called {target.parent}.")
    with draft.open("xb") as file:
        if target.exists():
            shutil.copymode(target, draft)
        yield file
        file.flush()
        os.fsync(file.fileno())
