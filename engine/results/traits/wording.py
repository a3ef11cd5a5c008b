"""Traits in plain words."""

import math
import re
from typing import Any, NamedTuple

import pandas as pd

from engine.core.timed import time_text

LABEL = "true label"  # the kind of a trait that is one
DIGITS = 3  # of a column's spread
MIN_YEAR, MAX_YEAR = 1000, 2200
SECONDS_A_WEEK = 7 * 24 * 3600
_YEAR_COLUMN = re.compile(r"(?i)year|born|founded|jahr|ann[ée]e")


class Worded(NamedTuple):
    value: str  # "3.5 or more"
    trait: str  # "mean rating: 3.5 or more"
    phrase: str  # "high mean rating", for a name


def of_value(kind: str, column: str, value: Any) -> Worded:
    if kind == "number":
        return of_range(kind, column, value, value, 0, 0)
    heading = _heading(column)
    if kind == "word":
        return Worded(value, f"“{value}” in {heading}", f"“{value}”")
    speaks_for_itself = len(value) > 1 and value.lower() not in ("yes", "no", "true", "false", "other", "none")
    is_word = speaks_for_itself and any(map(str.isalpha, value))
    mark = f" ({LABEL})" if kind == LABEL != column else ""
    return Worded(
        value, f"{heading}: {value}{mark}", value if is_word else f"{'label' if column == LABEL else heading} {value}"
    )


def of_range(kind: str, column: str, low: float, high: float, end: int, spread: float) -> Worded:
    """`end` is −1 for a range that holds the column's lowest value, 1 for its highest, and otherwise 0."""
    heading = _heading(column)
    is_year = bool(_YEAR_COLUMN.search(column)) and MIN_YEAR <= low <= high <= MAX_YEAR
    if kind == "date":
        first, last = (_date(bound, spread) for bound in (low, high))
    else:
        first, last = (f"{bound:.0f}" if is_year else _number(bound, spread) for bound in (low, high))
    if first == last:
        return Worded(first, f"{heading}: {first}", f"{heading} {first}" if is_year else f"{heading} = {first}")
    if end == 0:
        value = short = f"{first}–{last}" if is_year else f"{first} to {last}"
    elif is_year or kind == "date":
        value, short = (f"{first} or later", f"from {first}") if end > 0 else (f"{last} or earlier", f"up to {last}")
    else:
        value, level = (f"{first} or more", "high") if end > 0 else (f"{last} or less", "low")
        return Worded(value, f"{heading}: {value}", f"{level} {heading}")
    is_plain_year = is_year and heading.lower() == "year"
    return Worded(value, f"{heading}: {value}", short if is_plain_year else f"{heading} {short}")


def capitalised(text: str) -> str:
    """Only a first word in small letters, so that mRNA stays as it is."""
    return text[:1].upper() + text[1:] if text.partition(" ")[0].islower() else text


def _heading(column: str) -> str:
    return column.replace("_", " ")


def _number(number: float, spread: float) -> str:
    if float(number).is_integer() and abs(number) < 1e15:
        return f"{number:,.0f}" if abs(number) >= 10_000 else f"{number:.0f}"
    scale = min(abs(number), spread or math.inf)
    digits = DIGITS + math.floor(math.log10(abs(number))) - math.floor(math.log10(scale))
    return f"{float(f'{number:.{digits}g}'):,.12g}"


def _date(seconds: float, spread: float) -> str:
    time = pd.Timestamp(round(seconds), unit="s")
    return time_text(time.normalize() if spread > SECONDS_A_WEEK else time)
