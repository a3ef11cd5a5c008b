"""What a table is, from its first rows: a matrix, rows of measurements, lists of neighbours, or mere text."""

import itertools
import re
from collections import Counter

import numpy as np
import pandas as pd

from engine.core.interpret import names, values
from engine.core.interpret.ends import MIN_OVERLAP, id_columns, named_ends, overlap
from engine.core.interpret.question import ask
from engine.sources.settings import GraphSettings
from engine.sources.tables.table import Table

MAX_EDGE_LIST_COLUMNS = 12  # of those that hold only numbers and do not name their ends
MIN_EMPTY_SHARE = 0.25  # of an incidence matrix's cells


def is_matrix(table: Table, settings: GraphSettings) -> bool:
    """An adjacency matrix, or an incidence matrix with one kind of node down the side and another along the top."""
    if settings.matrix is not None or settings.source or settings.target:
        return bool(settings.matrix)
    cells = table.sample.to_numpy()
    height, width = cells.shape
    has_ends = named_ends(table.sample) is not None
    if width < 3 or (has_ends and not values.mostly_numbers(cells[:, 1], True)):
        return False
    if table.header and 2 * len({*cells[:, 0]} & {*table.columns[1:]}) > height:
        return True
    if has_ends or not all(values.mostly_numbers(column, True) for column in cells[:20, 1:50].T):
        return False
    named_rows = not values.mostly_numbers(cells[:, 0], True)
    if named_rows or table.columns[0] == names.ROW_NAMES:
        cells = cells[:, 1:]
    wanted = settings.two_mode not in (None, "no") and width > 3
    return _is_adjacency(table, cells) or _is_incidence(cells, (named_rows and bool(table.header)) or wanted, wanted)


def is_measurements(table: Table) -> bool:
    """Rows of numbers, with no two columns that look like the ends of edges."""
    sample = table.sample.iloc[:, :50]
    if named_ends(sample):
        return False
    numeric = [column for column in sample if values.mostly_numbers(sample[column]) and not names.is_id(column)]
    fractional = [column for column in numeric if values.has_fractions(sample[column])]
    if len(numeric) < 2 or is_matrix(table, GraphSettings()):
        return False
    if len(sample.columns) <= 3 and overlap(sample.iloc[:, 0], sample.iloc[:, 1]) > 2 * MIN_OVERLAP:
        return False
    ids = [column for column in id_columns(sample) if column not in fractional]
    if len(ids) < 2:
        return len(fractional) >= 2 or len(numeric) >= 4
    one_row_each = names.is_id(sample.columns[0]) and sample.iloc[:, 0].is_unique and len(sample) > 20
    many = len(numeric) >= 4 - one_row_each or len(fractional) >= 3
    return many and not any(_could_be_ends(table, *pair) for pair in itertools.pairwise(ids[:3]))


def is_ragged(table: Table) -> bool:
    """Its rows have all sorts of lengths, as no edge list's have."""
    widths = Counter(sum(map(bool, row)) for row in table.first_rows)
    usual = max(widths.values()) / widths.total()
    return not table.header and len(widths) > 2 and max(widths) > 3 and usual < 0.8


def lists_neighbours(table: Table) -> bool:
    """Whether rows of several lengths each start with a node of their own, and those are others' neighbours."""
    rows = [[cell for cell in row if cell] for row in table.first_rows]
    heads = {row[0].removesuffix(":") for row in rows}
    if table.header or len(heads) < len(rows) or len({*map(len, rows)}) < 2:
        return False
    neighbours = {cell for row in rows for cell in row[1:]}
    if values.mostly_numbers(neighbours):  # a third number in some rows may be a weight
        return is_ragged(table) and values.mostly_numbers(heads) and not values.has_fractions(neighbours)
    further = {cell for row in rows for cell in row[2:]}
    return 3 * len(neighbours & heads) > len(heads) and bool(further & heads)


def is_text(table: Table) -> bool:
    """A message or a letter: it has words, and no sign of a table or of nodes that come again."""
    rows, sample = table.first_rows, table.sample
    if table.header or len(sample.columns) < 2 or table.separator not in " ,":
        return False
    if is_ragged(table):
        return not lists_neighbours(table) and not values.mostly_numbers(cell for row in rows for cell in row)
    ends = pd.Series([cell for row in rows for cell in row[:2] if cell])
    if not ends.is_unique or any(values.mostly_numbers(sample[column]) for column in sample.columns[1:]):
        return False
    if len(rows) == 1 and len(sample.columns) > 2:  # perhaps a header with nothing under it
        return True
    if table.separator == " ":
        return len(rows) == 1 or len(sample.columns) > 2 or ends.str.contains(r"[.:!?]$").any()
    return ends.str.count(" ").max() >= (1 if len(rows) == 1 else 3)


def _is_adjacency(table: Table, cells: np.ndarray) -> bool:
    height, width = cells.shape
    hollow = all(_is_empty(cell) for cell in cells.diagonal())
    if not table.has_height(width):
        return hollow and min(height, width) > MAX_EDGE_LIST_COLUMNS  # cut short, which its reader will say
    if width > 4:
        return True
    # Three edges of three numbers are a square too.
    symmetric = cells.shape == (width, width) and bool((cells == cells.T).all())
    if width == 3 and symmetric and not hollow:
        raise ask("This may be a matrix or three edges.", "matrix", {True: "A matrix", False: "An edge list"})
    return hollow or (width == 4 and symmetric)


def _is_incidence(cells: np.ndarray, named: bool, wanted: bool) -> bool:
    """Noughts and ones; or, where rows and columns have names, counts with many noughts."""
    cells = cells[:, :500].ravel()
    filled = [cell for cell in cells if not _is_empty(cell)]
    if wanted and len(filled) < len(cells):
        return True
    pattern = re.compile(r"\d+(\.0+)?" if named else r"1(\.0+(e\+00)?)?")
    return len(filled) <= (1 - MIN_EMPTY_SHARE) * len(cells) and all(map(pattern.fullmatch, filled))


def _is_empty(cell: str) -> bool:
    return cell.strip("0.,e+") == "" or cell.lower() in values.BLANKS


def _could_be_ends(table: Table, first: str, second: str) -> bool:
    left, right = table.long_sample[first], table.long_sample[second]
    distinct, shared = min(left.nunique(), right.nunique()), overlap(left, right)
    numbers = [values.mostly_numbers(column.head(100)) for column in (left, right)]
    if not any(numbers):
        return distinct > 20 or (shared > 0 and distinct > min(5, len(left) // 2))
    if not all(numbers) or len(table.columns) > MAX_EDGE_LIST_COLUMNS:
        return False
    return not table.header or (distinct > 10 and shared > MIN_OVERLAP) or (names.is_id(first) and names.is_id(second))
