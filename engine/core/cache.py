"""Stages of work are remembered by the full content of their arguments, within a memory bound."""

import dataclasses
import functools
import threading
from collections.abc import Callable, Iterator, Mapping
from typing import Any, ParamSpec, TypeVar

import cachetools
import numpy as np
import pandas as pd
import xxhash
from scipy import sparse

P = ParamSpec("P")
R = TypeVar("R")

MAX_BYTES = 512 * 2**20


def fingerprint(*values: Any) -> str:
    """A hash of everything in `values`. An object with a `fingerprint` attribute stands for itself by it."""
    digest = xxhash.xxh3_128()
    for leaf in _leaves(values, trust_fingerprints=True):
        if isinstance(leaf, np.ndarray):
            digest.update(f"{leaf.dtype}{leaf.shape}".encode())
            leaf = repr(leaf.tolist()).encode() if leaf.dtype == object else np.ravel(leaf).view(np.uint8).data
        elif not isinstance(leaf, bytes):
            leaf = repr(leaf).encode()
        digest.update(len(leaf).to_bytes(8))
        digest.update(leaf)
    return digest.hexdigest()


def size_in_bytes(value: Any) -> int:
    """Roughly the memory that `value` holds; only its arrays count."""
    return 1024 + sum(getattr(leaf, "nbytes", 0) for leaf in _leaves(value, trust_fingerprints=False))


def _leaves(value: Any, trust_fingerprints: bool) -> Iterator[Any]:
    parts: Any
    if trust_fingerprints and hasattr(type(value), "fingerprint"):
        parts = [value.fingerprint]
    elif isinstance(value, sparse.csr_array):
        parts = [value.shape, value.indptr, value.indices, value.data]
    elif isinstance(value, pd.DataFrame):
        parts = [(name, column.to_numpy()) for name, column in value.items()]
    elif dataclasses.is_dataclass(value):
        parts = [type(value).__name__, *(getattr(value, field.name) for field in dataclasses.fields(value))]
    elif isinstance(value, Mapping):
        parts = value.items()
    elif isinstance(value, list | tuple):
        parts = value
    else:
        yield value
        return
    yield len(parts)
    for part in parts:
        yield from _leaves(part, trust_fingerprints)


def call_key(function: Callable[..., Any], *args: Any, **kwargs: Any) -> str:
    """Equal for two calls that must give the same result. Who watches the progress makes no difference."""
    kwargs.pop("progress", None)
    return fingerprint(function.__module__, function.__qualname__, args, sorted(kwargs.items()))


_stages: cachetools.LRUCache = cachetools.LRUCache(MAX_BYTES, getsizeof=size_in_bytes)
_lock = threading.Lock()


def stage(function: Callable[P, R]) -> Callable[P, R]:
    """Remember a pure function's results in this process. Callers must not change what it returns."""
    return cachetools.cached(_stages, key=functools.partial(call_key, function), lock=_lock)(function)


def clear() -> None:
    with _lock:
        _stages.clear()
