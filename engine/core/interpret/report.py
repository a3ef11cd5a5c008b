"""The import report: what was read, and what was dropped or merged, by reason."""

from collections.abc import Iterable
from typing import Any

import pandas as pd
import polars as pl

from engine.core.interpret.question import quoted

EXAMPLES = 3


class Report:
    def __init__(self) -> None:
        self._lines: dict[str, tuple[int, list[str]]] = {}
        self._notes: dict[str, None] = {}

    def add(self, what: str, count: Any, examples: Iterable[str] = ()) -> None:
        if count:
            before, shown = self._lines.get(what, (0, []))
            self._lines[what] = before + int(count), [*shown, *examples][:EXAMPLES]

    def add_rows(self, what: str, rows: pl.DataFrame, marked: Any) -> None:
        """Count the rows that a boolean array marks."""
        marked = pl.Series(marked)
        if count := marked.sum():
            self.add(what, count, map(describe, rows[marked.arg_true().head(EXAMPLES)].iter_rows(named=True)))

    def count(self, what: str) -> int:
        return self._lines.get(what, (0,))[0]

    def examples(self, what: str) -> str:
        return "; ".join(self._lines[what][1])

    def note(self, text: str) -> None:
        self._notes[text] = None

    def parts(self) -> dict[str, Any]:
        """The fields of a Graph that tell how it was made."""
        lines = [(what, self.count(what), self.examples(what)) for what in self._lines]
        return {"report": pd.DataFrame(lines, columns=["what", "count", "examples"]), "notes": tuple(self._notes)}


def describe(row: dict[str, Any]) -> str:
    return f"row {row.pop('row'):,}: " + ", ".join(map(quoted, row.values()))
