"""The import report: what was read, and what was dropped or merged, by reason."""

from collections.abc import Iterable
from typing import Any

import pandas as pd
import polars as pl

from engine.core.interpret.question import quoted

MAX_EXAMPLES = 3
ROWS_READ = "Rows read"


class Report:
    def __init__(self) -> None:
        self._lines: dict[str, tuple[int, list[str]]] = {}
        self._notes: dict[str, None] = {}

    @classmethod
    def of(cls, table: pd.DataFrame | None, notes: Iterable[str]) -> "Report":
        """To carry on from a graph's `report` and `notes`."""
        report = cls()
        for what, count, examples in () if table is None else table.itertuples(index=False):
            report.add(what, count, [examples] if examples else [])
        report._notes = dict.fromkeys(notes)
        return report

    def add(self, what: str, count: Any, examples: Iterable[str] = ()) -> None:
        if count:
            before, shown = self._lines.get(what, (0, []))
            self._lines[what] = before + int(count), [*shown, *examples][:MAX_EXAMPLES]

    def add_rows(self, what: str, rows: pl.DataFrame, marked: Any) -> None:
        """Count the rows that a boolean array marks."""
        marked = pl.Series(marked)
        if count := marked.sum():
            self.add(what, count, map(describe, rows[marked.arg_true().head(MAX_EXAMPLES)].iter_rows(named=True)))

    def add_names(self, what: str, names: Any) -> None:
        """Count these ids or columns, and show the first."""
        self.add(what, len(names), map(quoted, names[:MAX_EXAMPLES]))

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
