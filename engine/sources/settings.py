"""How files are read. A setting left at None is worked out from the file, or asked for."""

from dataclasses import dataclass
from typing import Any

from engine.core.interpret.settings import DECIMALS, ENCODINGS
from engine.core.settings import Settings, setting

SEPARATORS = {"tab": "\t", "semicolon": ";", "comma": ",", "bar": "|", "spaces": " "}
DATE_ORDERS = {"day-first": "Day first: 31/01/2024", "month-first": "Month first: 01/31/2024"}
NO_COLUMN = "none"
KINDS = {"graph": "A graph", "vessels": "Vessel positions", "movielens": "MovieLens ratings"}
UNDER_WAY_KNOTS = 0.5


def _column(label: str, holds: str) -> Any:
    return setting(None, label, f"The column that holds {holds}.")


def _bound(label: str, help: str, high: float) -> Any:
    return setting(None, label, help, low=-high, high=high)


@dataclass(frozen=True)
class TableSettings(Settings, link="table"):
    separator: str | None = setting(
        None, "Separator", "What stands between columns.", choices={name: name.capitalize() for name in SEPARATORS}
    )
    header: bool | None = setting(None, "Header", "Whether the first row of the table names the columns.")
    decimal: str | None = setting(None, "Decimal mark", "What stands before a number's fraction.", choices=DECIMALS)
    encoding: str | None = setting(None, "Encoding", "For text that is not UTF-8 or UTF-16.", choices=ENCODINGS)


@dataclass(frozen=True)
class LabelledSettings(TableSettings, link="labelled"):
    label_column: str | None = _column("Label", f"true labels, which are for scoring only, or '{NO_COLUMN}'")


@dataclass(frozen=True)
class GraphSettings(LabelledSettings, link="graph"):
    part: str | None = setting(
        None, "File or sheet", "Which of an archive's files or a workbook's sheets has the edges."
    )
    source: str | None = _column("Source", "one end of each edge")
    target: str | None = _column("Target", "the other end of each edge")
    weight: str | None = _column("Weight", f"the weights, or '{NO_COLUMN}' to count each row as 1")
    distances: bool | None = setting(None, "Distances", "Whether larger values mean farther apart: weight = 1 / value.")
    bad_weights: str = setting(
        "refuse",
        "Bad weights",
        "What to do with a weight that is empty, negative or not a number.",
        choices={"refuse": "Refuse the file", "skip": "Leave those edges out", "one": "Count each as 1"},
    )
    numeric_ids: bool | None = setting(None, "Numeric ids", "Whether 7.0 and 7 are one node.")
    matrix: bool | None = setting(None, "Matrix", "Whether the table is an adjacency matrix, not an edge list.")


@dataclass(frozen=True)
class TimeSettings(TableSettings, link="time"):
    time_format: str | None = setting(
        None, "Time format", "A pattern such as %d/%m/%Y %H:%M, or seconds, milliseconds or spreadsheet-days."
    )
    date_order: str | None = setting(None, "Date order", "How to read 01/02/2024.", choices=DATE_ORDERS)


@dataclass(frozen=True)
class VesselSettings(TimeSettings, LabelledSettings, link="vessel"):
    vessel: str | None = _column("Vessel", "the vessel's id")
    time: str | None = _column("Time", "the time of the report")
    lat: str | None = _column("Latitude", "the latitude in degrees")
    lon: str | None = _column("Longitude", "the longitude in degrees")
    speed: str | None = _column("Speed", f"the speed in knots, or '{NO_COLUMN}' to work it out from the positions")
    radius_km: float = setting(1.11, "Radius (km)", "Two vessels this close have met.", low=0.001, high=1_000)
    window_minutes: float = setting(
        10, "Window (minutes)", "A pair can meet once in each window on the clock.", low=0.1, high=44_640
    )
    min_encounters: int = setting(1, "Least encounters", "Pairs that met less often get no edge.", low=1)
    min_knots: float | None = setting(
        None, "Lowest speed (kn)", f"Slower reports are left out; {UNDER_WAY_KNOTS} keeps vessels under way.", low=0
    )
    max_knots: float | None = setting(None, "Highest speed (kn)", "Faster reports are left out.", low=0)
    start: str | None = setting(None, "From", "Earlier reports are left out. As 2024-01-31 18:00, in UTC.")
    end: str | None = setting(None, "Until", "Reports from this time on are left out. As 2024-02-01, in UTC.")
    south: float | None = _bound("South edge", "The lowest latitude kept.", 90)
    north: float | None = _bound("North edge", "The highest latitude kept.", 90)
    west: float | None = _bound("West edge", "The area runs east from this longitude, over the date line too.", 180)
    east: float | None = _bound("East edge", "The longitude at which the area ends.", 180)
    home_areas: bool = setting(False, "Derive home areas", "Label each vessel by where it most often lies still.")
    home_km: float = setting(10, "Home area radius (km)", "Berths this near a busier one join its area.", low=0.1)


@dataclass(frozen=True)
class MovieLensSettings(TimeSettings, link="movielens"):
    genres: int = setting(9, "Genres kept", "Keep the movies of this many of the largest genre labels.", low=1, high=99)


SETTINGS: dict[str, type[Settings]] = {
    "graph": GraphSettings,
    "vessels": VesselSettings,
    "movielens": MovieLensSettings,
}
