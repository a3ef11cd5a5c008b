"""Tables written for people: CSV that a spreadsheet will not run as formulas."""

import pandas as pd

# An apostrophe is a spreadsheet's own mark for text. Text that already starts with marks gets one more, so that
# reading strips exactly one and gives back the original.
_FORMULA = r"'*[=+\-@\t\r]"


def to_csv(table: pd.DataFrame) -> bytes:
    guarded = table.apply(_guarded).set_axis(_guarded(table.columns.to_series()), axis="columns")
    return guarded.to_csv(index=False, lineterminator="\n").encode()


def unguarded(text: pd.Series) -> pd.Series:
    """A column of text as it was before `to_csv`."""
    return text.str.replace(f"^'({_FORMULA})", r"\1", regex=True)


def _guarded(column: pd.Series) -> pd.Series:
    if pd.api.types.is_numeric_dtype(column):
        return column
    return column.astype("string").str.replace(f"^({_FORMULA})", r"'\1", regex=True)
