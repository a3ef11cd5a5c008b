"""How cells and columns are understood. A setting left at None is worked out from the data, or asked for."""

from dataclasses import dataclass
from typing import Any

from engine.core.settings import Settings, setting

ENCODINGS = {
    "cp1252": "Western (Windows, Latin-1)",
    "mac_roman": "Western (Mac)",
    "cp1250": "Central European",
    "cp1251": "Cyrillic",
    "cp1253": "Greek",
    "cp1254": "Turkish",
    "gb18030": "Simplified Chinese",
    "big5": "Traditional Chinese",
    "cp932": "Japanese",
    "cp949": "Korean",
    "utf-8": "UTF-8",
}
DECIMALS = {"point": "Point: 1,234.5", "comma": "Comma: 1.234,5"}
DATE_ORDERS = {"day-first": "Day first: 31/01/2024", "month-first": "Month first: 01/31/2024"}
NO_COLUMN = "none"
TWO_MODES = {
    "no": "One kind of node",
    "both": "Keep both kinds",
    "source": "Link the sources (rows)",
    "target": "Link the targets (columns)",
}
NEGATIVE_RULES = {"drop": "Leave them out", "absolute": "Use their absolute value"}
BAD_WEIGHT_RULES = {"skip": "Leave those edges out", "one": "Count each as 1"}


def column_setting(label: str, holds: str) -> Any:
    return setting(None, label, f"The column that holds {holds}.")


@dataclass(frozen=True)
class NumberSettings(Settings, link="table"):
    decimal: str | None = setting(None, "Decimal mark", "What stands before a number's fraction.", choices=DECIMALS)


@dataclass(frozen=True)
class DateSettings(Settings, link="time"):
    time_format: str | None = setting(
        None, "Time format", "A pattern such as %d/%m/%Y %H:%M, or seconds, milliseconds or spreadsheet-days."
    )
    date_order: str | None = setting(None, "Date order", "How to read 01/02/2024.", choices=DATE_ORDERS)


@dataclass(frozen=True)
class NodeSettings(Settings, link="labelled"):
    id_column: str | None = column_setting("Node id", "the nodes' ids, in the node table")
    name_column: str | None = column_setting("Name", f"what to show in place of the ids, or '{NO_COLUMN}'")
    label_column: str | None = column_setting("Label", f"true labels, which are for scoring only, or '{NO_COLUMN}'")


@dataclass(frozen=True)
class EdgeSettings(DateSettings, NodeSettings, NumberSettings, link="graph"):
    source: str | None = column_setting("Source", "one end of each edge")
    target: str | None = column_setting("Target", "the other end of each edge")
    weight: str | None = column_setting("Weight", f"the weights, or '{NO_COLUMN}' to count each row as 1")
    time: str | None = column_setting("Time", f"each edge's time, for a timeline, or '{NO_COLUMN}'")
    distances: bool | None = setting(None, "Distances", "Whether larger values mean farther apart: weight = 1 / value.")
    bad_weights: str = setting(
        "refuse",
        "Bad weights",
        "What to do with a weight that is empty, negative or not a number.",
        choices={"refuse": "Refuse the file", **BAD_WEIGHT_RULES},
    )
    negative_weights: str | None = setting(
        None, "Negative weights", "What to do with negative values, as correlations have.", choices=NEGATIVE_RULES
    )
    min_weight: float | None = setting(None, "Least weight", "Edges that weigh less than this are left out.", low=0)
    numeric_ids: bool | None = setting(None, "Numeric ids", "Whether 7.0 and 7 are one node.")
    two_mode: str | None = setting(
        None,
        "Two kinds of node",
        "Where each edge joins two kinds, as users and items: keep both, or link one kind by what they share.",
        choices=TWO_MODES,
    )
