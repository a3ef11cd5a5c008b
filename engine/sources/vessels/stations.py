"""What sends AIS positions and is no vessel. The classes of MMSI are those of ITU-R M.585."""

from dataclasses import dataclass

import polars as pl


@dataclass(frozen=True)
class Station:
    name: str
    words: str  # a pattern for it in a column of types
    messages: tuple[int, ...]  # the AIS messages that only it sends
    mmsi: str  # a pattern for its numbers
    ships_misuse_mmsi: bool = False  # so that its numbers count only where the file does not say what each sender is

    def reports(self, rows: pl.DataFrame, ids: pl.Series, states_class: bool) -> pl.Expr:
        """True for its rows. `ids` are the MMSIs, in the order of the numbers in the column "vessel"."""
        marks = [pl.lit(False)]
        if "station" in rows.columns:
            types = rows["station"].unique()
            marks.append(pl.lit(rows["station"].is_in(types.filter(types.str.contains(self.words)).implode())))
        if "message" in rows.columns and self.messages:
            marks.append(pl.lit(rows["message"].cast(pl.Float32, strict=False).is_in(list(map(float, self.messages)))))
        numbers = ids.str.contains(self.mmsi).arg_true().to_list()
        if numbers and not (self.ships_misuse_mmsi and states_class):
            marks.append(pl.col("vessel").is_in(numbers))
        return pl.any_horizontal(marks).fill_null(False)


NOT_VESSELS = (
    Station("base station", r"(?i)base.?station|coast.?station", (4, 17), r"^(00)?[2-7]\d{6}$", ships_misuse_mmsi=True),
    Station("navigation aid", r"(?i)\baton\b|aids?.to.nav|buoy", (21,), r"^99[2-7]\d{6}$"),
    Station("aircraft", r"(?i)airborne|aircraft|helicopter", (9,), r"^111[2-7]\d{5}$"),
    Station("distress beacon", r"(?i)rescue transponder|sart\b|overboard|\bmob\b|pirb|beacon", (), r"^97[024]\d{6}$"),
)
