"""Which two columns of an edge table hold the ends of the edges."""

import itertools
from collections.abc import Callable

import pandas as pd

from engine.core.interpret import names, values
from engine.core.interpret.question import ask
from engine.core.interpret.settings import EdgeSettings

MIN_OVERLAP = 0.15  # two columns that share less of their values may do so by chance
MAX_COMPARED = 8  # columns


def named_ends(sample: pd.DataFrame) -> tuple[str, str] | None:
    """The columns whose names, borne out by their cells, say that they are the ends."""
    for pair in names.end_pairs(sample):
        surely_ends = names.first(pair, "source") and names.first(pair, "target")
        if surely_ends or all(values.could_be_ids(sample[column]) for column in pair):
            return pair
    agents, items = (
        [column for column in sample if names.thing(column) in names.USUAL[role]] for role in ("agent", "item")
    )
    if agents and items and {agents[0], items[0]} <= set(sample.columns[:3]):
        return agents[0], items[0]
    return None


def choose_ends(
    sample: pd.DataFrame, settings: EdgeSettings, longer: Callable[[], pd.DataFrame] | None = None
) -> tuple[str, str]:
    """The user's choice; else the columns so named; else the first two that could be, unless the cells disagree.

    `sample` holds the first rows as text, and `longer` gives more of them where the cells must decide.
    """
    source = names.chosen(sample, "source", settings.source) if settings.source else None
    target = names.chosen(sample, "target", settings.target) if settings.target else None
    if source and target:
        if source == target:
            raise ask("The source and the target are the same column.", "target", list(sample))
        return source, target
    given, named = source or target, named_ends(sample)
    if named and not given:
        return named
    free = [column for column in id_columns(sample) if column != given]
    if len(free) > 2 - bool(given) and longer:
        sample = longer()
    if given and free:
        other = _partner(given, free, sample)
        return (source, other) if source else (other, given)
    if len(free) >= 3 and _relation_between(sample[free[:3]]):
        return free[0], free[2]
    if len(free) < 2 or _first_two_in_doubt(sample[free[:MAX_COMPARED]]):
        unknown = "target" if source else "source"
        raise ask("It is not clear which columns hold the ends of the edges.", unknown, list(sample))
    return free[0], free[1]


def id_columns(sample: pd.DataFrame) -> list[str]:
    """The columns that neither their name nor their cells rule out as ends."""
    if len(sample.columns) == 2:
        return [column for column in sample if not values.are_times(sample[column])]
    ruled_out = names.matching(sample, "weight", "correlation", "strength", "distance", "bookkeeping")
    ruled_out = [column for column in ruled_out if names.key(column) not in ("x", "y")]  # as likely the ends
    return [column for column in sample if column not in ruled_out and values.could_be_ids(sample[column])]


def overlap(first: pd.Series, second: pd.Series) -> float:
    """The share of two columns' values that stand in both. A graph's ends share many, as nodes are at either end."""
    left, right = set(first) - {""}, set(second) - {""}
    return len(left & right) / max(len(left | right), 1)


def _partner(end: str, free: list[str], sample: pd.DataFrame) -> str:
    """The other end: the column that is named to match, else one that plainly shares values, else the next."""
    for pair in names.end_pairs(sample):
        if end in pair:
            return pair[1] if end == pair[0] else pair[0]
    place = list(sample).index
    following = min(free, key=lambda column: (place(column) < place(end), place(column)))
    shares = {column: overlap(sample[end], sample[column]) for column in [*free[:MAX_COMPARED], following]}
    best = max(shares, key=shares.__getitem__)
    return best if shares[best] > max(MIN_OVERLAP, 2 * shares[following]) else following


def _relation_between(sample: pd.DataFrame) -> bool:
    """Rows such as "a likes b" or "a -> b": the outer columns share nodes, and the middle has a few other words."""
    first, middle, last = (cells for _, cells in sample.items())
    apart = overlap(first, middle) == overlap(middle, last) == 0 and not values.mostly_numbers(middle.head(100))
    return apart and overlap(first, last) > MIN_OVERLAP and middle.nunique() < min(first.nunique(), last.nunique())


def _first_two_in_doubt(sample: pd.DataFrame) -> bool:
    """Whether two other columns look more like the ends, as they do after a time or a row number."""
    if len(sample.columns) == 2:
        return False
    first_two, *others = (overlap(sample[a], sample[b]) for a, b in itertools.combinations(sample, 2))
    next_two = overlap(sample.iloc[:, 1], sample.iloc[:, 2])
    words = [not values.mostly_numbers(sample[column].head(100)) for column in sample]
    words_elsewhere = sum(words) == 2 and not all(words[:2])
    if first_two == 0 and (words_elsewhere or (all(words) and max(others) > MIN_OVERLAP)):
        return True
    if len(sample) < 5:  # too few rows to tell anything from
        return False
    if {*sample.iloc[:, 0], *sample.iloc[:, 1]} <= {"0", "1", ""}:  # marks, as in an incidence matrix
        return True
    if _counts_rows(sample.iloc[:, 0]) and next_two > max(MIN_OVERLAP, first_two):
        return True
    rival = max(others) if first_two == 0 else next_two
    return rival > max(MIN_OVERLAP, 2 * first_two)


def _counts_rows(column: pd.Series) -> bool:
    return bool((pd.to_numeric(column, errors="coerce").diff()[1:] == 1).all())
