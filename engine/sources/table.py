"""A table in a file, read block by block as text, so that no library guesses what a cell means."""

import contextlib
import csv
import io
import re
from collections.abc import Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

import numpy as np
import pandas as pd
import polars as pl

from engine.errors import InputError
from engine.progress import Progress, Step, silent
from engine.sources import layout, limits, names
from engine.sources.files import File
from engine.sources.question import ask, quoted
from engine.sources.report import Report, describe
from engine.sources.settings import NO_COLUMN, SEPARATORS, TableSettings
from engine.sources.values import mostly_numbers

T = TypeVar("T")

ROWS_READ = "Rows read"
_AMONG_NUMBERS = r"^(?:[%`]|#(?:$|[^A-Z]|.[a-z]))"  # a comment, where ids are numbers; #N/A is not one
_NETWORKX_LINE = re.compile(r"\S+ \S+ \{('.*)?\}\n")  # write_edgelist's own form: a b {'weight': 2}
_NETWORKX_DATA = re.compile(rb" \{(?:.*'weight':( )(?:np\.\w+\()?([^,})]+))?.*\}")


class Table:
    """`columns` are distinct names, and `sample` holds the first rows as text."""

    def __init__(self, file: File, settings: TableSettings) -> None:
        self.file, self.name = file, file.name
        self._networkx = bool(_NETWORKX_LINE.match(file.head))
        if not file.head.endswith("\n"):
            limits.check("bytes in a line", len(file.head.encode()), f"{file.name} does not look like a table.")
        separator = "," if file.converter else SEPARATORS.get(settings.separator or "")
        found = layout.find(self._plain(file.head.encode()).decode(), separator, settings.header)
        if not found.rows:
            raise InputError(f"{file.name} has no rows of data.")
        self.separator, self.header, self._skip = found.separator, found.header, found.skip
        self.columns = _column_names(found)
        limits.check("columns", len(self.columns))
        width = len(self.columns)
        self.sample = pd.DataFrame(
            [(row + [""] * width)[:width] for row in found.rows], columns=self.columns, dtype=object
        )
        self._comment = _AMONG_NUMBERS if mostly_numbers(self.sample.iloc[:, 0]) else layout.COMMENT

    def chunks(
        self, roles: Mapping[str, str], report: Report, progress: Progress = silent, ragged: bool = False
    ) -> Iterator[pl.DataFrame]:
        """The columns that `roles` names, under those roles, after `row`. Empty cells are null.

        A row with more cells than there are columns is refused, unless `ragged` allows it.
        """
        places = {role: self.columns.index(column) for role, column in roles.items()}
        wanted = sorted({0, *places.values(), *([] if ragged else [len(self.columns)])})
        report.add("Lines above the table", self._skip - bool(self.header))
        for cells, done in _one_ahead(self._parsed(wanted)):
            progress(Step(done, f"Reading {self.name}"))
            yield self._data(cells, places, report)

    def _parsed(self, wanted: list[int]) -> Iterator[tuple[pl.DataFrame, float]]:
        line, skip = 1, self._skip
        for block, done in self.file.blocks():
            if not block.endswith(b"\n"):
                limits.check("bytes in a line", len(block))
            if skip:
                *above, block = block.split(b"\n", skip)
                line, skip = line + len(above), skip - len(above)
            if block:
                cells, line = self._cells(self._plain(block), wanted, line)
                yield cells, done

    def read(self, roles: Mapping[str, str], report: Report, limit: str, progress: Progress = silent) -> pl.DataFrame:
        """All the rows at once, if they are no more than the limit of that name."""
        if self.file.size > limits.LIMITS[limit] / 100:  # counting lines is quick, and holds none of them
            lines = -self._skip
            for block, _ in self.file.blocks():
                lines += block.count(b"\n")
                limits.check(limit, lines)
        return pl.concat(self.chunks(roles, report, progress))

    def _plain(self, block: bytes) -> bytes:
        return _NETWORKX_DATA.sub(rb"\1\2", block) if self._networkx else block

    def _cells(self, block: bytes, wanted: list[int], line: int) -> tuple[pl.DataFrame, int]:
        """The wanted cells of each row, and the number of the line after the block."""
        separator, quotes = self.separator, self.separator != "::" and b'"' in block
        if separator == "::":
            block, separator = block.replace(b"::", b"\x1f"), "\x1f"
        elif separator == " " and _has_spare_blanks(block):
            block = layout.single_spaced(block.decode(errors="replace")).encode()
        if not (quotes and separator != " " and f'{separator} "'.encode() in block):
            with contextlib.suppress(pl.exceptions.ComputeError):
                cells = self._parse(block, wanted, separator, quotes)
                if not quotes or cells.height == block.count(b"\n"):
                    return cells.with_row_index("row", line), line + cells.height
        return self._parse_loosely(block, wanted, separator, line), line + block.count(b"\n")

    def _parse(self, block: bytes, wanted: list[int], separator: str, quotes: bool) -> pl.DataFrame:
        return pl.read_csv(
            block,
            has_header=False,
            separator=separator,
            quote_char='"' if quotes else None,
            schema={str(place): pl.String for place in range(len(self.columns) + 1)},
            columns=wanted,
            encoding="utf8-lossy",
            truncate_ragged_lines=True,
            missing_columns="insert",
            extra_columns="ignore",
            raise_if_empty=False,
        )

    def _parse_loosely(self, block: bytes, wanted: list[int], separator: str, line: int) -> pl.DataFrame:
        """Polars takes only strict CSV; this takes stray and padded quotes too, and counts lines within cells."""
        text = io.StringIO(block.decode(errors="replace"))
        reader = csv.reader(text, delimiter=separator, skipinitialspace=True, strict=True)
        rows, start = [], line
        try:
            for cells in reader:
                rows.append([start, *(cells[place] or None if place < len(cells) else None for place in wanted)])
                start = line + reader.line_num
        except csv.Error as fault:
            raise InputError(
                f"{self.name}, row {start:,}: a quotation mark is not closed where its cell ends."
            ) from fault
        return pl.DataFrame(rows, {"row": pl.UInt32} | {str(place): pl.String for place in wanted}, orient="row")

    def _data(self, cells: pl.DataFrame, places: Mapping[str, int], report: Report) -> pl.DataFrame:
        """Without empty rows, comments and repeats of the header."""
        chosen = [pl.col("row"), *(pl.col(str(place)).alias(role) for role, place in places.items())]
        # Most rows start with a letter or a digit, and need no closer look.
        suspect = (pl.col("0") < "0") | (pl.col("0") == self.columns[0]) | pl.col("0").str.starts_with("`")
        if (odd := cells.filter(suspect.fill_null(True))).height:
            cell = {place: pl.col(str(place)).fill_null("").str.strip_chars() for place in places.values()}
            idle = pl.col("0").str.contains(self._comment).fill_null(False)
            if self.header:
                idle |= pl.all_horizontal(text.is_in([self.columns[place], "-"]) for place, text in cell.items())
            report.add_rows("Dropped: comment or further header", odd.select(chosen), odd.select(idle).to_series())
            idle |= pl.all_horizontal(text == "" for text in cell.values())
            cells = cells.filter(~pl.col("row").is_in(odd.filter(idle)["row"].implode()))
        spare = cells.get_column(str(len(self.columns)), default=None)
        if spare is not None and spare.count() and (long := cells.filter(spare.str.strip_chars() != "")).height:
            raise InputError(
                f"{self.name} has more than {len(self.columns)} cells in {describe(long.row(0, named=True))}. "
                "Put quotes around a name or a number that holds the separator."
            )
        report.add(ROWS_READ, cells.height)
        return cells.select(chosen)


