"""Finding the data files in what the user gave. Archives are read in place: nothing is written where they point."""

import contextlib
import functools
import itertools
import os
import re
import zipfile
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path, PurePosixPath
from typing import IO

from engine.core import limits
from engine.core.errors import InputError
from engine.sources.files import binary_tables, foreign, json_rows
from engine.sources.files.file import File, damage_refused

Paths = str | os.PathLike | Iterable[str | os.PathLike]

_CLUTTER = re.compile(
    r"(^|/)(\.[^./]|__MACOSX|readme|licen[cs]e|meta\.|report\.csv$)[^/]*(/|$)|\.(md|pdf|png|jpg|html?|bib)$",
    re.IGNORECASE,
)


def files_in(paths: Paths, encoding: str | None = None) -> list[File]:
    """A file is known by its own name, and by its folder's too where another has the same."""
    found: list[tuple[File, str]] = []
    for path in map(Path, [paths] if isinstance(paths, str | os.PathLike) else paths):
        if not path.exists():
            raise InputError(f"There is no file or folder at {path}.")
        inside = path.rglob("*") if path.is_dir() else [path]
        for file in sorted(itertools.islice(inside, limits.MAX_FILES.count + 1)):
            if file.is_file() and (file == path or not _CLUTTER.search(file.relative_to(path).as_posix())):
                with damage_refused(file.name):
                    found += [(replace(member, path=path), folder) for member, folder in _members(file)]
    limits.MAX_FILES.check(len(found))
    if not found:
        raise InputError("There are no data files here: the folder or archive is empty.")
    uses = Counter(file.name for file, _ in found)
    named = [replace(file, name=f"{folder}/{file.name}") if uses[file.name] > 1 else file for file, folder in found]
    return [json_rows.as_table(replace(file, encoding=encoding)) for file in named]


def only_file(path: Paths, encoding: str | None, what: str) -> File:
    first, *others = files_in(path, encoding)
    if others:
        raise InputError(
            f"The {what} must be one file, and there are {1 + len(others)}: {first.name}, {others[0].name}."
        )
    return first


def _members(path: Path) -> list[tuple[File, str]]:
    """Each with the name of its folder."""
    whole = File(path.name, path.stat().st_size, lambda: path.open("rb"))
    with whole.open() as stream:
        magic = stream.read(4)
    if magic == b"PAR1":
        return [(replace(whole, converter=binary_tables.parquet), path.parent.name)]
    if magic not in (b"PK\x03\x04", b"PK\x05\x06"):
        return [(whole, path.parent.name)]
    foreign.refuse(whole.name, whole.suffix)
    with zipfile.ZipFile(path) as archive:
        members = sorted(archive.infolist(), key=lambda member: member.filename)
    limits.check_unpacked(sum(member.file_size for member in members), whole.size)  # zipfile reads what is declared
    names = {member.filename for member in members}
    if names and all(name.endswith(".npy") for name in names):  # NumPy's own archive
        return [(whole, path.parent.name)]
    if "xl/workbook.xml" in names:
        return [(sheet, path.parent.name) for sheet in _sheets(whole)]
    if names & {"[Content_Types].xml", "mimetype"}:
        raise InputError(f"{path.name} is an office document, but not an .xlsx workbook. Save it as .xlsx or CSV.")
    if "run.json" in names and any(name.endswith(".npy") for name in names):
        raise InputError(f"{path.name} is a run that Shoal saved. Open it by itself, or with engine.load_run.")
    kept = [member for member in members if not member.is_dir() and not _CLUTTER.search(member.filename)]
    return [(_in_archive(path, member), PurePosixPath(member.filename).parent.name or path.stem) for member in kept]


def _sheets(workbook: File) -> list[File]:
    with workbook.open() as stream:
        titles = binary_tables.sheet_names(stream)
    return [
        replace(workbook, name=f"{workbook.name} ({title})", converter=functools.partial(binary_tables.sheet, title))
        for title in titles
    ]


def _in_archive(path: Path, member: zipfile.ZipInfo) -> File:
    @contextlib.contextmanager
    def opened() -> Iterator[IO[bytes]]:
        with zipfile.ZipFile(path) as archive, archive.open(member) as stream:
            yield stream

    converter = binary_tables.parquet if member.filename.lower().endswith("parquet") else None
    return File(PurePosixPath(member.filename).name, member.file_size, opened, converter=converter)
