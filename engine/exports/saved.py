"""A run, a timeline or a graph as one zip: run.json, NumPy arrays and Parquet tables. Nothing is ever unpickled.

run.json holds `format`, `version`, `libraries`, and the `graph` and `result` field by field. A field stands there as
{"array": member}, {"table": member}, {"sparse": its parts} or {"value": ...}.
"""

import contextlib
import dataclasses
import functools
import io
import json
import zipfile
from collections.abc import Callable
from importlib import metadata
from pathlib import Path
from typing import IO, Any, TypeVar

import numpy as np
import pandas as pd
from scipy import sparse

from engine.core.errors import InputError
from engine.core.graph import Graph
from engine.core.node_columns import plain
from engine.core.problem import Contraction
from engine.exports.migrations import VERSION, Sections, migrate
from engine.exports.whole_files import whole_file
from engine.results.result import Result
from engine.temporal.history import History, Timeline

T = TypeVar("T")
File = str | Path | IO[bytes]

FORMAT = "shoal-run"
SECTIONS = ("graph", "result", "contraction", "model", "timeline")
MAX_BYTES = 8 * 2**30  # unpacked
_SPARSE_PARTS = ("data", "indices", "indptr", "shape")
LIBRARIES = ("shoal", "torch", "numpy", "scipy", "numba", "pandas", "scikit-learn", "igraph", "torch-geometric")


def save_run(result: Result, target: File, timeline: History | None = None) -> None:
    """Write a run as one zip, which every later Shoal opens.

    Parameters
    ----------
    result : Result
        The run, with its graph, settings, cluster names and model.
    target : path or binary file
        Where to write it.
    timeline : Timeline, optional
        One of the same graph, to keep with the run. `load_timeline` reads it.

    Returns
    -------
    None

    Examples
    --------
    >>> result = engine.cluster(engine.example_graph("karate"), k=2)
    >>> engine.save_run(result, "run.zip")
    """
    names = {"cluster_names": list(result.cluster_names.items())}
    sections = {
        "graph": _graph_fields(result.graph),
        "result": _fields(result, "graph", "contraction", "model") | names,
        "contraction": result.contraction and _fields(result.contraction),
        "model": result.model,
        "timeline": timeline and _timeline_fields(timeline, result.graph),
    }
    _save(sections, target)


def load_run(source: File) -> Result:
    """Open a run that this or an earlier Shoal saved.

    Parameters
    ----------
    source : path or binary file
        A zip from `save_run`, the dashboard or `shoal cluster`.

    Returns
    -------
    Result
        The run as it was saved. Settings that were added since have the values that match what it did.

    Examples
    --------
    >>> engine.save_run(engine.cluster(engine.example_graph("karate"), k=2), "run.zip")
    >>> engine.load_run("run.zip").k
    2
    """
    return _load(source, _result_of)


def save_timeline(timeline: Timeline, target: File) -> None:
    """Write a timeline and its graph as one zip, which every later Shoal opens.

    Parameters
    ----------
    timeline : Timeline
        From `engine.timeline`.
    target : path or binary file
        Where to write it.

    Returns
    -------
    None

    Examples
    --------
    >>> engine.save_timeline(engine.timeline(engine.example_graph("fleets")), "timeline.zip")
    """
    _save({"graph": _graph_fields(timeline.graph), "timeline": _timeline_fields(timeline, timeline.graph)}, target)


def load_timeline(source: File) -> Timeline:
    """Open a timeline that was saved alone or with a run.

    Parameters
    ----------
    source : path or binary file
        A zip from `save_timeline`, `save_run`, the dashboard or `shoal timeline`.

    Returns
    -------
    Timeline

    Examples
    --------
    >>> engine.save_timeline(engine.timeline(engine.example_graph("fleets")), "timeline.zip")
    >>> len(engine.load_timeline("timeline.zip").periods)
    8
    """
    return _load(source, _timeline_of)


def load_contents(source: File) -> tuple[Result | None, Timeline | None]:
    """The run and the timeline, of which a file has one or both."""

    def both(sections: Sections) -> tuple[Result | None, Timeline | None]:
        timeline = sections["timeline"] and _timeline_of(sections)
        return None if timeline and not sections["result"] else _result_of(sections), timeline

    return _load(source, both)


