"""Finding the table in the first lines of a text file: its separator, its header and where its rows begin."""

import contextlib
import csv
import itertools
import re
from collections import Counter
from dataclasses import dataclass, replace

from engine.core.interpret import names
from engine.core.interpret.values import BLANKS, NUMBER, mostly_numbers
from engine.sources.settings import SEPARATORS

COMMENT = r"^(?:[#%]+(?:\s|$)|%%|```)"  # "#python" is a node
SAMPLE_ROWS = 200
HEADER_WITHIN = 40
MAX_TITLE_ROWS = 5

Row = tuple[int, list[str]]  # the number of its first line, and its cells


@dataclass(frozen=True)
class Dialect:
    separator: str
    header: list[str] | None
    skip: int  # lines before the first row of data
    rows: list[list[str]]  # the first ones


def find(text: str, separator: str | None, header: bool | None, header_row: int | None = None) -> Dialect:
    if header_row:
        found = find("\n".join(text.split("\n", header_row - 1)[header_row - 1 :]), separator, True)
        return replace(found, skip=found.skip + header_row - 1)
    lines = text.split("\n", SAMPLE_ROWS)[:SAMPLE_ROWS]
    header = False if header_row == 0 else header
    if header is None and lines[0].strip().isalpha() and names.header_words(lines[:1]):  # a table of one column
        separator, header = separator or ",", True
    separator = separator or _separator(lines[:60])
    rows = split_rows(lines, separator)
    body = [row for row in rows if not re.match(COMMENT, row[1][0])]
    named = _named(rows, separator) if header is not False else None
    if named is None:
        body = _without_titles(body)
        if body and header is not False:
            named = _over_numbers(body) or (body[0] if header else None)
    body = [row for row in body if named is None or row[0] > named[0]]
    data = [cells for _, cells in body]
    if named is None:
        return Dialect(separator, None, body[0][0] - 1 if body else 0, data)
    line, cells = named
    return Dialect(separator, cells, line + "".join(cells).count("\n"), data)


def single_spaced(text: str) -> str:
    """Runs of blanks as one space, outside quotes, and none at the ends of lines."""
    return re.sub(r'(?m)("[^"\n]*")|^[ \t]+|[ \t]+$|([ \t])+', lambda found: found[1] or " " * bool(found[2]), text)


def split_rows(lines: list[str], separator: str) -> list[Row]:
    if separator == "::":
        parsed = [(number, line.split("::")) for number, line in enumerate(lines, 1)]
    else:
        lines = [single_spaced(line) for line in lines] if separator == " " else lines
        reader = csv.reader((line + "\n" for line in lines), delimiter=separator, skipinitialspace=True)
        parsed, start = [], 1
        with contextlib.suppress(csv.Error):  # an unclosed quote, which the full reading refuses by its row
            for cells in reader:
                parsed.append((start, cells))
                start = reader.line_num + 1
    stripped = ((number, [cell.strip() for cell in cells]) for number, cells in parsed)
    return [(number, cells) for number, cells in stripped if any(cells)]


def _separator(lines: list[str]) -> str:
    """The one that brings out a known header; else the first that splits most lines."""
    split = {separator: split_rows(lines, separator) for separator in ("::", *SEPARATORS.values())}
    body = {mark: [cells for _, cells in rows if not re.match(COMMENT, cells[0])] for mark, rows in split.items()}
    fitting = [mark for mark, rows in body.items() if 2 * sum(len(cells) > 1 for cells in rows) > len(rows)]
    for mark in fitting:
        if _named(split[mark], mark):
            return mark
    if not fitting:
        return max(body, key=lambda mark: (_width(body[mark]), mark == ","))
    spaced = body[" "]
    width = _width(spaced)
    # "1 2<tab>3" and "a b 0,5" are three cells, not a name and a number.
    tested = 2 if fitting[0] == "," and not any("," in "".join(cells[:2]) for cells in spaced) else 0
    numbers = all(len(cells) == width > 2 and all(map(NUMBER.fullmatch, cells[tested:])) for cells in spaced)
    return " " if numbers and width > _width(body[fitting[0]]) else fitting[0]


def _width(rows: list[list[str]]) -> int:
    """The commonest number of cells; among equals, the largest."""
    counts = Counter(map(len, rows))
    return max(counts, key=lambda width: (counts[width], width), default=0)


