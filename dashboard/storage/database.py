"""A library's SQLite index. Every later release must open it: add a step to `_STEPS`, and never edit a released one."""

import contextlib
import json
import sqlite3
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from engine.core.errors import InputError

_STEPS = [
    [
        """CREATE TABLE graphs (
            id TEXT PRIMARY KEY, title TEXT, first_title TEXT, content TEXT,
            parent TEXT REFERENCES graphs ON DELETE SET NULL, shared_id TEXT, recipe JSON_TEXT,
            nodes INTEGER, edges INTEGER, created REAL, opened REAL,
            last_run INTEGER DEFAULT 0, shown_run INTEGER, state JSON_TEXT DEFAULT '{}')""",
        """CREATE TABLE runs (
            graph TEXT REFERENCES graphs ON DELETE CASCADE, number INTEGER, name TEXT DEFAULT '', created REAL,
            settings JSON_TEXT, k INTEGER, scores JSON_TEXT, seconds REAL, names JSON_TEXT, colours JSON_TEXT,
            PRIMARY KEY (graph, number))""",
        """CREATE TABLE studies (
            id TEXT PRIMARY KEY, graph TEXT REFERENCES graphs ON DELETE CASCADE, kind TEXT, title TEXT, page TEXT,
            request JSON_TEXT, settings JSON_TEXT, updated REAL)""",
        """CREATE TABLE unfinished (
            id TEXT PRIMARY KEY, graph TEXT REFERENCES graphs ON DELETE CASCADE, slot TEXT, title TEXT, server TEXT)""",
        "CREATE TABLE lessons (name TEXT PRIMARY KEY, lesson JSON_TEXT)",
    ]
]
VERSION = len(_STEPS)

sqlite3.register_converter("JSON_TEXT", json.loads)


class StorageError(InputError):
    """Something could not be kept or read. What was there before is unharmed."""


@contextlib.contextmanager
def explained(folder: Path) -> Iterator[None]:
    try:
        yield
    except (OSError, sqlite3.Error) as error:
        why = getattr(error, "strerror", None) or error
        raise StorageError(f"The workspace, in the folder {folder.name}, cannot be used: {why}.") from error


class Database:
    """Each transaction has a connection of its own, so threads and several servers may share one file."""

    def __init__(self, path: Path) -> None:
        self._path = path
        with explained(path.parent):
            if not path.exists():
                path.touch(0o600)
        with self.transaction() as connection:
            version = connection.execute("PRAGMA user_version").fetchone()[0]
            if version > VERSION:
                raise StorageError("This workspace was written by a newer Shoal. Upgrade Shoal to open it.")
            for number in range(version, VERSION):
                for statement in _STEPS[number]:
                    connection.execute(statement)
                connection.execute(f"PRAGMA user_version = {number + 1}")

    def read(self, query: str, *values: Any) -> list[sqlite3.Row]:
        with self._connection() as connection:
            return connection.execute(query, as_columns(*values)).fetchall()

    def write(self, statement: str, *values: Any) -> None:
        with self.transaction() as connection:
            connection.execute(statement, as_columns(*values))

    @contextlib.contextmanager
    def transaction(self) -> Iterator[sqlite3.Connection]:
        with self._connection() as connection, connection:
            connection.execute("BEGIN IMMEDIATE")
            yield connection

    @contextlib.contextmanager
    def _connection(self) -> Iterator[sqlite3.Connection]:
        with (
            explained(self._path.parent),
            contextlib.closing(sqlite3.connect(self._path, 30, sqlite3.PARSE_DECLTYPES)) as connection,
        ):
            connection.row_factory = sqlite3.Row
            connection.execute("PRAGMA foreign_keys = ON")
            yield connection


def as_columns(*values: Any) -> list[Any]:
    """Dictionaries and sequences are kept as JSON."""
    return [
        json.dumps(value, default=lambda number: number.item()) if isinstance(value, dict | list | tuple) else value
        for value in values
    ]
