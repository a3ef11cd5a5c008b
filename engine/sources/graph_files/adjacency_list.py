"""Adjacency lists: on each line a node, and then its neighbours."""

import csv
import re

import pandas as pd

from engine.core.interpret.tables import GraphTables
from engine.sources.graph_files.format import Format, words


def read(content: bytes) -> GraphTables:
    lines = [line for line in map(str.strip, content.decode().split("\n")) if line and not re.match(r"#|%", line)]
    lines = [re.sub(r"^(\S+):(?=\s|$)", r"\1", line) for line in lines]
    if separator := next((mark for mark in "\t;," if any(mark in line for line in lines[:100])), None):
        return neighbour_tables([[cell.strip() for cell in cells] for cells in csv.reader(lines, delimiter=separator)])
    return neighbour_tables([words(line) for line in lines])


def neighbour_tables(lines: list[list[str]]) -> GraphTables:
    """From lines that each hold a node and its neighbours."""
    source = [cells[0] for cells in lines for cell in cells[1:] if cell]
    target = [cell for cells in lines for cell in cells[1:] if cell]
    nodes = dict.fromkeys(cell for cells in lines for cell in cells if cell)
    return GraphTables(source, target, pd.DataFrame(index=range(len(source))), pd.DataFrame(index=list(nodes)))


# networkx starts its own with three comments. Its multi-line form, which starts so too, has braces.
FORMAT = Format("adjacency list", read, r"#.*\n# GMT .*\n#.*\n[^{]*$", (".adjlist", ".adj"))
