"""A table in a file, read block by block as text, so that no library guesses what a cell means."""

import functools
import re
from collections.abc import Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

import pandas as pd
import polars as pl

from engine.core import limits
from engine.core.errors import InputError
from engine.core.interpret.report import ROWS_READ, Report, describe
from engine.core.interpret.values import mostly_numbers, tidy
from engine.core.progress import Progress, Step, silent
from engine.sources.files.file import File
from engine.sources.settings import SEPARATORS, TableSettings
from engine.sources.tables import cells, dialect

T = TypeVar("T")

CHUNK_CELLS = 2_000_000
LONG_SAMPLE_ROWS = 5_000
_AMONG_NUMBERS = r"^(?:[%`]|#(?:$|[^A-Z]|.[a-z]))"  # a comment, where ids are numbers; #N/A is not one
_NETWORKX_LINE = re.compile(r"\S+ \S+ \{('.*)?\}\n")  # write_edgelist's own form: a b {'weight': 2}
_NETWORKX_DATA = re.compile(rb" \{(?:.*'weight':( )(?:np\.\w+\()?([^,})]+))?.*\}")
_TUPLE_LINE = re.compile(r"\(.+\) \(.+\)")  # and its form for a grid's nodes: (0, 0) (0, 1)
_TUPLE = re.compile(rb"\([^()\n]*\)")


