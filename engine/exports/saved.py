"""A run as one zip: run.json, NumPy arrays and Parquet tables. Nothing in it is ever unpickled or run.

run.json holds `format`, `version`, `libraries`, and the `graph` and `result` field by field. A field that is an array
or a table stands there as {"array": member} or {"table": member}, and any other as {"value": ...}.
"""

import dataclasses
import io
import json
import zipfile
from importlib import metadata
from pathlib import Path
from typing import IO, Any

import numpy as np
import pandas as pd

from engine.clustering.settings import RunSettings, method_settings
from engine.core.errors import InputError
from engine.core.graph import Graph
from engine.core.problem import Contraction
from engine.core.result import Result
from engine.core.settings import specs

FORMAT, VERSION = "shoal-run", 1
MAX_BYTES = 8 * 2**30  # unpacked
LIBRARIES = ("shoal", "torch", "numpy", "scipy", "numba", "pandas", "scikit-learn", "igraph", "torch-geometric")


def save_run(result: Result, target: str | Path | IO[bytes]) -> None:
    graph = result.graph
    sections = {
        "graph": _fields(graph, "adjacency") | graph.edges._asdict(),
        "result": _fields(result, "graph", "contraction", "model")
        | {"cluster_names": list(result.cluster_names.items())},
        "contraction": result.contraction and _fields(result.contraction),
        "model": result.model,
    }
    installed = {
        package.name.lower().replace("_", "-"): package.version
        for name in LIBRARIES
        for package in metadata.distributions(name=name)
    }
    manifest: dict[str, Any] = {"format": FORMAT, "version": VERSION, "libraries": installed}
    with zipfile.ZipFile(target, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for section, fields in sections.items():
            manifest[section] = fields and {
                name: _write(archive, f"{section}/{name}", value) for name, value in fields.items()
            }
        archive.writestr("run.json", json.dumps(manifest))


def load_run(source: str | Path | IO[bytes]) -> Result:
    try:
        with zipfile.ZipFile(source) as archive:
            return _load(archive)
    except InputError:
        raise
    except FileNotFoundError:
        raise InputError(f"There is no file called {source}.") from None
    except Exception as error:  # zipfile, zlib, json, NumPy and Arrow each have errors of their own
        raise InputError("This file is damaged, or is not a run that Shoal saved.") from error


def _fields(instance: Any, *left_out: str) -> dict[str, Any]:
    return {
        field.name: getattr(instance, field.name)
        for field in dataclasses.fields(instance)
        if field.name not in left_out
    }


def _write(archive: zipfile.ZipFile, member: str, value: Any) -> dict[str, Any]:
    if isinstance(value, pd.DataFrame):
        archive.writestr(f"{member}.parquet", value.to_parquet())
        return {"table": f"{member}.parquet"}
    if isinstance(value, np.ndarray) and value.dtype != object:
        with archive.open(f"{member}.npy", "w", force_zip64=True) as file:
            np.save(file, value, allow_pickle=False)
        return {"array": f"{member}.npy"}
    return {"value": value.tolist() if isinstance(value, np.ndarray) else value}


def _read(archive: zipfile.ZipFile, entry: dict[str, Any]) -> Any:
    if "table" in entry:
        return pd.read_parquet(io.BytesIO(archive.read(entry["table"])))
    if "array" in entry:
        return np.load(io.BytesIO(archive.read(entry["array"])), allow_pickle=False)
    return tuple(entry["value"]) if isinstance(entry["value"], list) else entry["value"]


def _load(archive: zipfile.ZipFile) -> Result:
    if sum(member.file_size for member in archive.infolist()) > MAX_BYTES:
        raise InputError(f"A saved run may unpack to at most {MAX_BYTES // 2**30} GB, and this one is larger.")
    manifest = json.loads(archive.read("run.json"))
    _require(manifest["format"] == FORMAT)
    if manifest["version"] > VERSION:
        raise InputError("This run was saved by a newer Shoal. Upgrade Shoal to open it.")
    graph, result, contraction, model = (
        manifest[section] and {name: _read(archive, entry) for name, entry in manifest[section].items()}
        for section in ("graph", "result", "contraction", "model")
    )
    _require(
        all(graph[part] is None or len(graph[part]) == len(graph["ids"]) for part in ("labels", "names", "attributes"))
    )
    loaded = Result(
        **result | {"cluster_names": {int(number): str(name) for number, name in result["cluster_names"]}},
        graph=Graph.from_edges(**graph),  # which rebuilds a sound adjacency, whatever the file holds
        contraction=Contraction(**contraction) if contraction else None,
        model=model,
    )
    _check(loaded)
    return loaded


def _check(result: Result) -> None:
    """The parts must fit together: the kernels trust their arrays' sizes."""
    graph, own, contraction = result.graph, dict(result.settings), result.contraction
    run = RunSettings(**{name: own.pop(name) for name in specs(RunSettings)})
    _require(method_settings(run.method, None, own).as_dict() == own)
    by_node = [result.clusters, result.memberships, result.embedding]
    by_node += [contraction.importance, contraction.kept] if contraction else []
    _require(all(part is None or len(part) == graph.n_nodes for part in by_node))
    _require(
        all(
            part is None or len(part) == graph.n_edges
            for part in (result.attention, result.noise_score, graph.planted_noise)
        )
    )
    _require(result.clusters.min() >= -1 and result.clusters.max() < graph.n_nodes)
    _require(np.array_equal(np.unique(result.clusters[result.is_main]), np.arange(result.k)))
    _require(len(result.colour_numbers) in (0, result.k) and all(np.isreal(value) for value in result.scores.values()))
    if result.model:
        inputs = result.model["features"], result.model["attributes"]
        _require(all(len(part) == graph.n_nodes and part.shape[1] % 32 == 0 for part in inputs))
        _require(result.model["trusted_weights"].shape == (graph.adjacency.nnz,))
        _require(all(array.dtype == np.float32 for array in result.model.values()))


def _require(condition: Any) -> None:
    if not condition:
        raise ValueError("the parts of the run do not fit together")
