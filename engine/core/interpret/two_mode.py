"""Two-mode data, in which each edge joins two kinds of node: users and items, people and events."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
import polars as pl
from scipy import sparse

from engine.core import limits
from engine.core.errors import InputError
from engine.core.interpret import names
from engine.core.interpret.question import ask, quoted
from engine.core.interpret.raw import RawGraph
from engine.core.interpret.report import Report
from engine.core.interpret.settings import TWO_MODES, EdgeSettings

ROWS_AND_COLUMNS = ("row", "column")  # the ends of a matrix that is not square
MIN_TELLING_EDGES = 10  # fewer may all cross between two groups by chance


@dataclass(frozen=True)
class Sides:
    """The nodes of both kinds, the sources' first, and the edges as positions among them."""

    ids: pl.Series
    sides: np.ndarray  # each node's kind, by name
    source: np.ndarray
    target: np.ndarray


def choose_mode(raw: RawGraph, ids: pl.Series, shared: bool, settings: EdgeSettings, report: Report) -> str:
    """One of `TWO_MODES`. `shared` is whether any id stands at both ends."""
    if settings.two_mode:
        return settings.two_mode
    first, second = side_names(raw)
    answers = {
        "both": f"Keep both: {first} and {second}",
        "source": f"Link each {first} to those it shares a {second} with",
        "target": f"Link each {second} to those it shares a {first} with",
    }
    if raw.two_mode and raw.ends == ROWS_AND_COLUMNS:
        raise ask(f"In {raw.name}, the rows and the columns are different things.", "two_mode", answers)
    items = [side in names.USUAL["item"] for side in (first, second)]
    agents = [side in names.USUAL["agent"] for side in (first, second)]
    if raw.two_mode or (any(items) and any(agents)):
        return "both"
    if not shared and raw.nodes is None and raw.rows.height >= max(MIN_TELLING_EDGES, len(ids)):
        report.note("No node is both a source and a target. To link one kind by what they share, set two_mode.")
    named_apart = sum(items) == 1 or all(map(names.is_id, raw.ends))
    if shared and named_apart and not names.end_pairs(raw.ends) and ids.str.contains(r"^\d+$").all():
        why = (
            f"The same numbers stand in {quoted(raw.ends[0])} and {quoted(raw.ends[1])}, perhaps for different things."
        )
        raise ask(why, "two_mode", {"no": TWO_MODES["no"], **answers})
    return "no"


def side_names(raw: RawGraph) -> tuple[str, str]:
    first, second = map(names.thing, raw.ends)
    unnamed = first == second or first.startswith("column") or not (first and second)
    return ("source", "target") if unnamed else (first, second)


def separate(raw: RawGraph, ids: pl.Series, source: np.ndarray, target: np.ndarray, mode: str, report: Report) -> Sides:
    """Where the two kinds share ids, each id gets its kind's name before it, unless only that kind is to be kept."""
    if raw.nodes is not None:
        source, target = _turned_one_way(raw.nodes.cells.reindex(ids.to_numpy()), source, target)
    left, source = np.unique(source, return_inverse=True)
    right, target = np.unique(target, return_inverse=True)
    kinds = side_names(raw)
    parts = [ids.gather(left), ids.gather(right)]
    if len(np.intersect1d(left, right, assume_unique=True)):
        for place, end in enumerate(("source", "target")):
            if mode != end:
                parts[place] = f"{kinds[place]} " + parts[place]
        if mode == "both":
            report.note(f"The two kinds of node share ids, so theirs start with '{kinds[0]}' and '{kinds[1]}'.")
    if mode == "both":
        report.note(
            "There are two kinds of node, and both are kept. To link one kind by what they share, set two_mode."
        )
    sides = np.repeat(np.array(kinds, dtype=object), [len(left), len(right)])
    return Sides(pl.concat(parts), sides, source, target + len(left))


def project(both: Sides, weight: np.ndarray, mode: str, report: Report) -> tuple[pl.Series, sparse.coo_array]:
    """One kind's ids, and their links: the products of their weights to each shared node, summed."""
    kept, through = (both.source, both.target) if mode == "source" else (both.target, both.source)
    nodes, kept = np.unique(kept, return_inverse=True)
    incidence = sparse.csr_array((weight, (kept, through)), shape=(len(nodes), len(both.ids)))
    incidence.eliminate_zeros()
    sharing = np.bincount(incidence.indices).astype(float)
    most_pairs = min((sharing * (sharing - 1)).sum(), len(nodes) * (len(nodes) - 1)) / 2
    limits.MAX_EDGES.check(most_pairs, "Keep both kinds of node, or link the other kind.")
    kind, other = both.sides[nodes[0]], both.sides[through[0]]
    report.note(f"Each {kind} is linked to those it shares a {other} with, by the products of their weights, summed.")
    return both.ids.gather(nodes), sparse.triu(incidence @ incidence.T, 1, format="coo")


def is_side(column: pd.Series, source: np.ndarray, target: np.ndarray) -> bool:
    """Whether a column, with a row for each node, has two values and every edge joins the one to the other."""
    codes, distinct = pd.factorize(column)
    return len(distinct) == 2 and bool((codes[source] + codes[target] == 1).all())


def _turned_one_way(nodes: pd.DataFrame, source: np.ndarray, target: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """A graph file may list an edge from either end. Its node columns tell the kinds apart."""
    if not len(np.intersect1d(source, target)):
        return source, target
    for _, column in nodes.items():
        if is_side(column, source, target):
            turned = (column != column.iloc[source[0]]).to_numpy()[source]
            return np.where(turned, target, source), np.where(turned, source, target)
    raise InputError("This is not two-mode data: no column of the nodes has two values that every edge joins.")
