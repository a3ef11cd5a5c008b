"""From rows of source, target and weight to a Graph. Every graph format ends here, so all follow the same rules."""

import itertools
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
import polars as pl

from engine.core import limits
from engine.core.errors import InputError
from engine.core.graph import Graph
from engine.core.interpret import names, values
from engine.core.interpret.question import ask, quoted
from engine.core.interpret.report import Report, describe
from engine.core.settings import specs
from engine.sources.files import File
from engine.sources.nodes import describe_nodes, read_node_table
from engine.sources.settings import NO_COLUMN, GraphSettings
from engine.sources.tables.table import chosen


@dataclass(frozen=True)
class RawGraph:
    """A graph as its file has it."""

    name: str
    rows: pl.DataFrame  # row, source, target and, if there are weights, weight
    nodes: pd.DataFrame | None = None  # text, indexed by id
    european: bool = False  # a point in a number may mark thousands


def choose_ends(sample: pd.DataFrame, settings: GraphSettings) -> tuple[str, str]:
    columns = list(sample)
    source, target = (
        chosen(columns, role, given) if (given := getattr(settings, role)) else names.first(columns, role)
        for role in ("source", "target")
    )
    if not (source and target):
        idle = (
            names.matching(columns, "weight", "distance", "bookkeeping") if len(columns) > 2 or source or target else []
        )
        idle = [column for column in idle if names.key(column) not in ("b", "x", "y")]  # as likely the ends
        free = [column for column in columns if column not in (source, target, *idle)]
        if len(free) < 2 - bool(source or target) or (not (source or target) and _misplaced(sample[free])):
            raise ask(
                "It is not clear which columns hold the ends of the edges.", "target" if source else "source", columns
            )
        if source:  # the target is likelier after it than before
            free.sort(key=lambda column: columns.index(column) < columns.index(source))
        source, target = source or free.pop(0), target or free.pop(0)
    if source == target:
        raise ask("The source and the target are the same column.", "target", columns)
    return source, target


def choose_weight(others: pd.DataFrame, settings: GraphSettings) -> str | None:
    """Among the columns that are not the ends: the one with a usual name, else the only one of numbers."""
    columns = [column for column in others if (others[column] != "").any() or names.first([column], "weight")]
    if settings.weight:
        weight = chosen(list(others), "weight", settings.weight)
    else:
        idle = names.matching(columns, "bookkeeping")
        numeric = [column for column in columns if column not in idle and values.mostly_numbers(others[column])]
        candidates = names.matching(columns, "weight") or numeric
        options = [*candidates, NO_COLUMN]
        if len(candidates) > 1:
            raise ask(f"{len(candidates)} columns could be the weight.", "weight", options)
        weight = candidates[0] if candidates else None
        if weight and not names.first([weight], "weight") and others[weight].str.fullmatch(r"1\d{9}|9\d{8}").all():
            raise ask(f"The column {quoted(weight)} may hold times, not weights.", "weight", options)
    if weight and settings.distances is None and names.first([weight], "distance"):
        meanings = {True: "Distances: larger is farther", False: "Strengths: larger is closer"}
        raise ask(f"The column {quoted(weight)} may hold distances, not strengths.", "distances", meanings)
    return weight


def report_columns(roles: dict[str, str], columns: list[str], report: Report) -> None:
    weight = roles.get("weight")
    report.note(f"Weights are from {quoted(weight)}." if weight else "No weights were found: each row counts 1.")
    unused = [column for column in columns if column not in roles.values()]
    report.add("Columns not used", len(unused), map(quoted, unused))


def assemble(network: RawGraph, node_table: File | None, settings: GraphSettings, report: Report) -> Graph:
    rows, nodes = network.rows, network.nodes
    limits.MAX_EDGES.check(rows.height)
    source, target, ids = _numbered(network, settings)
    weight = _weights(network, settings, report)
    if nodes is not None and len(ids) > len(nodes) > 0:
        undeclared = ids.filter(~ids.is_in(nodes.index.tolist()))
        report.add("Nodes that have edges but are not in the file's list", len(undeclared), map(quoted, undeclared[:3]))
    if node_table:
        table = read_node_table(node_table, ids, settings, report)
        extra = pl.Series(table.index.difference(ids.to_list()).tolist(), dtype=pl.String)
        report.add("Nodes only in the node table, kept with no edges", len(extra), map(quoted, extra[:3]))
        ids = pl.concat([ids, extra])
        if nodes is not None:  # the table's labels and columns come before the file's own
            table = table.join(
                nodes[[column for column in names.matching(nodes, "name") if column not in table]], how="outer"
            ).rename_axis(table.index.name)
        nodes = table
    elif settings.label_column not in (None, NO_COLUMN) and nodes is None:
        raise InputError("label_column names a column of the node table, and there is no node table.")
    texts = ids.to_numpy()
    parts = {} if nodes is None else describe_nodes(nodes, texts, settings.label_column, report)
    graph = Graph.from_edges(texts, source, target, weight, title=network.name, **parts)
    if graph.n_edges == 0:
        raise InputError(f"{network.name} has no edge between two different nodes with a weight above 0.")
    if not np.isfinite(graph.adjacency.data.sum()):
        raise InputError(f"The weights of {network.name} are too large to add up. Divide them by a common factor.")
    report.add_rows("Dropped: self-loop", rows, source == target)
    _report_merges(graph, rows, source, target, weight, report)
    if len(twins := _twins(ids)):
        report.note(f"Ids are text, so {quoted(twins[0])} is not the node with the same number written plainly.")
    return replace(graph, **report.parts())


