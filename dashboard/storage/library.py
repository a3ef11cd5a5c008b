"""One user's graphs, with their runs and studies: an index, and a folder of files for each graph.

A file is written whole before the index names it. It is deleted before its entry is, so that deleting works on a full
disk, where the index cannot be written.
"""

import contextlib
import secrets
import shutil
import threading
import time
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import IO, Any, TypeVar

import cachetools

import engine
from dashboard.storage.database import Database, StorageError, as_columns, explained
from dashboard.storage.entries import GraphEntry, RunEntry, StudyEntry
from dashboard.storage.home import make_private
from dashboard.storage.outcomes import load_outcome, save_outcome
from engine.core.cache import size_in_bytes
from engine.core.errors import InputError
from engine.core.graph import Graph
from engine.exports.saved import load_graph, load_run, save_graph, save_run
from engine.exports.whole_files import DRAFT_SUFFIX, whole_file
from engine.jobs.sharing import content_key
from engine.results.result import Result

T = TypeVar("T")

MAX_LOADED_BYTES = 256 * 2**20  # of all libraries together
MAX_DRAFT_SECONDS = 24 * 3600

_loaded: cachetools.LRUCache = cachetools.LRUCache(MAX_LOADED_BYTES, getsizeof=size_in_bytes)
_lock = threading.Lock()


def new_id() -> str:
    return secrets.token_hex(6)


def size_as_text(size: float) -> str:
    for unit, worth in (("GB", 1e9), ("MB", 1e6)):
        if size >= worth:
            return f"{size / worth:,.1f}".removesuffix(".0") + f" {unit}"
    return f"{size / 1e3:.0f} kB"


