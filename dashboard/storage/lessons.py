"""Lessons: the built-in ones, and a lecturer's own, which the shared library holds and a file can carry.

A lesson's file is a zip of lesson.json and, unless its graph is built in, graph.zip and perhaps run.zip.
"""

import functools
import io
import itertools
import json
import re
import tomllib
import zipfile
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import IO, Any

from dashboard.files import ASSETS
from dashboard.storage.library import Library
from engine.core.errors import InputError
from engine.exports.saved import load_graph, load_run, save_graph, save_run

FORMAT, VERSION = "shoal-lesson", 1
MAX_BYTES = 2**30  # of a lesson's file, unpacked
MAX_STEPS = 20


@dataclass(frozen=True)
class Lesson:
    title: str
    page: str
    question: str
    steps: list[str]  # what to try
    answer: str
    link: dict[str, str]
    run: int | None = None  # of its shared graph: the run that it shows, with the lecturer's names for the clusters

    def __post_init__(self) -> None:
        texts = [self.title, self.page, self.question, *self.steps, self.answer]
        if not self.steps or not all(isinstance(text, str) and text.strip() for text in texts):
            raise InputError("A lesson needs a title, a question, something to try and an answer.")
        if len(self.steps) > MAX_STEPS:
            raise InputError(f"A lesson has at most {MAX_STEPS} steps.")


@functools.cache
def built_in() -> dict[str, Lesson]:
    written = tomllib.loads((ASSETS / "lessons.toml").read_text(encoding="utf-8"))
    return {name: Lesson(**fields) for name, fields in written.items()}


def own(shared: Library) -> dict[str, Lesson]:
    return {row["name"]: Lesson(**row["lesson"]) for row in shared.index.read("SELECT * FROM lessons ORDER BY rowid")}


def add(shared: Library, lesson: Lesson, name: str | None = None) -> str:
    """Returns its name in links, which by default is made from its title. No other lesson is replaced."""
    stem = "-".join(re.findall(r"[a-z0-9]+", (name or lesson.title).lower()))[:60] or "lesson"
    taken = built_in() | own(shared)
    names = itertools.chain([stem], (f"{stem}-{number}" for number in itertools.count(2)))
    name = next(name for name in names if taken.get(name, lesson) == lesson)
    if name not in taken:
        shared.index.write("INSERT INTO lessons VALUES (?, ?)", name, asdict(lesson))
    return name


def delete(shared: Library, name: str) -> None:
    shared.index.write("DELETE FROM lessons WHERE name = ?", name)


def as_file(shared: Library, name: str) -> bytes:
    lesson, buffer = own(shared)[name], io.BytesIO()
    manifest = {"format": FORMAT, "version": VERSION, "name": name, "lesson": asdict(replace(lesson, run=None))}
    with zipfile.ZipFile(buffer, "w") as archive:
        archive.writestr("lesson.json", json.dumps(manifest, indent=2, ensure_ascii=False))
        if entry := shared.graph_entry(lesson.link.get("shared")):
            graph = shared.load_graph(entry)
            save_graph(graph, saved := io.BytesIO())
            archive.writestr("graph.zip", saved.getvalue())
            if run := shared.run_entry(entry.id, lesson.run):
                save_run(shared.load_run(run, graph), saved := io.BytesIO())
                archive.writestr("run.zip", saved.getvalue())
    return buffer.getvalue()


def add_file(shared: Library, source: Path | IO[bytes]) -> str:
    """The lesson and its graph keep their names, so last term's links hold. Loading a file twice adds nothing."""
    name, lesson, members = _unpacked(source)
    for known, other in own(shared).items():
        if replace(other, run=None) == lesson:
            return known
    if "graph.zip" in members:
        graph = replace(load_graph(io.BytesIO(members["graph.zip"])), recipe=None)
        entry = shared.add_graph(graph, under=lesson.link["shared"])
        result = load_run(io.BytesIO(members["run.zip"])) if "run.zip" in members else None
        if {shared.load_graph(entry).fingerprint, (result.graph if result else graph).fingerprint} != {
            graph.fingerprint
        }:
            raise InputError("This lesson's graph is not the one that its link or its run is of.")
        if result:
            lesson = replace(lesson, run=shared.add_run(entry.id, result))
    return add(shared, lesson, name)


def _unpacked(source: Path | IO[bytes]) -> tuple[str, Lesson, dict[str, bytes]]:
    try:
        with zipfile.ZipFile(source) as archive:
            if sum(member.file_size for member in archive.infolist()) > MAX_BYTES:
                raise InputError(f"A lesson may unpack to at most {MAX_BYTES // 2**30} GB, and this one is larger.")
            members = {name: archive.read(name) for name in archive.namelist()}
        manifest: dict[str, Any] = json.loads(members["lesson.json"])
        if manifest["format"] == FORMAT and manifest["version"] > VERSION:
            raise InputError("This lesson was saved by a newer Shoal. Upgrade Shoal to open it.")
        fields = manifest["lesson"]
        link = {str(key): str(text) for key, text in fields["link"].items()}
        if "graph.zip" in members and not re.fullmatch("[0-9a-f]{12}", link["shared"]):  # it names a folder
            raise ValueError("not a graph's id")
        return str(manifest["name"]), Lesson(**fields | {"link": link, "run": None}), members
    except InputError:
        raise
    except Exception as error:  # zipfile, zlib and json each have errors of their own
        raise InputError("This file is damaged, or is not a lesson that Shoal saved.") from error
