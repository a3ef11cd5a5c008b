"""Dividing a graph's time into periods, and the edges of each."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

from engine.core.errors import InputError
from engine.core.graph import Graph
from engine.core.timed import span_text, time_text
from engine.sources.vessels import encounters

MAX_PERIODS = 500
MAX_NODE_PERIODS = 30_000_000
MIN_AUTOMATIC_PERIODS = 4
AUTOMATIC_LENGTHS = ("10 years", "1 year", "1 month", "1 week", "1 day", "6 hours", "1 hour", "10 minutes", "1 minute")
NO_TIMES = (
    "This graph's edges have no times. Read it from AIS positions, ratings, a dynamic GEXF file, or an edge list with "
    "a column of times, which the setting time can name."
)

_SECONDS = {"second": 1, "minute": 60, "hour": 3_600, "day": 86_400, "week": 604_800}
_MONTHS = {"month": 1, "quarter": 3, "year": 12}
_SHORT = {"s": "second", "sec": "second", "min": "minute", "h": "hour", "d": "day", "w": "week", "y": "year"}
_PANDAS = {"M": "month", "MS": "month", "ME": "month", "Q": "quarter", "QS": "quarter", "YS": "year", "YE": "year"}


class Length(NamedTuple):
    amount: float
    unit: str | None  # None where the times are plain numbers

    @classmethod
    def of(cls, text: str) -> "Length":
        found = re.fullmatch(r"\s*(\d+\.?\d*|\.\d+)?\s*([A-Za-z]*)\s*", text)
        number, word = found.groups() if found else ("0", "")
        unit = _PANDAS.get(word) or _SHORT.get(word.lower()) or word.lower().removesuffix("s") or None
        amount = float(number or 1)
        is_known = unit is None or unit in _SECONDS or (unit in _MONTHS and amount.is_integer())
        if not is_known or not 0 < amount < 1e15:
            raise InputError(
                f"every must be hour, day, week, month, year or a length such as 30min or 3D, not {text!r}."
            )
        return cls(amount, unit)

    def __str__(self) -> str:
        return f"{self.amount:.12g}" + (f" {self.unit}{'' if self.amount == 1 else 's'}" if self.unit else "")


def bounds_of(graph: Graph, every: str | None) -> tuple[pd.Index, Length]:
    """The start of each period and the end of the last, and their length."""
    if (span := graph.time_span) is None:
        raise InputError(NO_TIMES)
    length = Length.of(every) if every else _automatic(*span)
    bounds = _bounds(*span, length)
    if (len(bounds) - 1) * graph.n_nodes > MAX_NODE_PERIODS:
        raise InputError(f"Nodes times periods may be at most {MAX_NODE_PERIODS:,}. Choose a longer period.")
    return bounds, length


def adjacencies(graph: Graph, starts: pd.Index, ends: pd.Index) -> Iterator[sparse.csr_array]:
    """Of each period, over all the nodes. A pair that the whole graph leaves out, as too light, stays out."""
    is_edge, size = graph.adjacency.astype(bool), graph.n_nodes
    for rows in _rows(graph, starts, ends):
        if rows.empty:
            one_way = sparse.csr_array((size, size))
        elif graph.encounter_km:
            one_way = encounters.count(rows, size, graph.encounter_km)[0].tocsr().astype(float)
        else:
            one_way = sparse.csr_array((rows["weight"].to_numpy(float), (rows["source"], rows["target"])), (size, size))
        yield sparse.csr_array((one_way + one_way.T) * is_edge).sorted_indices()


def captions(starts: pd.Index, length: Length) -> list[str]:
    pattern = {"year": "%Y", "quarter": "%Y-%m", "month": "%Y-%m"}.get(length.unit or "")
    if not isinstance(starts, pd.DatetimeIndex):
        return [time_text(start) for start in starts]
    if not pattern and not (starts == starts.normalize()).all():
        pattern = "%Y-%m-%d %H:%M:%S" if starts.second.any() else "%Y-%m-%d %H:%M"
    return list(starts.strftime(pattern or "%Y-%m-%d"))


def _rows(graph: Graph, starts: pd.Index, ends: pd.Index) -> Iterator[pd.DataFrame]:
    table = graph.timed_edges if graph.tracks is None else graph.tracks
    assert table is not None
    # Vessels meet in windows, so a window goes whole into the period of its first fix.
    time = table["time"] if graph.tracks is None else table.groupby("window")["time"].transform("min")
    if "until" in table:
        yield from (table[(time < end) & (table["until"] >= start)] for start, end in zip(starts, ends, strict=True))
        return
    order = np.argsort(time.to_numpy(), kind="stable")
    first, last = (np.searchsorted(time.to_numpy()[order], bound.to_numpy()) for bound in (starts, ends))
    yield from (table.iloc[order[start:end]] for start, end in zip(first, last, strict=True))


def _automatic(first: Any, last: Any) -> Length:
    """The longest usual length that gives a few periods."""
    if not isinstance(first, pd.Timestamp):
        most = (last - first) / MIN_AUTOMATIC_PERIODS or 1
        power = 10 ** np.floor(np.log10(most))
        are_steps = float(first).is_integer() and float(last).is_integer() and 2 <= last - first <= 30
        return Length(1 if are_steps else max(step * power for step in (1, 2, 5) if step * power <= most), None)
    lengths = [Length.of(text) for text in AUTOMATIC_LENGTHS]
    seconds = (last - first).total_seconds() / (MIN_AUTOMATIC_PERIODS - 1)
    return next((length for length in lengths if _seconds(length) <= seconds), lengths[-1])


def _seconds(length: Length) -> float:
    unit = length.unit or "second"
    return length.amount * (_SECONDS[unit] if unit in _SECONDS else _MONTHS[unit] * 2_629_800)


def _bounds(first: Any, last: Any, length: Length) -> pd.Index:
    """Days start at midnight UTC and weeks on Monday. Plain numbers count as seconds if the length has a unit."""
    are_dates = isinstance(first, pd.Timestamp)
    if are_dates and length.unit is None:
        raise InputError(f"The times are dates, so every needs a unit, as in {length}h or {length}D.")
    count = ((last - first).total_seconds() if are_dates else last - first) / _seconds(length)
    if count > MAX_PERIODS:
        raise InputError(
            f"{span_text(first, last)} is {count:,.0f} periods of {length}, and the limit is {MAX_PERIODS}. "
            "Choose a longer period."
        )
    if count < 1 / MAX_PERIODS:
        raise InputError(f"{span_text(first, last)} is far less than a period of {length}. Choose a shorter one.")
    steps = np.arange(int(count) + 4)
    if not are_dates:
        bounds = pd.Index(((np.floor(first / _seconds(length)) + steps) * _seconds(length)).round(9))
    elif length.unit in _MONTHS:
        months = _MONTHS[length.unit]
        origin = np.datetime64(first, "M") - (first.month - 1) % months
        bounds = pd.DatetimeIndex((origin + steps * months * int(length.amount)).astype("datetime64[us]"))
    else:
        step = pd.Timedelta(seconds=_seconds(length)).as_unit("us")
        origin = first.normalize() - pd.Timedelta(days=first.weekday() if length.unit == "week" else 0)
        bounds = pd.DatetimeIndex([origin + ((first - origin) // step + place) * step for place in steps]).as_unit("us")
    return bounds[: bounds.searchsorted(last, side="right") + 1]