class Library:
    def __init__(self, folder: Path, max_bytes: float) -> None:
        self.folder, self.max_bytes = folder, max_bytes
        with explained(folder):
            make_private(folder)
            for draft in folder.glob(f"*/*{DRAFT_SUFFIX}"):  # which a killed server left
                if time.time() - draft.stat().st_mtime > MAX_DRAFT_SECONDS:
                    draft.unlink()
        self.index = Database(folder / "library.sqlite")

    def used_bytes(self, graph: str = "*") -> int:
        total = 0
        for path in self.folder.glob(f"{graph}/*"):
            with contextlib.suppress(FileNotFoundError):  # a draft that has just been renamed
                total += path.stat().st_size
        return total

    def require_room(self) -> None:
        if self.used_bytes() >= self.max_bytes:
            raise StorageError(
                f"There is no room for this: the workspace holds at most {size_as_text(self.max_bytes)}. "
                "Nothing was deleted. Make room on the Library page."
            )

    # Graphs

    def graphs(self) -> list[GraphEntry]:
        """The one that was open last comes first."""
        return [GraphEntry(**row) for row in self.index.read("SELECT * FROM graphs ORDER BY opened DESC")]

    def graph_entry(self, graph: str | None) -> GraphEntry | None:
        return next((GraphEntry(**row) for row in self.index.read("SELECT * FROM graphs WHERE id = ?", graph)), None)

    def find_graph(self, graph: Graph) -> GraphEntry | None:
        query = "SELECT * FROM graphs WHERE content = ? AND ? IN (title, first_title)"
        return next((GraphEntry(**row) for row in self.index.read(query, content_key(graph), graph.title)), None)

    def add_graph(self, graph: Graph, parent: str | None = None, under: str | None = None) -> GraphEntry:
        """A graph that is here already keeps its entry. `under` is an id to give it, whatever else is here."""
        if known := self.graph_entry(under) if under else self.find_graph(graph):
            return known
        name, now = under or new_id(), time.time()
        self._write(self.folder / name / "graph.zip", graph, save_graph)
        self.index.write(
            "INSERT INTO graphs (id, title, first_title, content, parent, recipe, nodes, edges, created, opened) "
            "VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            *(name, graph.title, graph.title, content_key(graph), parent, graph.recipe if graph.is_built_in else None),
            *(graph.n_nodes, graph.n_edges, now, now),
        )
        return GraphEntry(**self.index.read("SELECT * FROM graphs WHERE id = ?", name)[0])

    def load_graph(self, entry: GraphEntry) -> Graph:
        graph = _read(self.folder / entry.id / "graph.zip", load_graph, entry.title)
        return graph if graph.title == entry.title else replace(graph, title=entry.title)

    def update_graph(self, graph: str, **columns: Any) -> None:
        assignments = ", ".join(f"{name} = ?" for name in columns)
        self.index.write(f"UPDATE graphs SET {assignments} WHERE id = ?", *columns.values(), graph)

    def delete_graph(self, entry: GraphEntry) -> None:
        """With its runs and studies. Graphs that were derived from it stay."""
        shutil.rmtree(self.folder / entry.id, ignore_errors=True)
        self.index.write("DELETE FROM graphs WHERE id = ?", entry.id)
        forget_loaded(self.folder / entry.id)

    # Runs

    def runs(self, graph: str) -> dict[int, RunEntry]:
        """By number, oldest first."""
        rows = self.index.read("SELECT * FROM runs WHERE graph = ? ORDER BY number", graph)
        return {row["number"]: RunEntry(**row) for row in rows}

    def run_entry(self, graph: str, number: int | None) -> RunEntry | None:
        rows = self.index.read("SELECT * FROM runs WHERE graph = ? AND number = ?", graph, number)
        return RunEntry(**rows[0]) if rows else None

    def add_run(self, graph: str, result: Result) -> int:
        """It becomes the run that the graph opens with. Returns its number."""
        with self.index.transaction() as connection:
            connection.execute("UPDATE graphs SET last_run = last_run + 1 WHERE id = ?", [graph])
            row = connection.execute("SELECT last_run FROM graphs WHERE id = ?", [graph]).fetchone()
        if row is None:
            raise StorageError("This run's graph has been deleted.")
        number = row["last_run"]
        self._write(self._run_file(graph, number), result, save_run)
        summary = (result.settings, int(result.k), result.scores, result.seconds)
        with self.index.transaction() as connection:
            connection.execute(
                "INSERT INTO runs (graph, number, created, settings, k, scores, seconds, names, colours) "
                "VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
                as_columns(graph, number, time.time(), *summary, result.cluster_names, result.colour_numbers),
            )
            connection.execute("UPDATE graphs SET shown_run = ? WHERE id = ?", [number, graph])
        return number

    def load_run(self, entry: RunEntry, graph: Graph) -> Result:
        """`graph` is its own, loaded already."""
        result = _read(self._run_file(entry.graph, entry.number), load_run, f"Run {entry.number}")
        return as_in_entry(result, entry, graph)

    def update_run(self, entry: RunEntry, **columns: Any) -> None:
        assignments = ", ".join(f"{name} = ?" for name in columns)
        statement = f"UPDATE runs SET {assignments} WHERE graph = ? AND number = ?"
        self.index.write(statement, *columns.values(), entry.graph, entry.number)

    def delete_run(self, entry: RunEntry) -> None:
        self._delete(self._run_file(entry.graph, entry.number))
        self.index.write("DELETE FROM runs WHERE graph = ? AND number = ?", entry.graph, entry.number)

    # Studies

    def studies(self, graph: str) -> list[StudyEntry]:
        """Newest first."""
        rows = self.index.read("SELECT * FROM studies WHERE graph = ? ORDER BY updated DESC", graph)
        return [StudyEntry(**row) for row in rows]

    def put_study(self, entry: StudyEntry, outcome: Any) -> None:
        """In place of any with the same id."""
        if self.graph_entry(entry.graph) is None:
            raise StorageError("This study's graph has been deleted.")
        self._write(self._study_file(entry), outcome, save_outcome)
        columns = vars(replace(entry, updated=time.time()))
        self.index.write("INSERT OR REPLACE INTO studies VALUES (?, ?, ?, ?, ?, ?, ?, ?)", *columns.values())

    def load_study(self, entry: StudyEntry) -> Any:
        return _read(self._study_file(entry), load_outcome, entry.title)

    def rename_study(self, entry: StudyEntry, title: str) -> None:
        self.index.write("UPDATE studies SET title = ? WHERE id = ?", title, entry.id)

    def delete_study(self, entry: StudyEntry) -> None:
        self._delete(self._study_file(entry))
        self.index.write("DELETE FROM studies WHERE id = ?", entry.id)
        if not self.studies(entry.graph):
            self._delete(self.journal(entry.graph))

    def journal(self, graph: str) -> Path:
        """Of the graph's sweeps. Each release has its own, so that no sweep mixes the runs of two."""
        return self.folder / graph / f"sweeps-{engine.__version__}.jsonl"

    def _run_file(self, graph: str, number: int) -> Path:
        return self.folder / graph / f"run-{number}.zip"

    def _study_file(self, entry: StudyEntry) -> Path:
        return self.folder / entry.graph / f"study-{entry.id}.zip"

    def _write(self, path: Path, value: T, save: Callable[[T, IO[bytes]], None]) -> None:
        self.require_room()
        with explained(self.folder):
            make_private(path.parent)
            with whole_file(path) as file:
                save(value, file)
                file.flush()
                self.require_room()  # which now counts the draft
            path.chmod(0o600)
        _remember(path, value)

    def _delete(self, path: Path) -> None:
        with explained(self.folder):
            path.unlink(missing_ok=True)
        forget_loaded(path)


def as_in_entry(result: Result, entry: RunEntry, graph: Graph) -> Result:
    names = {int(cluster): name for cluster, name in entry.names.items()}
    return replace(result, graph=graph, cluster_names=names, colour_numbers=tuple(entry.colours))


def forget_loaded(under: Path) -> None:
    with _lock:
        for key in [key for key in _loaded if key[0].is_relative_to(under)]:
            del _loaded[key]


def _read(path: Path, load: Callable[[Path], T], title: str) -> T:
    try:
        with _lock:
            if (key := _key(path)) in _loaded:
                return _loaded[key]
        value = load(path)
    except (OSError, InputError) as error:
        why = error if isinstance(error, InputError) and path.exists() else "Its file is missing."
        raise StorageError(f"{title} cannot be opened. {why}") from error
    _remember(path, value)
    return value


def _remember(path: Path, value: Any) -> None:
    with _lock, contextlib.suppress(ValueError, OSError):  # too large to keep, or deleted meanwhile
        _loaded[_key(path)] = value


def _key(path: Path) -> tuple[Path, int, int]:
    status = path.stat()  # another server may have written it again
    return path, status.st_mtime_ns, status.st_ino
