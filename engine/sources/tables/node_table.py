"""Tables that describe nodes. Each has an encoding and a header of its own, whatever the edges' are."""

from dataclasses import replace

import polars as pl

from engine.core import limits
from engine.core.errors import InputError
from engine.core.interpret import values
from engine.core.interpret.nodes import node_table
from engine.core.interpret.question import Question, ask
from engine.core.interpret.raw import NodeTable
from engine.core.interpret.report import Report
from engine.sources.files.file import File
from engine.sources.graph_files.formats import format_of
from engine.sources.settings import LabelledSettings, TableSettings
from engine.sources.tables.table import Table


def read_node_table(file: File, ids: pl.Series, settings: LabelledSettings, report: Report) -> NodeTable:
    """`ids` are the nodes already known; some must be in the table."""
    table = open_node_table(file, settings)
    top = pl.Series(table.sample.iloc[0].tolist())
    names_a_node = values.NUMBER.fullmatch(top[0]) or top.is_in(ids.implode()).any()
    if not table.header and settings.labels_header_row is None and not names_a_node:
        table = Table(table.file, TableSettings(header=True))
    if len(table.columns) < 2 and not table.header:
        raise InputError(f"{file.name} has one column. A node table needs the node's id beside each label.")
    return node_table(file.name, *node_columns(table), ids, settings.id_column, report)


def open_node_table(file: File, settings: LabelledSettings) -> Table:
    file = replace(file, encoding=settings.labels_encoding)
    if format := format_of(file):
        raise InputError(f"{file.name} is a {format.name} file, and a node table must be a table.")
    return Table(file, TableSettings(header_row=settings.labels_header_row))


def node_columns(table: Table) -> tuple[dict[str, pl.Series], pl.Series]:
    """As `Table.read_all`, with the node table's own setting in a question about the encoding."""
    try:
        values.check_decoded(pl.Series(table.columns))
        return table.read_all(Report(), limits.MAX_NODES)
    except Question as question:
        raise ask(f"{table.name}: {question.why}", f"labels_{question.setting}", question.options) from None