def _named(rows: list[Row], separator: str) -> Row | None:
    """The row with the most usual column names, above any data. It may be a comment, as in SNAP's files."""
    best, most = None, 1
    width = _width([cells for _, cells in rows if not re.match(COMMENT, cells[0])])
    for number, cells in rows[:HEADER_WITHIN]:
        if comment := re.match(COMMENT, cells[0]):
            first = cells[0][comment.end() :].strip()
            cells = [first, *cells[1:]] if first else cells[1:]
            if len(cells) != width:
                continue
        elif len(cells) >= width and sum(map(bool, cells)) > 1 and any(map(NUMBER.fullmatch, cells)):
            break
        known = names.header_words(cells) + 2 * (number == 1 and {"u", "v"} <= {*map(names.key, cells)})
        if known > most and (separator != " " or len(cells) == width) and not _among_data(cells, rows):
            best, most = (number, cells), known
        elif best and not comment:
            break
    return best


def _among_data(cells: list[str], rows: list[Row]) -> bool:
    """Whether names such as user1 and user2 are nodes: they come again in other rows, and head no numbers."""
    others = [other for _, other in rows if other != cells and not re.match(COMMENT, other[0])]
    heads_numbers = any(NUMBER.fullmatch(cell) for other in others for cell in other)
    return not heads_numbers and any(cell in other for other in others for cell in cells if cell)


def _over_numbers(rows: list[Row]) -> Row | None:
    """A header with no usual names: the last of the first rows that have only words, if numbers stand below it."""
    wordy = itertools.takewhile(lambda row: not any(map(NUMBER.fullmatch, row[1])), rows[: MAX_TITLE_ROWS + 1])
    filled = [sum(map(bool, cells)) for _, cells in wordy]
    for place in range(len(filled) - 1, 0, -1):
        is_fullest = filled[place] > max(filled[:place]) or (filled[place] > 2 and filled[place] == max(filled))
        has_no_gap = not any(cell.lower() in BLANKS for cell in _trimmed(rows[place][1])[1:])
        if is_fullest and has_no_gap and _heads(rows[place:]):
            return rows[place]
    return rows[0] if _heads(rows) else None


def _without_titles(rows: list[Row]) -> list[Row]:
    """Lines above the table have a lone cell, or stand apart from it with another number of cells."""
    width = _width([cells for _, cells in rows])
    for place, ((number, cells), (following, _)) in enumerate(itertools.pairwise(rows[:HEADER_WITHIN])):
        if len(cells) == width and sum(map(bool, cells)) >= min(width, 2):
            break
        if following > number + 1 and not any(cells[0] in later for _, later in rows[place + 1 :]):
            return _without_titles(rows[place + 1 :])
    return list(itertools.dropwhile(lambda row: sum(map(bool, row[1])) < min(width, 2), rows))


def _heads(rows: list[Row]) -> bool:
    """Whether the first row, with no usual names, is still a header: it has words where the others have numbers."""
    top, body = rows[0][1], [cells for _, cells in rows[1:]]
    if not body:
        return False
    if len(top) > 2 and top == [str(place) for place in range(len(top))]:  # pandas numbers a matrix's columns
        hollow = all(cells[place : place + 1] in (["0"], ["0.0"]) for place, cells in enumerate(body))
        return len(top) > 12 or (len(body) == len(top) and hollow)
    if len(top) > 2 and not NUMBER.fullmatch(top[0]) and all(mostly_numbers(cells[1:], True) for cells in body[:20]):
        sides = {cells[0] for cells in body}
        if 2 * len(sides & set(top[1:])) > len(body) > 1 and len(sides) == len(body):
            return True  # a matrix, whose columns are named as its rows are
    if {cell for cell in top if cell} & {cell for cells in body for cell in cells}:
        return False
    columns = itertools.zip_longest(*body, fillvalue="")
    over_numbers = [cell for cell, column in zip(top, columns, strict=False) if cell and mostly_numbers(column)]
    return bool(over_numbers) and not any(map(NUMBER.fullmatch, over_numbers))


def column_names(found: Dialect) -> list[str]:
    """Distinct names for all the columns; "Column 2" where the file has none."""
    widths = [len(_trimmed(row)) for row in found.rows]
    header, side = _trimmed(found.header or []), [row[0] for row in found.rows[:3]]
    if header and set(widths) == {len(header) + 1} and side in (header[:3], ["1", "2", "3"]):
        header.insert(0, "")  # R leaves the column of row names out of the header
    if not header:
        header = [""] * (max(widths) if max(widths) <= 3 else min(max(widths), _width(found.rows)))
    distinct: dict[str, None] = {}
    for number, name in enumerate(header, 1):
        name = name or (names.ROW_NAMES if number == 1 and found.header else f"Column {number}")
        distinct[f"{name} ({number})" if name in distinct else name] = None
    return list(distinct)


def _trimmed(cells: list[str]) -> list[str]:
    return list(itertools.dropwhile(lambda cell: not cell, reversed(cells)))[::-1]
