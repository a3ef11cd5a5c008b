"""Each vessel's first fix in each window, found without sorting the reports."""

import numpy as np
import polars as pl


def first_fixes(chunks: list[pl.DataFrame], vessels: int) -> pl.DataFrame:
    """Sorted by window. Among fixes with one time, the lowest latitude and then longitude. It empties `chunks`."""
    windows = pl.concat(chunk["window"] for chunk in chunks)
    if windows.is_empty():
        return pl.concat(chunks)
    first, last = windows.to_frame().select(first=pl.min("window"), last=pl.max("window")).row(0)
    slots, roomy = (last - first + 1) * vessels, 2 * len(windows)
    del windows

    def slot_of(fixes: pl.DataFrame) -> np.ndarray:
        return (fixes["window"].to_numpy() - first) * vessels + fixes["vessel"].to_numpy()

    if slots <= roomy:  # drop most rows chunk by chunk, which needs no copy of them all
        earliest = np.full(slots, np.iinfo(np.int64).max)
        for chunk in chunks:
            np.minimum.at(earliest, slot_of(chunk), chunk["time"].to_numpy())
        for place, chunk in enumerate(chunks):
            chunks[place] = chunk.filter(chunk["time"].to_numpy() == earliest[slot_of(chunk)])
        del earliest
    fixes = pl.concat(chunks, rechunk=True)
    chunks.clear()
    slot = slot_of(fixes)
    return fixes[_lowest(fixes, slot if slots <= roomy else np.unique(slot, return_inverse=True)[1])]


def _lowest(fixes: pl.DataFrame, slot: np.ndarray) -> np.ndarray:
    """For each slot that has rows, in order, the row that sorts first."""
    sizes = np.bincount(slot)
    chosen = np.full(len(sizes), -1)
    chosen[slot] = np.arange(len(slot))
    rows = np.flatnonzero(sizes[slot] > 1)
    for column in ("time", "lat", "lon", "speed") if len(rows) else ():
        cells = fixes[column].gather(rows).fill_null(0).to_numpy()
        least = np.full(len(sizes), cells.max())
        np.minimum.at(least, slot[rows], cells)
        rows = rows[cells == least[slot[rows]]]
    chosen[slot[rows]] = rows
    return chosen[chosen >= 0]
