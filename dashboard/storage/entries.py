"""What a library's index says of each thing in it. The fields are the columns of its tables."""

from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class GraphEntry:
    id: str
    title: str
    first_title: str  # before any renaming
    content: str  # a hash, by which the same graph is recognised when it is loaded again
    parent: str | None  # the graph that it was derived from
    shared_id: str | None  # its id among the graphs that are shared with a class
    recipe: dict[str, Any] | None  # of a built-in graph
    nodes: int
    edges: int
    created: float
    opened: float
    last_run: int  # a run's number is never used again
    shown_run: int | None
    state: dict[str, Any]  # the settings, selection and address that it was left with


@dataclass(frozen=True)
class RunEntry:
    graph: str
    number: int
    name: str
    created: float
    settings: dict[str, Any]
    k: int
    scores: dict[str, float]
    seconds: float
    names: dict[str, str]  # by cluster number. These and the colours outrank those in the run's file
    colours: list[int]


@dataclass(frozen=True)
class StudyEntry:
    """A comparison, a stability test, an experiment or a sweep."""

    id: str
    graph: str
    kind: str
    title: str
    page: str
    request: dict[str, Any]  # all that its outcome depends on, besides the graph
    settings: dict[str, str]  # the controls, as in a link
    updated: float


@dataclass(frozen=True)
class UnfinishedJob:
    id: str
    graph: str | None
    slot: str
    title: str
    server: str  # the process that runs it, or empty once it was given up
