"""From rows of source, target and weight to a Graph's fields. Every format ends here, so all follow the same rules."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
import polars as pl
from scipy import sparse

from engine.core import limits
from engine.core.adjacency import canonical_order, directed_sums, undirected
from engine.core.errors import InputError
from engine.core.interpret import two_mode, values
from engine.core.interpret.edge_times import timed_edges
from engine.core.interpret.nodes import describe_nodes
from engine.core.interpret.question import ask, quoted
from engine.core.interpret.raw import NodeTable, RawGraph
from engine.core.interpret.report import MAX_EXAMPLES, Report, describe
from engine.core.interpret.settings import EdgeSettings
from engine.core.interpret.weights import weights_of

ROWS_SEARCHED_FOR_EXAMPLES = 100_000


@dataclass(frozen=True)
class NumberedEdges:
    raw: RawGraph
    ids: pl.Series
    source: np.ndarray  # positions in `ids`
    target: np.ndarray
    weight: np.ndarray  # 0 for a row that makes no edge
    sides: NodeTable | None = None  # each node's kind, where there are two
    projected: bool = False  # if not, these are the raw graph's rows, one for one


def number_edges(raw: RawGraph, settings: EdgeSettings, report: Report) -> NumberedEdges:
    """Find the nodes, and each row's weight."""
    limits.MAX_EDGES.check(raw.rows.height)
    if raw.rows.is_empty():
        raise InputError(f"{raw.name} has no edges.")
    source, target, ids, shared = _positions(raw, settings)
    if raw.nodes is not None and len(ids) > len(raw.nodes.cells) > 0:
        undeclared = ids.filter(~ids.is_in(raw.nodes.cells.index.tolist()))
        report.add_names("Nodes that have edges but are not in the file's list", undeclared)
    if len(twins := _twins(ids)):
        report.note(f"Ids are text, so {quoted(twins[0])} is not the node with the same number written plainly.")
    mode = two_mode.choose_mode(raw, ids, shared, settings, report)
    if mode == "no":
        loop = source == target
        weight = weights_of(raw, loop, settings, report)
        report.add_rows("Dropped: self-loop", raw.rows, loop)
        return NumberedEdges(raw, ids, source, target, weight)
    both = two_mode.separate(raw, ids, source, target, mode, report)
    weight = weights_of(raw, np.zeros(len(source), dtype=bool), settings, report)
    if mode == "both":
        sides = NodeTable(pd.DataFrame({"side": both.sides}, both.ids.to_numpy(), dtype=object))
        return NumberedEdges(raw, both.ids, both.source, both.target, weight, sides)
    ids, links = two_mode.project(both, weight, mode, report)
    return NumberedEdges(raw, ids, links.row, links.col, links.data, projected=True)


