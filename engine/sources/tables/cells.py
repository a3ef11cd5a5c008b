"""Splitting a block of lines into cells."""

import contextlib
import csv
import io
import re
from typing import Any

import numpy as np
import polars as pl

from engine.core.errors import InputError
from engine.sources.tables.dialect import single_spaced


def parse(block: bytes, separator: str, wanted: dict[int, Any], line: int, name: str) -> tuple[pl.DataFrame, int]:
    """A column `row` and the cells at the `wanted` places, of their types or else as text; and the next line's number.

    Polars is quick but takes only strict CSV. Python's reader takes stray and padded quotes, and counts the lines
    within cells.
    """
    if not block.isascii():
        block = block.decode(errors="replace").encode()
    quotes = separator != "::" and b'"' in block
    if separator == "::":
        block, separator = block.replace(b"::", b"\x1f"), "\x1f"
    elif separator == " " and _has_spare_blanks(block):
        block = single_spaced(block.decode()).encode()
    as_text = dict.fromkeys(wanted, pl.String)
    if not (quotes and f'{separator} "'.encode() in block):
        for types in (wanted, as_text):
            with contextlib.suppress(pl.exceptions.ComputeError):
                cells = _strict(block, separator, types, quotes)
                if not quotes or cells.height == block.count(b"\n"):
                    return cells.with_row_index("row", line), line + cells.height
    text = block.decode() if separator == " " else re.sub(f'" +(?={re.escape(separator)}|\n)', '"', block.decode())
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True, strict=True)
    rows, start = [], line
    try:
        for row in reader:
            rows.append([start, *(row[place] or None if place < len(row) else None for place in wanted)])
            start = line + reader.line_num
    except csv.Error as fault:
        raise InputError(f"{name}, row {start:,}: a quotation mark is not closed where its cell ends.") from fault
    return pl.DataFrame(rows, {"row": pl.UInt32} | {str(place): pl.String for place in wanted}, orient="row"), start


def _strict(block: bytes, separator: str, types: dict[int, Any], quotes: bool) -> pl.DataFrame:
    return pl.read_csv(
        block,
        has_header=False,
        separator=separator,
        quote_char='"' if quotes else None,
        schema={str(place): types.get(place, pl.String) for place in range(max(types) + 1)},
        columns=list(types),
        truncate_ragged_lines=True,
        missing_columns="insert",
        extra_columns="ignore",
        raise_if_empty=False,
    )


def _has_spare_blanks(block: bytes) -> bool:
    codes = np.frombuffer(block, np.uint8)
    return b"\t" in block or block[:1] == b" " or bool(((codes[1:] == ord(" ")) & (codes[:-1] <= ord(" "))).any())
