"""Which columns of a table of position reports hold what."""

import polars as pl

from engine.core.interpret import names, values
from engine.core.interpret.question import ask
from engine.sources.settings import VesselSettings
from engine.sources.tables.table import Table, chosen

NEEDED = {"vessel": "the vessel's id", "time": "the time", "lat": "the latitude", "lon": "the longitude"}


def guess_columns(table: Table, settings: VesselSettings) -> dict[str, str]:
    """Those that the user named, and those whose names are known."""
    columns, found = table.columns, {}
    for role in (*NEEDED, "speed", "name", "station"):
        given = getattr(settings, role, None)
        found[role] = chosen(columns, role, given) if given else names.first(columns, role)
    if not settings.vessel and names.key(found["vessel"] or "") == "id" and table.sample[found["vessel"]].is_unique:
        found["vessel"] = None  # it may number the rows
    if settings.label_column:
        found["label"] = chosen(columns, "label_column", settings.label_column)
    if found["time"] and table.sample[found["time"]].str.match(r"\d\d?:\d\d").any():
        found["date"] = names.first([column for column in columns if column != found["time"]], "date")
    return {role: column for role, column in found.items() if column}


def position_columns(table: Table, settings: VesselSettings) -> dict[str, str]:
    roles = guess_columns(table, settings)
    for role, what in NEEDED.items():
        taken = [roles[other] for other in NEEDED if other != role and other in roles]
        if roles.get(role) in (None, *taken):
            values.check_decoded(pl.Series(table.columns))
            free = [column for column in table.columns if column not in taken]
            raise ask(f"It is not clear which column of {table.name} holds {what}.", role, free)
    return roles