def graph_fields(
    edges: NumberedEdges, table: NodeTable | None, settings: EdgeSettings, report: Report
) -> dict[str, Any]:
    """What makes a Graph of these edges and a node table, whose columns come before the source's own."""
    raw, ids = edges.raw, edges.ids
    if table is not None:
        ids = _with_lone_nodes(ids, table, "Nodes only in the node table, kept with no edges", report)
    if edges.sides and raw.nodes is not None:
        ids = _with_lone_nodes(ids, raw.nodes, "Nodes with no edges", report)
    order = canonical_order(ids.to_arrow())
    position = np.argsort(order).astype(np.int32)
    source, target = position[edges.source], position[edges.target]
    directed = directed_sums(source, target, edges.weight, len(ids))
    adjacency, mirrored = undirected(directed)
    if not np.isfinite(adjacency.data.sum()):
        raise InputError(f"The weights of {raw.name} are too large to add up. Divide them by a common factor.")
    if not edges.projected:
        _report_merges(edges, adjacency.nnz // 2, mirrored, report)
        some_reversed = 2 * directed.nnz > adjacency.nnz
        if not mirrored and not edges.sides and (raw.directed or some_reversed):
            report.note("Direction is not kept: an edge from a to b and one from b to a become one, and add up.")
    del directed
    if settings.min_weight:
        _drop_light_edges(adjacency, settings.min_weight, report)
    if adjacency.nnz == 0:
        least = f"of {settings.min_weight:g} or more" if settings.min_weight else "above 0"
        raise InputError(f"{raw.name} has no edge between two different nodes with a weight {least}.")
    texts = ids.gather(order).to_numpy()
    tables = [found for found in (table, raw.nodes, edges.sides) if found is not None]
    nodes = describe_nodes(tables, texts, settings, report, (source, target))
    timed = None
    if not edges.projected:
        timed = timed_edges(raw, source, target, edges.weight / (2 if mirrored else 1), settings, report)
    elif raw.times is not None:
        report.note("Links made from what two nodes share have no times. For a timeline, keep both kinds of node.")
    return {"adjacency": adjacency, "timed_edges": timed, "ids": texts, "title": raw.name, **nodes}


def _positions(raw: RawGraph, settings: EdgeSettings) -> tuple[np.ndarray, np.ndarray, pl.Series, bool]:
    """Each row's ends as positions among the ids; those; and whether any id stands at both ends."""
    rows, declared = raw.rows, [] if raw.nodes is None else raw.nodes.cells.index.tolist()
    with ThreadPoolExecutor() as pool:
        (source, sources), (target, targets) = pool.map(values.factorised, (rows["source"], rows["target"]))
    limits.MAX_NODES.check(max(len(sources), len(targets)))
    codes, ids = values.factorised(pl.concat([sources, targets, pl.Series(declared, dtype=pl.String)]))
    limits.MAX_NODES.check(len(ids))
    if raw.nodes is None and not (plain := _tidy_ids(ids, settings)).equals(ids):
        merged, ids = values.factorised(plain)
        codes = merged[codes]
    source_codes, target_codes = codes[: len(sources)], codes[len(sources) : len(sources) + len(targets)]
    source, target = source_codes[source], target_codes[target]
    if ids.null_count():
        lacking = ids.is_null().to_numpy()
        row = rows.row(int(np.argmax(lacking[source] | lacking[target])), named=True)
        raise InputError(f"{raw.name} has an edge with an end missing, in {describe(row)}.")
    return source, target, ids, bool(np.isin(target_codes, source_codes, kind="table").any())


def _tidy_ids(spellings: pl.Series, settings: EdgeSettings) -> pl.Series:
    """Ids are text. But several that differ only as 7 and 7.0 do suggest that a spreadsheet has been at one column."""
    ids = values.tidy(spellings)
    if settings.numeric_ids:
        return values.plain_ids(ids)
    if settings.numeric_ids is None and len(twins := _twins(ids)) > 2:
        why = f"Some ids, such as {quoted(twins[0])}, are numbers that also appear in their plain form."
        raise ask(why, "numeric_ids", {True: "They are the same nodes", False: "They are different nodes"})
    return ids


def _twins(ids: pl.Series) -> pl.Series:
    """Ids such as 7.0, whose plain form is an id too."""
    formatted = ids.filter(ids.str.contains(r"^\d.*[^0-9]|^[^0-9\D]"))
    if formatted.is_empty():
        return formatted
    plain = values.plain_ids(formatted)
    return formatted.filter((plain != formatted) & plain.is_in(ids.implode()))


def _with_lone_nodes(ids: pl.Series, table: NodeTable, what: str, report: Report) -> pl.Series:
    listed = pl.Series(table.cells.index.tolist(), dtype=pl.String)
    lone = listed.filter(~listed.is_in(ids.implode())).sort()
    report.add_names(what, lone)
    return pl.concat([ids, lone])


def _drop_light_edges(adjacency: sparse.csr_array, least: float, report: Report) -> None:
    light = adjacency.data < least
    report.add(f"Dropped: edge that weighs less than {least:g}", light.sum() // 2)
    adjacency.data[light] = 0
    adjacency.eliminate_zeros()


def _report_merges(edges: NumberedEdges, n_edges: int, mirrored: bool, report: Report) -> None:
    linking = np.flatnonzero((edges.source != edges.target) & (edges.weight > 0))
    if len(linking) == n_edges:
        return
    early = linking[:ROWS_SEARCHED_FOR_EXAMPLES]
    source, target = edges.source[early], edges.target[early]
    pairs = pl.Series(np.minimum(source, target).astype(np.int64) * len(edges.ids) + np.maximum(source, target))
    repeats = early[(~pairs.is_first_distinct()).arg_true()[:MAX_EXAMPLES]]
    what = "listed in both directions, counted once" if mirrored else "repeated or reversed pair, weights added"
    report.add(f"Merged: {what}", len(linking) - n_edges, map(describe, edges.raw.rows[repeats].iter_rows(named=True)))
