"""Times as people write them, to microseconds since 1970. A time without a zone is taken as UTC."""

from collections.abc import Iterable

import polars as pl

from engine.core.errors import InputError
from engine.core.interpret import values
from engine.core.interpret.question import ask, only_answer, quoted
from engine.core.interpret.report import Report
from engine.core.interpret.settings import DATE_ORDERS

ASSUMED_YEAR = 2000  # a leap year, so that every date exists
_YEAR_CODES, _DAY_CODES = "YyFDs", "djeFDs"
_MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]
_WRITTEN = (
    r"^(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?(?<a>\d{1,4}|[a-z]{3,9})[-/. ]+(?<b>\d{1,2}|[a-z]{3,9})[-/., ]+"
    r"(?<c>\d{1,4})(?:[t_, ]+(?<hour>\d{1,2})[:.](?<minute>\d\d)(?:[:.](?<second>\d\d)(?:[.,](?<fraction>\d+))?)?"
    r" ?(?<half>[ap]m)? ?(?:z|utc|gmt)? ?(?:(?<sign>[-+])(?<hours>\d\d?):?(?<minutes>\d\d)?)?(?: utc)?)?$"
)
_COMPACT = r"^((?:19|20)\d\d)(\d\d)(\d\d)[t_ ]?(\d\d):?(\d\d):?(\d\d)"
_UNITS = {"seconds": 1e6, "milliseconds": 1e3, "spreadsheet-days": 864e8}
_SPREADSHEET_1970 = 25_569
_PARTIAL_FORMATS = {
    "%H:%M:%S": "Time of day, all on one day",
    "%H:%M": "Hour and minute, all on one day",
    "%m%d %H:%M:%S": "Month, day and time, all in one year",
    "%d%m %H:%M:%S": "Day, month and time, all in one year",
}


def parse(cells: pl.Series, time_format: str | None, date_order: str | None) -> pl.Series:
    """Null where a cell is not a time."""
    if time_format in _UNITS:
        return _counted(values.small_numbers(cells), time_format)
    if time_format:
        return _formatted(cells.str.strip_chars(), time_format)
    first = cells[:100].drop_nulls().first()
    if isinstance(first, str) and len(first) == 19 and first[4] == "-" and first[10] in "T ":
        times = cells.str.to_datetime(
            f"%Y-%m-%d{first[10]}%H:%M:%S", time_unit="us", strict=False, cache=False
        ).to_physical()
    else:
        times = from_epoch(cells.cast(pl.Float64, strict=False))
    if times.null_count() > cells.null_count():
        failed = times.is_null().arg_true()
        codes, spellings = values.factorised(cells[failed])
        times.scatter(
            failed, _written(spellings, date_order).fill_null(from_epoch(values.small_numbers(spellings))).gather(codes)
        )
    return times


def settle_format(sample: pl.Series, time_format: str | None, report: Report) -> str | None:
    """The format given; or None where the first rows' times need none; or the only one that fits; or else ask."""
    readable = parse(sample, time_format, "day-first").fill_null(parse(sample, time_format, "month-first"))
    if 2 * readable.count() < sample.count() or not readable.count():
        unread = sample.filter(readable.is_null()).drop_nulls()
        why = f"Times such as {quoted(unread.first())} are not a full date and time in a form that Shoal knows."
        if time_format:
            raise ask(why, "time_format", _formats_for(unread))
        found = only_answer(why, "time_format", _formats_for(unread))
        report.note(f"The times are not full dates. They were read as: {_PARTIAL_FORMATS[found].lower()}.")
        return found
    if not time_format and lacks_time_of_day(sample):
        raise ask(f"Times such as {quoted(sample.drop_nulls()[0])} have a date but no time of day.", "time_format", {})
    return time_format


def assumption(time_format: str | None) -> str | None:
    """What a pattern leaves out, and is therefore made up."""
    if not time_format or time_format in _UNITS or _states(time_format, _YEAR_CODES):
        return None
    if _states(time_format, _DAY_CODES):
        return f"The times have no year, so {ASSUMED_YEAR} is assumed."
    return f"The times have no date, so 1 January {ASSUMED_YEAR} is assumed."


def _states(pattern: str, codes: str) -> bool:
    return any(f"%{code}" in pattern for code in codes)


def lacks_time_of_day(cells: pl.Series) -> bool:
    parts = _parts(cells)
    return bool(parts["a"].count()) and not parts["hour"].count()


def _formats_for(cells: pl.Series) -> dict[str, str]:
    if values.small_numbers(cells).count():
        return {unit: unit.capitalize().replace("-", " ") for unit in _UNITS}
    return {form: what for form, what in _PARTIAL_FORMATS.items() if _formatted(cells, form).count() == len(cells)}


def has_open_order(cells: pl.Series) -> bool:
    """Whether these dates have the year last and the month as a number."""
    return _day_and_month(cells).height > 0


