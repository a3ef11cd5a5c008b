"""Times of edges: each is a date and time in UTC, or a plain number such as a year or a step."""

from typing import Any

import pandas as pd

MAX_TIMED_EDGES = 12_000_000  # rows; a larger graph is read without its times


def time_text(time: Any) -> str:
    """As short as it can be written."""
    if not isinstance(time, pd.Timestamp):
        return f"{time:.12g}"
    return time.strftime("%Y-%m-%d %H:%M:%S").removesuffix(":00").removesuffix(" 00:00")


def span_text(first: Any, last: Any) -> str:
    """Such as "2024-01-31 10:00 to 12:30"."""
    if isinstance(first, pd.Timestamp) and first.date() == last.date():
        clocks = (time.strftime("%H:%M:%S").removesuffix(":00") for time in (first, last))
        return f"{first.date()} {' to '.join(clocks)}"
    return f"{time_text(first)} to {time_text(last)}"


def span_note(what: str, first: Any, last: Any) -> str:
    return f"{what} run from {span_text(first, last)}{' (UTC)' if isinstance(first, pd.Timestamp) else ''}."
