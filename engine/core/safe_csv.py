"""Tables written for people: CSV that a spreadsheet will not run as formulas."""

import io

import pandas as pd

# An apostrophe is a spreadsheet's own mark for text. Text that already starts with marks gets one more, so that
# reading strips exactly one and gives back the original.
_FORMULA = r"'*[=+\-@\t\r]"


def to_csv(table: pd.DataFrame) -> bytes:
    import polars as pl  # which writes numbers many times as quickly as pandas

    header = pd.DataFrame(columns=_guarded(table.columns.to_series())).to_csv(index=False, lineterminator="\n")
    # The columns go by place, since polars refuses equal names.
    columns = [pl.from_pandas(_guarded(column).rename(str(place))) for place, (_, column) in enumerate(table.items())]
    (file := io.BytesIO()).write(header.encode())
    pl.DataFrame(columns).write_csv(file, include_header=False)
    return file.getvalue()


def unguarded(text: pd.Series) -> pd.Series:
    """A column of text as it was before `to_csv`."""
    return text.str.replace(f"^'({_FORMULA})", r"\1", regex=True)


def _guarded(column: pd.Series) -> pd.Series:
    """Numbers, or else text in which nothing is empty: polars would write that as a pair of quotes."""
    if column.dtype.kind in "iuf":
        return column
    text = column.astype("string").str.replace(f"^({_FORMULA})", r"'\1", regex=True)
    return text.mask(text == "")