class Table:
    """`columns` are distinct names, and `sample` holds the first rows as text.

    A row with too many cells is refused, unless no more than `garbled_share` of the rows around it are so.
    """

    def __init__(self, file: File, settings: TableSettings, garbled_share: float = 0) -> None:
        self.file, self.name, self.garbled_share = file, file.name, garbled_share
        self._tuples = bool(_TUPLE_LINE.match(file.head))
        self._networkx = self._tuples or bool(_NETWORKX_LINE.match(file.head))
        if not file.head.endswith("\n"):
            limits.MAX_LINE_BYTES.check(len(file.head.encode()), f"{file.name} does not look like a table.")
        separator = "," if file.converter else SEPARATORS.get(settings.separator or "")
        self._head = self._plain(file.head.encode()).decode()
        found = dialect.find(self._head, " " if self._tuples else separator, settings.header, settings.header_row)
        if not found.rows:
            raise InputError(f"{file.name} has no rows of data.")
        self.separator, self.header, self._skip = found.separator, found.header, found.skip
        self.columns = dialect.column_names(found)
        limits.MAX_COLUMNS.check(len(self.columns))
        self.first_rows = found.rows  # each with as many cells as it has
        self.sample = self._frame(found.rows)
        self._comment = _AMONG_NUMBERS if mostly_numbers(self.sample.iloc[:100, 0]) else dialect.COMMENT

    @functools.cached_property
    def long_sample(self) -> pd.DataFrame:
        lines = self._head.split("\n")[self._skip : self._skip + LONG_SAMPLE_ROWS]
        rows = dialect.split_rows(lines, self.separator)
        return self._frame([cells for _, cells in rows if not re.match(self._comment, cells[0])])

    def has_height(self, height: int) -> bool:
        """Whether it has just this many rows. No more of it is read than shows that."""
        count, skip = 0, self._skip
        for block, _ in self.file.blocks() if len(self.sample) <= height else ():
            lines = block.split(b"\n")[:-1]
            count += sum(bool(line.strip(b' \t,;|"')) and not line.startswith((b"# ", b"% ")) for line in lines[skip:])
            skip = max(skip - len(lines), 0)
            if count > height:
                break
        return count == height

    def chunks(
        self, roles: Mapping[str, str], report: Report, progress: Progress = silent, **likely: Any
    ) -> Iterator[pl.DataFrame]:
        """The columns that `roles` names, under those roles, after `row`. Empty cells are null.

        A role with a `likely` type comes as that type in chunks where all its cells plainly are, and else as text.
        """
        place_of = {column: place for place, column in enumerate(self.columns)}
        places = {role: place_of[column] for role, column in roles.items()}
        wanted = dict.fromkeys([0, len(self.columns)], pl.String)  # comments show in the first, spare cells in the last
        for role in sorted(places, key=lambda role: role not in likely):
            wanted[places[role]] = likely.get(role, pl.String)
        report.add("Lines above the table", self._skip - bool(self.header))
        for chunk, done in _one_ahead(self._parsed(dict(sorted(wanted.items())))):
            progress(Step(done, f"Reading {self.name}"))
            yield self._data(chunk, places, report)

    def read(
        self, roles: Mapping[str, str], report: Report, limit: limits.Limit, progress: Progress = silent
    ) -> pl.DataFrame:
        """All the rows at once, if they are no more than the limit."""
        if self.file.codec or self.file.size > 4 * limit.count:
            lines = -self._skip  # counting lines is quick, and holds none of them
            for block, _ in self.file.blocks():
                limit.check(lines := lines + block.count(b"\n"))
        chunks, height = [], 0
        for chunk in self.chunks(roles, report, progress):
            limit.check(height := height + chunk.height)
            chunks.append(chunk)
        if not height:
            raise InputError(f"{self.name} has no rows of data.")
        return pl.concat(chunks)

    def read_all(self, report: Report, limit: limits.Limit) -> tuple[dict[str, pl.Series], pl.Series]:
        """Every column as tidy text, and the rows' numbers."""
        rows = self.read({f"c{place}": column for place, column in enumerate(self.columns)}, report, limit)
        cells = tidy(pl.concat(rows.drop("row").get_columns(), rechunk=True))  # at once, as there may be thousands
        columns = {column: cells.slice(place * rows.height, rows.height) for place, column in enumerate(self.columns)}
        return columns, rows["row"]

    def _frame(self, rows: list[list[str]]) -> pd.DataFrame:
        width = len(self.columns)
        return pd.DataFrame([(row + [""] * width)[:width] for row in rows], columns=self.columns, dtype=object)

    def _plain(self, block: bytes) -> bytes:
        if self._networkx:
            block = _NETWORKX_DATA.sub(rb"\1\2", block)
        return _TUPLE.sub(rb'"\g<0>"', block) if self._tuples else block

    def _parsed(self, wanted: dict[int, Any]) -> Iterator[tuple[pl.DataFrame, float]]:
        line, skip = 1, self._skip
        parts: list[pl.DataFrame] = []
        for block, done in self.file.blocks():
            if not block.endswith(b"\n"):
                limits.MAX_LINE_BYTES.check(len(block))
            if skip:
                *above, block = block.split(b"\n", skip)
                line, skip = line + len(above), skip - len(above)
            if block:
                part, line = cells.parse(self._plain(block), self.separator, wanted, line, self.name)
                if parts and (part.schema != parts[0].schema or sum(map(len, parts)) * part.width > CHUNK_CELLS):
                    yield pl.concat(parts), done
                    parts = []
                parts.append(part)
        if parts:
            yield pl.concat(parts), 1.0

    def _data(self, chunk: pl.DataFrame, places: Mapping[str, int], report: Report) -> pl.DataFrame:
        """Without empty rows, comments and repeats of the header."""
        chosen = [pl.col("row"), *(pl.col(str(place)).alias(role) for role, place in places.items())]
        first = pl.col("0")
        suspect = first.is_null()
        if chunk["0"].dtype == pl.String:  # most rows start with a letter or a digit, and need no closer look
            suspect |= (first < "0") | (first == self.columns[0]) | first.str.starts_with("`")
        if (odd := chunk.filter(suspect)).height:
            odd = odd.with_columns(pl.exclude("row").cast(pl.String).fill_null("").str.strip_chars())
            idle = first.str.contains(self._comment)
            if self.separator != " ":  # a lone # with a full row beside it is a node
                idle &= (first.str.len_chars() > 1) | pl.any_horizontal(pl.col(str(at)) == "" for at in places.values())
            if self.header:
                idle |= pl.all_horizontal(
                    (pl.col(str(at)) == self.columns[at]) | pl.col(str(at)).str.contains("^:?-+:?$")
                    for at in places.values()
                )
            report.add_rows("Dropped: comment or further header", odd.select(chosen), odd.select(idle).to_series())
            idle |= pl.all_horizontal(pl.exclude("row") == "")
            chunk = chunk.filter(~pl.col("row").is_in(odd.filter(idle)["row"].implode()))
        report.add(ROWS_READ, chunk.height)
        spare = chunk[str(len(self.columns))]
        if spare.count() and (long := chunk.filter(spare.str.strip_chars() != "")).height:
            if long.height > self.garbled_share * chunk.height:
                raise InputError(
                    f"{self.name} has more than {len(self.columns)} cells in {describe(long.row(0, named=True))}. "
                    "Put quotes around a name or a number that holds the separator."
                )
            report.add_rows("Dropped: more cells than columns", long, [True] * long.height)
            chunk = chunk.join(long, "row", "anti", maintain_order="left")
        return chunk.select(chosen)


def _one_ahead(items: Iterator[T]) -> Iterator[T]:
    """Make the next item while the caller works on this one."""
    with ThreadPoolExecutor(1) as pool:
        coming = pool.submit(next, items, None)
        while (item := coming.result()) is not None:
            coming = pool.submit(next, items, None)
            yield item