def save_graph(graph: Graph, target: File) -> None:
    _save({"graph": _graph_fields(graph)}, target)


def load_graph(source: File) -> Graph:
    """From `save_graph`, or the graph of a saved run."""
    return _load(source, _graph_of)


@functools.cache
def _installed() -> dict[str, str]:
    return {
        package.name.lower().replace("_", "-"): package.version
        for name in LIBRARIES
        for package in metadata.distributions(name=name)
    }


def _save(sections: Sections, target: File) -> None:
    manifest: dict[str, Any] = {"format": FORMAT, "version": VERSION, "libraries": _installed()}
    opened = whole_file(target) if isinstance(target, str | Path) else contextlib.nullcontext(target)
    with opened as file, zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for section, fields in sections.items():
            manifest[section] = fields and {
                name: _write(archive, f"{section}/{name}", value) for name, value in fields.items()
            }
        archive.writestr("run.json", json.dumps(manifest))


def _load(source: File, build: Callable[[Sections], T]) -> T:
    try:
        with zipfile.ZipFile(source) as archive:
            return build(_sections(archive))
    except InputError:
        raise
    except FileNotFoundError:
        raise InputError(f"There is no file called {source}.") from None
    except Exception as error:  # zipfile, zlib, json, NumPy and Arrow each have errors of their own
        raise InputError("This file is damaged, or is not a run that Shoal saved.") from error


def _graph_fields(graph: Graph) -> dict[str, Any]:
    return _fields(graph, "adjacency") | graph.edges._asdict() | {"attributes": _storable(graph.attributes)}


def _storable(attributes: pd.DataFrame | None) -> pd.DataFrame | None:
    """Parquet has one type a column, so a column of several is saved as text."""
    if attributes is None:
        return None
    stored = attributes.copy(deep=False)
    for name, column in attributes.items():
        if column.dtype == object and pd.api.types.infer_dtype(column).startswith("mixed"):
            stored[name] = plain(column)
    return stored


def _timeline_fields(timeline: History, graph: Graph) -> dict[str, Any]:
    if isinstance(timeline, Timeline) and timeline.graph.fingerprint != graph.fingerprint:
        raise InputError("The timeline is of another graph than the run.")
    return _fields(timeline, "graph") | {"cluster_names": list(timeline.cluster_names.items())}


def _fields(instance: Any, *left_out: str) -> dict[str, Any]:
    return {
        field.name: getattr(instance, field.name)
        for field in dataclasses.fields(instance)
        if field.name not in left_out
    }


def _write(archive: zipfile.ZipFile, member: str, value: Any) -> dict[str, Any]:
    if isinstance(value, pd.DataFrame):
        archive.writestr(f"{member}.parquet", value.to_parquet(compression="zstd"), zipfile.ZIP_STORED)
        return {"table": f"{member}.parquet"}
    if isinstance(value, sparse.csr_array):
        parts = {name: _write(archive, f"{member}.{name}", getattr(value, name)) for name in _SPARSE_PARTS}
        return {"sparse": parts}
    if isinstance(value, np.ndarray) and value.dtype != object:
        # Learned numbers hardly compress, and trying takes most of the time. A bare ZipInfo is stored as it is.
        entry = zipfile.ZipInfo(f"{member}.npy") if value.dtype == np.float32 else f"{member}.npy"
        with archive.open(entry, "w", force_zip64=True) as file:
            np.save(file, value, allow_pickle=False)
        return {"array": f"{member}.npy"}
    return {"value": value.tolist() if isinstance(value, np.ndarray) else value}


def _read(archive: zipfile.ZipFile, entry: dict[str, Any]) -> Any:
    if "table" in entry:
        return pd.read_parquet(io.BytesIO(archive.read(entry["table"])))
    if "sparse" in entry:
        *arrays, shape = (_read(archive, entry["sparse"][name]) for name in _SPARSE_PARTS)
        matrix = sparse.csr_array(tuple(arrays), shape)
        matrix.check_format()
        return matrix
    if "array" in entry:
        return np.load(io.BytesIO(archive.read(entry["array"])), allow_pickle=False)
    return tuple(entry["value"]) if isinstance(entry["value"], list) else entry["value"]


