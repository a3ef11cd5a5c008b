"""Jobs are noted while they run, so that a later server can say which of them were stopped."""

import functools

import psutil

from dashboard.storage.entries import UnfinishedJob
from dashboard.storage.library import Library, new_id


def note(library: Library, graph: str | None, slot: str, title: str) -> str:
    """In place of any note of a stopped job that this one repeats. Returns the note's id."""
    for job in stopped(library):
        if (job.graph, job.slot) == (graph, slot):
            clear(library, job.id)
    name = new_id()
    library.index.write("INSERT INTO unfinished VALUES (?, ?, ?, ?, ?)", name, graph, slot, title, _this_server())
    return name


def clear(library: Library, name: str) -> None:
    library.index.write("DELETE FROM unfinished WHERE id = ?", name)


def give_up(library: Library, name: str) -> None:
    library.index.write("UPDATE unfinished SET server = '' WHERE id = ?", name)


def stopped(library: Library) -> list[UnfinishedJob]:
    rows = library.index.read("SELECT * FROM unfinished WHERE server != ?", _this_server())
    return [UnfinishedJob(**row) for row in rows if not _is_running(row["server"])]


@functools.cache
def _this_server() -> str:
    return _name_of(psutil.Process())


def _name_of(process: psutil.Process) -> str:
    return f"{process.pid} {process.create_time():.0f}"  # a process id alone may have been used again


def _is_running(server: str) -> bool:
    if not server:
        return False
    try:
        process = psutil.Process(int(server.split()[0]))
        return _name_of(process) == server and process.status() != psutil.STATUS_ZOMBIE
    except psutil.Error:
        return False
