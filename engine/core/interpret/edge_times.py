"""Which column of an edge table says when, and what its cells come to.

A graph is good without its times. So a column that was only guessed, and cannot be read, gets a note and no refusal.
"""

import numpy as np
import pandas as pd
import polars as pl

from engine.core.errors import InputError
from engine.core.interpret import names, times, values
from engine.core.interpret.question import quoted
from engine.core.interpret.raw import RawGraph
from engine.core.interpret.report import Report
from engine.core.interpret.settings import EdgeSettings
from engine.core.timed import MAX_TIMED_EDGES, span_note

MAX_UNREAD_SHARE = 0.05
_DAY_AS_NUMBER = r"^((?:19|20)\d\d)(0[1-9]|1[0-2])([0-3]\d)$"
_MONTH = r"^(\d{4}-\d\d)$"


def choose_time(others: pd.DataFrame, settings: EdgeSettings, has_header: bool = True) -> str | None:
    """Among the columns that are neither the ends nor the weight: the one so named, or else one that holds times."""
    if settings.time:
        return names.chosen(others, "time", settings.time)
    filled = [column for column in others if (others[column] != "").any()]
    named = names.matching(filled, "time", "date", "period")
    is_clock = {column: others[column].str.fullmatch(r"(\d\d?:[\d:.]+)?").all() for column in named}
    unnamed = (column for column in filled if _holds_times(others[column], has_header))
    return min(named, key=is_clock.__getitem__) if named else next(unnamed, None)


def stamps(cells: pl.Series) -> pl.DataFrame:
    """A `RawGraph`'s times, where each row has one."""
    return pl.DataFrame({"edge": pl.int_range(len(cells), eager=True), "time": cells})


def timed_edges(
    raw: RawGraph, source: np.ndarray, target: np.ndarray, weight: np.ndarray, settings: EdgeSettings, report: Report
) -> pd.DataFrame | None:
    """A Graph's `timed_edges`, from the ends and the weight of each of the raw graph's rows."""
    if raw.times is None:
        return None
    try:
        table = _read(raw.times, settings, report)
    except InputError as fault:
        if settings.time:
            raise
        report.note(f"The edges' times were not kept. {fault}")
        return None
    edge = table.pop("edge").to_numpy()
    share = table.pop("share") if "share" in table else 1
    table = table.assign(source=source[edge], target=target[edge], weight=weight[edge] * share)
    table = table[(table["source"] != table["target"]) & (table["weight"] > 0)]
    if table.empty:
        return None
    report.note(span_note("The edges' times", table["time"].min(), table.get("until", table["time"]).max()))
    return table.reset_index(drop=True)


def _holds_times(cells: pd.Series, has_header: bool) -> bool:
    """Dates; or in a table with no header, seconds since 1970 or numbers that only rise, as a contact list's do."""
    if values.are_times(cells):
        return not cells.str.fullmatch(r"[\d:.]*").all()
    numbers = pd.to_numeric(cells, errors="coerce")
    rises = numbers.is_monotonic_increasing and numbers.nunique() > 1
    return not has_header and bool(rises or numbers.between(6e8, 4e12).all())


def _read(written: pl.DataFrame, settings: EdgeSettings, report: Report) -> pd.DataFrame:
    if written.height > MAX_TIMED_EDGES:
        raise InputError(f"Times are kept for at most {MAX_TIMED_EDGES:,} rows.")
    columns = [column for column in ("time", "until") if column in written.columns]
    cells = pl.concat(written[column] for column in columns).str.strip_chars()
    moments = _moments(cells, settings)
    unread = cells.filter(moments.is_null()).drop_nulls()
    if len(unread) > MAX_UNREAD_SHARE * cells.count() or not moments.count():
        raise InputError(f"Times such as {quoted(unread.first())} cannot be read. Set time_format.")
    parsed = {column: moments.slice(place * written.height, written.height) for place, column in enumerate(columns)}
    if "until" in parsed:  # a spell with no start or no end is open on that side
        parsed = {"time": parsed["time"].fill_null(moments.min()), "until": parsed["until"].fill_null(moments.max())}
    report.add("Rows with no readable time, which are in no period", parsed["time"].null_count())
    table = written.with_columns(**parsed).drop_nulls("time")
    return pd.DataFrame({name: column.to_numpy() for name, column in table.to_dict().items()})


def _moments(cells: pl.Series, settings: EdgeSettings) -> pl.Series:
    """Dates and times; or plain numbers where they count something else, such as years or steps."""
    order, sample = settings.date_order, cells.drop_nulls().head(1_000)
    if not settings.time_format:
        if sample.str.contains(_DAY_AS_NUMBER).all() or sample.str.contains(_MONTH).all():
            cells = cells.str.replace(_DAY_AS_NUMBER, "$1-$2-$3").str.replace(_MONTH, "$1-01")
        elif values.mostly_numbers(sample.head(100)):
            numbers = values.numbers(cells, "point" if sample.str.contains(",").not_().all() else "comma")
            if (numbers >= 6e8).sum() < numbers.count() / 2:
                return numbers
        elif not order and times.has_open_order(sample):
            order = times.settle_order([cells], None)
    return times.parse(cells, settings.time_format, order).cast(pl.Datetime("us"))
