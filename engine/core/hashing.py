"""Hashing values by their content. A type that is not known here is refused: its repr could hide a difference."""

import dataclasses
import datetime
import decimal
import enum
import functools
import hashlib
import inspect
import io
import os
import time
from collections.abc import Iterable, Iterator, Mapping, Set
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import xxhash
from scipy import sparse

# Types whose repr spells out the whole value.
_SCALARS = {
    *(type(None), bool, int, float, complex, str, range, decimal.Decimal),
    *(datetime.date, datetime.time, datetime.datetime, datetime.timedelta),
    *(type(pd.NA), type(pd.NaT), pd.Timestamp, pd.Timedelta),
}
SECONDS_TO_SETTLE = 2  # a file's times may be this coarse, so a younger file can change without their showing it


def content_hash(value: Any, trust_fingerprints: bool) -> str:
    """With `trust_fingerprints`, an object that has a `fingerprint` stands for itself by it, which is quicker."""
    digest = xxhash.xxh3_128()
    for chunk in _chunks(value, trust_fingerprints):
        digest.update(len(chunk).to_bytes(8))
        digest.update(chunk)
    return digest.hexdigest()


def _chunks(value: Any, trust_fingerprints: bool) -> Iterator[bytes | memoryview]:
    if type(value) in _SCALARS:
        yield repr(value).encode()
    elif isinstance(value, bytes | bytearray):
        yield from (b"bytes", memoryview(value))
    elif isinstance(value, np.ndarray | np.generic) and not isinstance(value, np.ma.MaskedArray):
        yield f"{value.dtype}{value.shape}".encode()
        if not value.dtype.hasobject:
            yield np.ravel(value).view(np.uint8).data
        else:
            yield from _chunks(np.ravel(value).tolist(), trust_fingerprints)
    elif isinstance(value, list | tuple) and set(map(type, value)) <= _SCALARS:  # such as a million ids, in one go
        yield repr(list(value)).encode()
    else:
        kind, parts = _taken_apart(value, trust_fingerprints)
        parts = list(parts)
        yield f"{kind} of {len(parts)}".encode()
        for part in parts:
            yield from _chunks(part, trust_fingerprints)


def _taken_apart(value: Any, trust_fingerprints: bool) -> tuple[str, Iterable[Any]]:
    """What kind of thing `value` is, and the simpler values that make it up."""
    kind = f"{type(value).__module__}.{type(value).__qualname__}"
    if trust_fingerprints and hasattr(type(value), "fingerprint"):
        return kind, [value.fingerprint]
    if isinstance(value, list | tuple):
        return "sequence", value
    if sparse.issparse(value):  # before mappings, which one sparse format is
        rows = value.tocsr()
        return kind, [rows.shape, rows.indptr, rows.indices, rows.data]
    if isinstance(value, Mapping):
        return "mapping", value.items()
    if isinstance(value, Set):
        return "set", sorted(content_hash(item, trust_fingerprints) for item in value)
    if isinstance(value, enum.Enum):
        return kind, [value.name]
    if dataclasses.is_dataclass(type(value)):
        return kind, [getattr(value, field.name) for field in dataclasses.fields(value)]
    if isinstance(value, pd.DataFrame):
        return kind, [value.index, value.columns, *(_cells(column) for _, column in value.items())]
    if isinstance(value, pd.Series):
        return kind, [value.index, value.name, _cells(value)]
    if isinstance(value, pd.Index):
        return "index", [value.names, _cells(value)]
    if isinstance(value, os.PathLike):
        return "path", [os.fspath(value), *_file_contents(Path(value))]
    if isinstance(value, io.BytesIO):
        return kind, [getattr(value, "name", None), value.getvalue()]
    if isinstance(value, functools.partial):
        return kind, [value.func, value.args, value.keywords]
    if (inspect.isfunction(value) or inspect.isclass(value)) and "<" not in value.__qualname__:  # so not a closure
        return "definition", [value.__module__, value.__qualname__]
    if kind == "torch.device":
        return kind, [value.type, value.index]
    raise TypeError(f"A {kind} cannot be hashed by its content, so it cannot be an argument of cached work.")


def _cells(column: pd.Series | pd.Index) -> Any:
    if isinstance(column.dtype, pd.CategoricalDtype):
        return column.array.categories, column.array.ordered, column.array.codes
    if isinstance(column.dtype, pd.DatetimeTZDtype):
        return str(column.dtype), column.array.asi8
    # Other extension types go through objects, since floats would round large whole numbers that have gaps.
    return column.to_numpy(None if isinstance(column.dtype, np.dtype) else object)


def _file_contents(path: Path) -> list[tuple[str, str]]:
    """The name and hash of a file, or of each file under a folder."""
    files = sorted(path.rglob("*")) if path.is_dir() else [path]
    return [(str(file), _file_hash(file)) for file in files if file.is_file()]


def _file_hash(file: Path) -> str:
    """Pages name an upload on every redraw, so a file is read again only if it may have changed."""
    status = file.stat()
    if time.time() - status.st_ctime < SECONDS_TO_SETTLE:
        return _hash_of_version.__wrapped__(file, ())
    return _hash_of_version(
        file, (status.st_dev, status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns)
    )


@functools.lru_cache(maxsize=4096)
def _hash_of_version(file: Path, version: tuple[int, ...]) -> str:
    with file.open("rb") as stream:
        return hashlib.file_digest(stream, xxhash.xxh3_128).hexdigest()