def _misplaced(sample: pd.DataFrame) -> bool:
    """Whether two other columns look more like the ends than the first two: they share their values, or are words."""
    sample = sample.iloc[:, :8]
    words = [not values.mostly_numbers(sample[column]) for column in sample]
    sets = [set(sample[column]) for column in sample]
    shared = {
        (a, b): len(sets[a] & sets[b]) / len(sets[a] | sets[b]) for a, b in itertools.combinations(range(len(sets)), 2)
    }
    telling = [
        share for (a, b), share in shared.items() if (words[a] and words[b]) or min(len(sets[a]), len(sets[b])) > 20
    ]
    return shared[0, 1] == 0 and (max(telling, default=0) > 0.15 or (sum(words) == 2 and not all(words[:2])))


def _numbered(network: RawGraph, settings: GraphSettings) -> tuple[np.ndarray, np.ndarray, pl.Series]:
    rows, declared = network.rows, [] if network.nodes is None else network.nodes.index.tolist()
    with ThreadPoolExecutor() as pool:
        (source, sources), (target, targets) = pool.map(values.factorised, (rows["source"], rows["target"]))
    limits.MAX_NODES.check(max(len(sources), len(targets)))
    codes, ids = values.factorised(pl.concat([sources, targets, pl.Series(declared, dtype=pl.String)]))
    limits.MAX_NODES.check(len(ids))
    if network.nodes is None and not (plain := _plain_ids(ids, settings)).equals(ids):
        merged, ids = values.factorised(plain)
        codes = merged[codes]
    source, target = codes[source], codes[len(sources) :][target]
    if ids.null_count():
        lacking = ids.is_null().to_numpy()
        row = rows.row(int(np.argmax(lacking[source] | lacking[target])), named=True)
        raise InputError(f"{network.name} has an edge with an end missing, in {describe(row)}.")
    return source, target, ids


def _plain_ids(spellings: pl.Series, settings: GraphSettings) -> pl.Series:
    """Ids are text. But several that differ only as 7 and 7.0 do suggest that a spreadsheet has been at one column."""
    ids = values.tidy(spellings)
    if settings.numeric_ids:
        return values.plain_numbers(ids)
    if settings.numeric_ids is None and len(twins := _twins(ids)) > 2:
        why = f"Some ids, such as {quoted(twins[0])}, are numbers that also appear in their plain form."
        raise ask(why, "numeric_ids", {True: "They are the same nodes", False: "They are different nodes"})
    return ids


def _twins(ids: pl.Series) -> pl.Series:
    dressed = ids.filter(ids.str.contains(r"^\d.*[^0-9]|^[^0-9\D]"))
    plain = values.plain_numbers(dressed)
    return dressed.filter((plain != dressed) & plain.is_in(ids.implode())) if len(dressed) else dressed


def _weights(network: RawGraph, settings: GraphSettings, report: Report) -> np.ndarray:
    """One for each row; 0 where the row makes no edge."""
    rows = network.rows
    if "weight" not in rows.columns:
        return np.ones(rows.height)
    weight = values.numbers(rows["weight"], settings.decimal, network.european).to_numpy(writable=True)
    loop = (rows["source"] == rows["target"]).to_numpy()
    faults = {"empty or not a number": np.isnan(weight), "negative": weight < 0}
    if settings.distances:
        faults["a distance of 0"] = weight == 0
        with np.errstate(divide="ignore", over="ignore"):
            weight = np.minimum(1 / weight, np.finfo(float).max)
        report.note("The values are distances: each weight is 1 / distance.")
    report.add_rows("Dropped: weight 0", rows, (weight == 0) & ~loop)
    for fault, marked in faults.items():
        weight[marked] = settings.bad_weights == "one"
        if (marked := marked & ~loop).any() and settings.bad_weights == "refuse":
            where = describe(rows.row(int(marked.argmax()), named=True))
            why = (
                f"In {network.name}, {marked.sum():,} of {rows.height:,} weights are {fault}; the first is in {where}."
            )
            ways = dict(specs(GraphSettings)["bad_weights"].choices or {})
            raise ask(why, "bad_weights", {way: ways[way] for way in ("skip", "one")})
        report.add_rows(f"{'Counted as 1' if settings.bad_weights == 'one' else 'Dropped'}: {fault}", rows, marked)
    return weight


def _report_merges(
    graph: Graph, rows: pl.DataFrame, source: np.ndarray, target: np.ndarray, weight: np.ndarray, report: Report
) -> None:
    linking = np.flatnonzero((source != target) & (weight > 0))
    if merged := len(linking) - graph.n_edges:
        mirrored = graph.adjacency.data.sum() < 1.5 * weight[linking].sum()
        what = "listed in both directions, counted once" if mirrored else "repeated or reversed pair, weights added"
        early = linking[:100_000]
        pairs = pl.Series(
            np.minimum(source[early], target[early]).astype(np.int64) << 32 | np.maximum(source[early], target[early])
        )
        again = rows[early[(~pairs.is_first_distinct()).arg_true()[:3]]]
        report.add(f"Merged: {what}", merged, map(describe, again.iter_rows(named=True)))
