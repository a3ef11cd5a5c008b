"""A study's outcome as one zip of JSON, NumPy arrays and Parquet tables, field by field. Nothing is unpickled.

A field that is added to one of the `RECORDS` needs a default, which earlier files then take.
"""

import dataclasses
import io
import json
import zipfile
from pathlib import Path
from typing import IO, Any

import numpy as np
import pandas as pd

from dashboard.storage.database import StorageError
from engine.evidence.stability import Stability
from engine.evidence.sweeps import Sweep
from engine.evidence.trials import Comparison
from engine.temporal.history import History

# The names are stored.
RECORDS: dict[str, type] = {"comparison": Comparison, "stability": Stability, "sweep": Sweep, "timeline": History}


def save_outcome(outcome: Any, file: IO[bytes]) -> None:
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("outcome.json", json.dumps(_encoded(outcome, archive)))


def load_outcome(path: Path) -> Any:
    try:
        with zipfile.ZipFile(path) as archive:
            return _decoded(json.loads(archive.read("outcome.json")), archive)
    except Exception as error:  # zipfile, zlib, json, NumPy and Arrow each have errors of their own
        raise StorageError("The file of this study is missing or damaged. Run it again.") from error


def _encoded(value: Any, archive: zipfile.ZipFile) -> Any:
    member = str(len(archive.filelist))
    match value:
        case pd.DataFrame():
            archive.writestr(member, value.to_parquet())
            return {"table": member}
        case np.ndarray() if value.dtype == object:
            return {"objects": value.tolist()}
        case np.ndarray():
            np.save(buffer := io.BytesIO(), value, allow_pickle=False)
            archive.writestr(member, buffer.getvalue())
            return {"array": member}
        case np.generic():
            return value.item()
        case dict():
            return {"pairs": [[_encoded(part, archive) for part in pair] for pair in value.items()]}
        case tuple():
            return {"tuple": [_encoded(part, archive) for part in value]}
        case list():
            return [_encoded(part, archive) for part in value]
        case None | bool() | int() | float() | str():
            return value
    names = {record: name for name, record in RECORDS.items()}
    fields = {field.name: _encoded(getattr(value, field.name), archive) for field in dataclasses.fields(value)}
    return {"record": names[type(value)], "fields": fields}


def _decoded(entry: Any, archive: zipfile.ZipFile) -> Any:
    match entry:
        case {"table": member}:
            return pd.read_parquet(io.BytesIO(archive.read(member)))
        case {"objects": values}:
            return np.array(values, dtype=object)
        case {"array": member}:
            return np.load(io.BytesIO(archive.read(member)), allow_pickle=False)
        case {"pairs": pairs}:
            return {_decoded(key, archive): _decoded(part, archive) for key, part in pairs}
        case {"tuple": parts}:
            return tuple(_decoded(part, archive) for part in parts)
        case {"record": name, "fields": fields}:
            known = {field.name for field in dataclasses.fields(RECORDS[name])}
            return RECORDS[name](**{field: _decoded(fields[field], archive) for field in known & fields.keys()})
        case list():
            return [_decoded(part, archive) for part in entry]
    return entry
