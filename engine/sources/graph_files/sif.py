"""Cytoscape's SIF: on each line a node, a relation and any number of other nodes."""

from engine.core.errors import InputError
from engine.core.interpret.question import quoted
from engine.core.interpret.tables import GraphTables
from engine.sources.graph_files.adjacency_list import neighbour_tables
from engine.sources.graph_files.format import Format


def read(content: bytes) -> GraphTables:
    separator = "\t" if b"\t" in content else None  # if the file has a tab, only tabs separate
    lines = [[cell.strip() for cell in line.split(separator) if cell.strip()] for line in content.decode().split("\n")]
    for number, cells in enumerate(lines, 1):
        if len(cells) == 2:
            raise InputError(f"Line {number:,} of the SIF file has the relation {quoted(cells[1])} but no target.")
    return neighbour_tables([cells[:1] + cells[2:] for cells in lines])


FORMAT = Format("SIF", read, suffixes=(".sif",))