def chosen(columns: list[str], setting: str, given: str) -> str | None:
    """The column that the user named, in whatever letter case; None if they chose none."""
    if given in columns:
        return given
    alike = [column for column in columns if names.key(column) == names.key(given)]
    if len(alike) == 1 or given == NO_COLUMN:
        return alike[0] if alike else None
    raise ask(f"There is no column called {quoted(given)}.", setting, columns)


def _has_spare_blanks(block: bytes) -> bool:
    codes = np.frombuffer(block, np.uint8)
    return b"\t" in block or block[:1] == b" " or bool(((codes[1:] == 32) & (codes[:-1] <= 32)).any())


def _one_ahead(items: Iterator[T]) -> Iterator[T]:
    """Make the next item while the caller works on this one."""
    with ThreadPoolExecutor(1) as pool:
        coming = pool.submit(next, items, None)
        while (item := coming.result()) is not None:
            coming = pool.submit(next, items, None)
            yield item


def _column_names(found: layout.Layout) -> list[str]:
    widths = [max(place for place, cell in enumerate(row, 1) if cell) for row in found.rows]
    header = list(found.header or [])
    while header and not header[-1]:
        header.pop()
    if (
        header
        and all(width == len(header) + 1 for width in widths)
        and len({row[0] for row in found.rows}) == len(widths) > 1
    ):
        header.insert(0, "")  # R leaves the column of row names out of the header
    usual = max(set(widths), key=widths.count)
    width = len(header) or (
        max(widths) if max(widths) <= 3 or "" in found.rows[0] else max(usual, min(map(len, found.rows)))
    )
    distinct: dict[str, None] = {}
    for number, name in enumerate(header or [""] * width, 1):
        name = name or f"Column {number}"
        distinct[f"{name} ({number})" if name in distinct else name] = None
    return list(distinct)
