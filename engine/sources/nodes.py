"""What is known of the nodes: names, labels and attributes, from a node table or a graph file."""

from typing import Any

import pandas as pd
import polars as pl

from engine.core import limits
from engine.core.errors import InputError
from engine.core.interpret import names, values
from engine.core.interpret.question import quoted
from engine.core.interpret.report import Report
from engine.sources.files import File
from engine.sources.settings import TableSettings
from engine.sources.tables.table import Table, chosen

RESULT_COLUMNS = ["cluster", "cluster_name", "confidence", "small_piece", "degree", "strength", "core", "kept"]


def read_node_table(file: File, ids: pl.Series, settings: TableSettings, report: Report) -> pd.DataFrame:
    """Text or None in every cell, indexed by id. `ids` are the nodes already known; some must be in the table."""
    known = set(ids)
    table = Table(file, TableSettings(encoding=settings.encoding))
    if (
        not table.header
        and not known & set(table.sample.iloc[0, :1])
        and not values.NUMBER.fullmatch(table.sample.iat[0, 0])
    ):
        table = Table(file, TableSettings(encoding=settings.encoding, header=True))
    if len(table.columns) < 2 and not table.header:
        raise InputError(f"{file.name} has one column. A node table needs the node's id beside each label.")
    rows = table.read({f"c{place}": column for place, column in enumerate(table.columns)}, Report(), limits.MAX_NODES)
    cells = {column: values.tidy(rows[f"c{place}"]) for place, column in enumerate(table.columns)}
    candidates = [*names.matching(table.columns, "node"), *table.columns]
    id_column = next((column for column in candidates if _ids(cells[column], known).is_in(known).any()), None)
    if id_column is None:
        raise InputError(
            f"No node of {file.name} is in the graph: it has ids such as {quoted(cells[candidates[0]][0])}, and the "
            f"graph such as {quoted(ids[0])}. Ids are compared as text."
        )
    node = _ids(cells.pop(id_column), known)
    nameless = node.is_null() | (node.str.to_lowercase().is_in(["total", "sum"]) & ~node.is_in(known))
    report.add_rows("Dropped: node table row with no id", rows, nameless)
    nodes = pd.DataFrame({column: text.to_numpy() for column, text in cells.items()}, node.to_numpy(), dtype=object)
    nodes = nodes[~nameless.to_numpy()].rename_axis(id_column)
    if nodes.index.has_duplicates:
        conflicts = nodes.groupby(level=0).nunique().gt(1).any(axis=1)
        if conflicts.any():
            where = ", ".join(map(str, rows["row"].filter(node == conflicts.idxmax())[:5]))
            raise InputError(f"{file.name} describes {quoted(conflicts.idxmax())} in two ways, in rows {where}.")
        report.add("Merged: repeated node table row", nodes.index.duplicated().sum())
        nodes = nodes.groupby(level=0).first()
    report.add(
        "Nodes that the node table leaves out", len(absent := sorted(known - set(nodes.index))), map(quoted, absent[:3])
    )
    return nodes


def describe_nodes(nodes: pd.DataFrame, ids: Any, label_column: str | None, report: Report) -> dict[str, Any]:
    """A Graph's `labels`, `names` and `attributes` for `ids`."""
    nodes = nodes.dropna(axis="columns", how="all")
    if {"cluster", "cluster_name", "confidence"} <= set(nodes) and label_column not in RESULT_COLUMNS:
        nodes = nodes.drop(columns=RESULT_COLUMNS, errors="ignore")
        report.note("The nodes carry a clustering that Shoal wrote. It is used neither as labels nor as attributes.")
    name, label = _roles(nodes, label_column)
    aligned = nodes.reindex(ids).astype(object)
    aligned = aligned.where(aligned.notna(), None)
    parts: dict[str, Any] = {}
    if name:
        parts["names"] = [text or node for text, node in zip(aligned[name], ids, strict=True)]
    if label:
        parts["labels"] = aligned[label].to_numpy()
        report.note(f"Labels are from the column {quoted(label)}.")
    elif nodes.index.name and not label_column and len(nodes.columns) > bool(name):
        report.note(
            "No column of the node table was recognised as the label. Name one as label_column to score with it."
        )
    # Attributes become training features, so nothing that is, or spells out, an id or a label may be among them.
    barred = {name, label, *names.matching(nodes, "label", "node", "bookkeeping")}
    kept = [
        column for column in nodes if column not in barred and not (label and _recodes(nodes[column], nodes[label]))
    ]
    if kept:
        parts["attributes"] = pd.DataFrame({column: _typed(aligned[column]) for column in kept})
    unused = [column for column in nodes if column not in (name, label, *kept)]
    report.add("Node columns not used", len(unused), map(quoted, unused))
    return parts


def _ids(cells: pl.Series, known: set[str]) -> pl.Series:
    """A spreadsheet's 7.0 is the graph's 7, unless the graph has a 7.0."""
    whole = values.plain_numbers(cells)
    return whole.zip_with(whole.is_in(known) & ~cells.is_in(known), cells)


def _roles(nodes: pd.DataFrame, label_column: str | None) -> tuple[str | None, str | None]:
    name, classes = names.first(nodes, "name"), names.matching(nodes, "label")
    if classes and names.key(classes[0]) == "label":
        # Gephi and the graph formats say "label" for a node's display name; everyone else means its class.
        text = nodes[classes[0]].dropna()
        gephi = nodes.index.name in (None, "Id") or len(classes) > 1 or len(text) > 20
        if gephi and text.nunique() > 0.9 * len(text):
            name, classes = name or classes[0], classes[1:]
    if label_column:
        return name, chosen(list(nodes), "label_column", label_column)
    if not classes and nodes.index.name is not None:  # a node table's only other column
        classes = [column for column in nodes if column != name] if len(nodes.columns) == 1 + bool(name) else []
    return name, next((column for column in classes if not _is_measurement(nodes[column])), None)


def _is_measurement(column: pd.Series) -> bool:
    """It has fractions, or a value of its own for most nodes."""
    found = pd.Series(column.dropna().unique())
    return len(found) > max(20, len(column) / 2) or found.str.fullmatch(r"-?\d*[.,]\d*[1-9]\d*").mean() > 0.5


def _recodes(column: pd.Series, labels: pd.Series) -> bool:
    """Whether a column has one value for each label, as a class's number has for its name."""
    pairs = pd.DataFrame({"value": column, "label": labels}).dropna()
    return len(pairs.drop_duplicates()) == pairs["label"].nunique() < len(pairs) and pairs["value"].nunique() > 1


def _typed(column: pd.Series) -> Any:
    text = pl.Series(column.tolist(), dtype=pl.String)
    parsed = values.degrees(text) if not text.str.contains(r",\d{3}$").any() else text.cast(pl.Float64, strict=False)
    unread = parsed.is_null() & ~text.fill_null("").str.to_lowercase().is_in(values.BLANKS)
    return column.to_numpy() if unread.any() else parsed.replace([float("inf"), float("-inf")], None).to_numpy()