def settle_order(chunks: Iterable[pl.Series], usual: str | None) -> str:
    """From the first value that fits only one order; else the layout's `usual` one; else by asking."""
    doubtful = None
    for cells in chunks:
        dates = _day_and_month(cells.unique())
        for order, day in (("day-first", "a"), ("month-first", "b")):
            if (dates[day] > 12).any():
                return order
        doubtful = doubtful or dates.filter(pl.col("a") != pl.col("b"))["cell"].min()
    if usual or not doubtful:
        return usual or "day-first"
    raise ask(f"The date {quoted(doubtful)} may have its day or its month first.", "date_order", DATE_ORDERS)


def moment(setting: str, text: str) -> int:
    """A time that the user typed."""
    cells = pl.Series([text])
    if has_open_order(cells) or (time := _written(cells, None)[0]) is None:
        raise InputError(f"{setting} must be a time such as 2024-01-31 18:00, not {quoted(text)}.")
    return time


def _parts(cells: pl.Series) -> pl.DataFrame:
    text = cells.str.normalize("NFKC").str.strip_chars().str.to_lowercase().str.replace(_COMPACT, "$1-$2-$3 $4:$5:$6")
    return text.str.extract_groups(_WRITTEN).struct.unnest()


def _day_and_month(cells: pl.Series) -> pl.DataFrame:
    dates = _parts(cells).select(pl.col("a", "b").cast(pl.Int32, strict=False), cell=cells)
    return dates.filter((pl.col("a") <= 31) & (pl.col("b") <= 31))


def _written(cells: pl.Series, date_order: str | None) -> pl.Series:
    def number(name: str) -> pl.Expr:
        return pl.col(name).cast(pl.Int64, strict=False)

    def month(name: str) -> pl.Expr:
        named = pl.col(name).str.head(3).replace_strict(_MONTHS, range(1, 13), default=None, return_dtype=pl.Int64)
        return number(name).fill_null(named)

    year_first = pl.col("a").str.contains(r"^\d{4}$")
    month_first = ~year_first & (number("a").is_null() | (number("b").is_not_null() & (date_order == "month-first")))
    year = pl.when(year_first).then(number("a")).otherwise(number("c"))
    hour = number("hour").fill_null(0)
    written = pl.format(
        "{}-{}-{} {}:{}:{}",
        pl.when(year < 70).then(year + 2000).when(year < 100).then(year + 1900).otherwise(year),
        pl.when(month_first).then(month("a")).otherwise(month("b")),
        pl.when(year_first).then(number("c")).when(month_first).then(number("b")).otherwise(number("a")),
        pl.when(pl.col("half").is_null()).then(hour).otherwise(hour % 12 + 12 * (pl.col("half") == "pm")),
        number("minute").fill_null(0),
        number("second").fill_null(0),
    )
    unsettled = ~year_first & (number("a") != number("b")) & (number("a") <= 12) & (date_order is None)
    local = (
        pl.when(~unsettled.fill_null(False))
        .then(written)
        .str.to_datetime("%Y-%m-%d %H:%M:%S", time_unit="us", strict=False)
        .to_physical()
    )
    fraction = pl.col("fraction").str.pad_end(6, "0").str.head(6).cast(pl.Int64, strict=False).fill_null(0)
    zone = (number("hours").fill_null(0) * 60 + number("minutes").fill_null(0)) * 60_000_000
    return (
        _parts(cells).select(local + fraction - pl.when(pl.col("sign") == "-").then(-zone).otherwise(zone)).to_series()
    )


def from_epoch(counts: pl.Series) -> pl.Series:
    """The unit is the one that puts the time between 1989 and 2096."""
    count, times = pl.first(), []
    for per_second in (1, 1e3, 1e6, 1e9):
        times.append(pl.when((count / per_second).is_between(6e8, 4e9)).then((count * (1e6 / per_second)).round()))
    found = counts.to_frame().select(pl.coalesce(times).cast(pl.Int64)).to_series()
    if counts.count() and counts.is_between(32_000, 72_000).all() and (counts != counts.floor()).any():
        return _counted(counts, "spreadsheet-days")
    return found


def _counted(counts: pl.Series, unit: str) -> pl.Series:
    if unit == "spreadsheet-days":  # their few decimals would put 12:10:00 just before its window
        counts, unit = ((counts - _SPREADSHEET_1970) * 86_400).round(), "seconds"
    times = (counts * _UNITS[unit]).round()
    return times.set(~(times.abs() < 7e15).fill_null(False), None).cast(pl.Int64)


def _formatted(cells: pl.Series, pattern: str) -> pl.Series:
    pattern = pattern.replace(".%f", "%.f")  # Python's spelling of a fraction, and Polars's
    for codes, lacking, filler in ((_YEAR_CODES, "%Y ", f"{ASSUMED_YEAR} "), (_DAY_CODES, "%m-%d ", "01-01 ")):
        if not _states(pattern, codes):
            pattern, cells = lacking + pattern, filler + cells
    try:
        return cells.str.to_datetime(pattern, time_unit="us", strict=False).to_physical()
    except pl.exceptions.PolarsError as fault:
        raise InputError(f"time_format is not a usable pattern: {str(fault).splitlines()[0]}") from fault
