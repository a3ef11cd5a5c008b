"""Stages of work are remembered by the full content of their arguments, within a memory bound."""

import copy
import dataclasses
import functools
import threading
from collections.abc import Callable, Mapping
from typing import Any, ParamSpec, TypeVar

import cachetools
import pandas as pd
from scipy import sparse

from engine.core.hashing import content_hash

P = ParamSpec("P")
R = TypeVar("R")

MAX_BYTES = 512 * 2**20


def fingerprint(*values: Any) -> str:
    """A hash of everything in `values`. An object with a `fingerprint` attribute stands for itself by it."""
    return content_hash(values, trust_fingerprints=True)


def call_key(function: Callable[..., Any], *args: Any, **kwargs: Any) -> str:
    """Equal for two calls that must give the same result."""
    return fingerprint(*_call(function, args, kwargs))


def _call(function: Callable[..., Any], args: tuple[Any, ...], kwargs: dict[str, Any]) -> tuple[Any, ...]:
    """Who watches the progress makes no difference, so it is left out."""
    named = {name: kwargs[name] for name in sorted(kwargs) if name != "progress"}
    return function.__module__, function.__qualname__, args, named


def size_in_bytes(value: Any) -> int:
    """Roughly the memory that `value` holds; only its arrays count."""
    return 1024 + _array_bytes(value)


def _array_bytes(value: Any) -> int:
    parts: Any
    if sparse.issparse(value):
        parts = vars(value).values()
    elif isinstance(value, pd.DataFrame):
        parts = (column for _, column in value.items())
    elif dataclasses.is_dataclass(type(value)):
        parts = (getattr(value, field.name) for field in dataclasses.fields(value))
    elif isinstance(value, Mapping):
        parts = value.values()
    elif isinstance(value, list | tuple):
        parts = value
    else:
        return len(value) if isinstance(value, bytes) else getattr(value, "nbytes", 0)
    return sum(map(_array_bytes, parts))


_stages: cachetools.LRUCache = cachetools.LRUCache(MAX_BYTES, getsizeof=size_in_bytes)
_lock = threading.Lock()


def stage(function: Callable[P, R]) -> Callable[P, R]:
    """Remember a pure function's results in this process. Pass `progress` to it by keyword.

    The cache keeps a copy of its own and hands out copies, so no caller can change what another gets. For the same
    reason it hashes the arguments afresh, and trusts no fingerprint that an object may have kept from before a change.
    """

    @functools.wraps(function)
    def remembered(*args: P.args, **kwargs: P.kwargs) -> R:
        key = content_hash(_call(function, args, kwargs), trust_fingerprints=False)
        with _lock:
            kept = _stages.get(key)
        if kept is not None:
            return copy.deepcopy(kept)
        result = function(*args, **kwargs)
        if size_in_bytes(result) <= MAX_BYTES:
            kept = copy.deepcopy(result)
            with _lock:
                _stages[key] = kept
        return result

    return remembered


def clear() -> None:
    with _lock:
        _stages.clear()