def _sections(archive: zipfile.ZipFile) -> Sections:
    if sum(member.file_size for member in archive.infolist()) > MAX_BYTES:
        raise InputError(f"A saved run may unpack to at most {MAX_BYTES // 2**30} GB, and this one is larger.")
    manifest = json.loads(archive.read("run.json"))
    _require(manifest["format"] == FORMAT)
    if manifest["version"] > VERSION:
        raise InputError("This run was saved by a newer Shoal. Upgrade Shoal to open it.")
    sections = {
        section: {name: _read(archive, entry) for name, entry in (manifest.get(section) or {}).items()} or None
        for section in SECTIONS
    }
    migrate(sections, manifest["version"])
    return sections


def _graph_of(sections: Sections) -> Graph:
    fields = sections["graph"]
    try:
        graph = Graph.from_edges(**fields)  # which rebuilds a sound adjacency, whatever the file holds
    except InputError as fault:
        raise ValueError(fault) from fault  # its advice is not for the owner of a damaged file
    _require(graph.planted_noise is None or len(graph.planted_noise) == graph.n_edges)
    return graph


def _with_names(fields: dict[str, Any]) -> dict[str, Any]:
    return fields | {"cluster_names": {int(number): str(name) for number, name in fields["cluster_names"]}}


def _timeline_of(sections: Sections) -> Timeline:
    if not sections["timeline"]:
        raise InputError("This file holds no timeline.")
    days = Timeline(**_with_names(sections["timeline"]), graph=_graph_of(sections))
    _require(days.clusters.shape == (len(days.periods), days.graph.n_nodes) and days.graph.time_span)
    _require(
        days.clusters.dtype == np.int32 and days.clusters.min() >= -2 and 0 < days.n_clusters <= days.clusters.size
    )
    _require({len(days.place_names), len(days.trait_names)} <= {0, days.n_clusters})
    _require(len(days.events) == len(days.happenings) and days.captions)
    return days


def _result_of(sections: Sections) -> Result:
    if sections["timeline"] and not sections["result"]:
        raise InputError("This file holds a timeline and no run. Open it with load_timeline.")
    result = Result(
        **_with_names(sections["result"]),
        graph=_graph_of(sections),
        contraction=sections["contraction"] and Contraction(**sections["contraction"]),
        model=sections["model"],
    )
    _check(result)
    return result


def _check(result: Result) -> None:
    """The parts must fit together: the kernels trust their arrays' sizes."""
    graph, contraction = result.graph, result.contraction
    by_node = [result.clusters, result.memberships, result.embedding]
    by_node += [contraction.importance, contraction.kept] if contraction else []
    _require(all(part is None or len(part) == graph.n_nodes for part in by_node))
    _require(all(part is None or len(part) == graph.n_edges for part in (result.attention, result.noise_score)))
    _require(result.clusters.min() >= -1 and result.clusters.max() < graph.n_nodes)
    _require(np.array_equal(np.unique(result.clusters[result.is_main]), np.arange(result.k)))
    _require(len(result.colour_numbers) in (0, result.k) and all(np.isreal(value) for value in result.scores.values()))
    if (partitions := result.partitions) is not None:
        _require(
            partitions.shape[1:] == (graph.n_nodes,) and -1 <= partitions.min() <= partitions.max() < graph.n_nodes
        )
        _require(partitions.dtype == np.int32 and ((partitions >= 0) == (partitions[0] >= 0)).all())
    if result.model:
        inputs = result.model["features"], result.model["attributes"]
        _require(all(len(part) == graph.n_nodes and part.shape[1] % 32 == 0 for part in inputs))
        _require(result.model["trusted_weights"].shape == (graph.adjacency.nnz,))
        _require(all(array.dtype == np.float32 for array in result.model.values()))


def _require(condition: Any) -> None:
    if not condition:
        raise ValueError("the parts of the run do not fit together")
