"""Which column of an edge table is the weight, and what its cells come to."""

import re

import numpy as np
import pandas as pd

from engine.core.interpret import names, values
from engine.core.interpret.question import ask, quoted
from engine.core.interpret.raw import RawGraph
from engine.core.interpret.report import Report, describe
from engine.core.interpret.settings import BAD_WEIGHT_RULES, NEGATIVE_RULES, NO_COLUMN, EdgeSettings

# A year, a date as 20240131, or seconds or milliseconds since 1970.
_TIME = re.compile(r"((1[89]|20)\d\d|(19|20)\d\d[01]\d[0-3]\d|(1\d|9)\d{8}(\d{3})?)(\.0+)?")
_DISTANCE_ANSWERS = {True: "Distances: larger is farther", False: "Strengths: larger is closer"}


def choose_weight(others: pd.DataFrame, settings: EdgeSettings, by_name_only: bool = False) -> str | None:
    """Among the columns that are not the ends: the one with the surest name, else the only one of numbers.

    An edge list's one column of numbers is its weight by custom. Graph formats have a name for theirs, so there any
    other is asked about (`by_name_only`).
    """
    weight = names.chosen(others, "weight", settings.weight) if settings.weight else _guess(others, by_name_only)
    if weight and settings.distances is None and names.first([weight], "distance"):
        raise ask(f"The column {quoted(weight)} may hold distances, not strengths.", "distances", _DISTANCE_ANSWERS)
    return weight


def report_columns(roles: dict[str, str], columns: list[str], report: Report) -> None:
    weight = roles.get("weight")
    report.note(f"Weights are from {quoted(weight)}." if weight else "No weights were found: each row counts 1.")
    if "time" in roles:
        report.note(f"Times are from {quoted(roles['time'])}.")
    report.add_names("Columns not used", [column for column in columns if column not in roles.values()])


def weights_of(raw: RawGraph, loop: np.ndarray, settings: EdgeSettings, report: Report) -> np.ndarray:
    """One for each row; 0 where the row makes no edge. Rows that are a `loop` are dropped anyway, and never refused."""
    rows = raw.rows
    if "weight" not in rows.columns:
        return np.ones(rows.height)
    weight = values.numbers(rows["weight"], settings.decimal, raw.european).to_numpy(writable=True)
    report.add_rows("Dropped: weight 0", rows, (weight == 0) & ~loop & (not settings.distances))
    faults = {"empty or not a number": np.isnan(weight)}
    if settings.distances:
        faults["a distance of 0"] = weight == 0
    if (negative := (weight < 0) & ~loop).any():
        rule = _negative_rule(raw, weight, negative, settings)
        if rule == "absolute":
            report.add_rows("Negative weights taken as their absolute value", rows, negative)
            weight = np.abs(weight)
        elif rule == "drop":
            report.add_rows("Dropped: negative", rows, negative)
            weight[negative] = np.inf if settings.distances else 0
        else:
            faults["negative"] = negative
    if settings.distances:
        with np.errstate(divide="ignore", over="ignore"):
            weight = np.minimum(1 / weight, np.finfo(float).max)
        report.note("The values are distances: each weight is 1 / distance.")
    for fault, marked in faults.items():
        marked &= ~loop
        if marked.any() and settings.bad_weights == "refuse":
            raise ask(_fault_found(raw, marked, fault), "bad_weights", BAD_WEIGHT_RULES)
        counted = settings.bad_weights == "one"
        weight[marked] = 1 if counted else 0
        report.add_rows(f"Counted as 1: {fault}" if counted else f"Dropped: {fault}", rows, marked)
    weight[loop] = 0
    return weight


def _guess(others: pd.DataFrame, by_name_only: bool) -> str | None:
    filled = [column for column in others if (others[column] != "").any()]
    if {"r", "g", "b"} <= set(filled):  # a colour, not a correlation
        filled = [column for column in filled if column not in ("r", "g", "b")]
    weights = names.matching(filled, "weight")
    numeric = [column for column in filled if values.mostly_numbers(others[column])]
    correlations, strengths = names.matching(numeric, "correlation"), names.matching(filled, "strength")
    if weights and set(others[weights[0]]) <= {"1", "1.0", ""}:  # Gephi's default, which may hide the real ones
        weights += correlations + strengths
    unnamed = [column for column in numeric if not names.first([column], "bookkeeping") and not names.is_id(column)]
    candidates = weights or correlations or strengths or unnamed or names.matching(others, "weight")
    if len(candidates) > 1:
        raise ask(f"{len(candidates)} columns could be the weight.", "weight", [*candidates, NO_COLUMN])
    if not candidates:
        return None
    weight = candidates[0]
    if not names.first([weight], "weight") and (doubt := _doubt(others[weight], by_name_only)):
        raise ask(f"The column {quoted(weight)} {doubt}.", "weight", [weight, NO_COLUMN])
    return weight


def _doubt(column: pd.Series, by_name_only: bool) -> str | None:
    """Why the only candidate may not be a weight."""
    name, cells = str(column.name), [cell for cell in column if cell.lower() not in values.BLANKS]
    if 2 * len(cells) < len(column):
        return "is empty in most rows"
    if names.matching([name], "correlation", "strength", "distance"):
        return None
    if all(map(_TIME.fullmatch, cells)):
        return "may hold years or times, not weights"
    numbers = pd.to_numeric(column, errors="coerce")
    if numbers.nunique() >= 5 and numbers.is_monotonic_increasing and not values.has_fractions(cells):
        return "only ever rises, so it may hold times or row numbers, not weights"
    if by_name_only or names.first([name], "not_strength"):
        return "holds numbers, but they may not be weights"
    return None


def _negative_rule(raw: RawGraph, weight: np.ndarray, negative: np.ndarray, settings: EdgeSettings) -> str | None:
    """None leaves them to `bad_weights`. Among correlations they are no fault, so those are asked about as such."""
    if settings.negative_weights or settings.bad_weights != "refuse":
        return settings.negative_weights
    if np.nanmax(np.abs(weight)) <= 1 + 1e-6:
        why = _fault_found(raw, negative, "negative") + " They may be correlations or signs."
        raise ask(why, "negative_weights", NEGATIVE_RULES)
    return None


def _fault_found(raw: RawGraph, marked: np.ndarray, fault: str) -> str:
    where = describe(raw.rows.row(int(marked.argmax()), named=True))
    return f"In {raw.name}, {marked.sum():,} of {raw.rows.height:,} weights are {fault}; the first is in {where}."
