"""Workbooks and Parquet files as CSV."""

import json
from collections.abc import Iterator
from typing import IO

import polars as pl

from engine.sources.files.file import as_csv

_WKB_POINT = b"\x01\x01\x00\x00\x00"  # little-endian, type 1; then x and y as doubles


def sheet_names(stream: IO[bytes]) -> list[str]:
    from openpyxl import load_workbook

    sheets = load_workbook(stream, read_only=True).worksheets
    return [sheet.title for sheet in sheets if sheet.sheet_state == "visible" and next(sheet.values, None) is not None]


def sheet(name: str, stream: IO[bytes]) -> Iterator[bytes]:
    from openpyxl import load_workbook

    cells = load_workbook(stream, read_only=True, data_only=True)[name]
    cells.reset_dimensions()  # some programs declare too few rows
    return as_csv(cells.values)


def parquet(stream: IO[bytes]) -> Iterator[bytes]:
    """GeoParquet's points become the columns longitude and latitude."""
    from pyarrow.parquet import ParquetFile

    file = ParquetFile(stream)
    schema = file.schema_arrow
    plain = [field.name for field in schema if not field.type.num_fields and "binary" not in str(field.type)]
    geometry = json.loads((schema.metadata or {}).get(b"geo", "{}")).get("primary_column", "geometry")
    has_points = geometry in schema.names and geometry not in plain
    for number, batch in enumerate(file.iter_batches(columns=[*plain, geometry] if has_points else plain)):
        rows = pl.DataFrame(batch.select(plain))
        if has_points:
            rows = rows.with_columns(**_coordinates(pl.Series(batch[geometry])))
        yield rows.write_csv(include_header=number == 0).encode()


def _coordinates(points: pl.Series) -> dict[str, pl.Series]:
    if points.dtype == pl.Struct:  # GeoArrow's encoding
        return {"longitude": points.struct.field("x"), "latitude": points.struct.field("y")}
    points = points.set(~points.bin.starts_with(_WKB_POINT).fill_null(False), None)
    starts = {"longitude": len(_WKB_POINT), "latitude": len(_WKB_POINT) + 8}
    return {name: points.bin.slice(start, 8).bin.reinterpret(dtype=pl.Float64) for name, start in starts.items()}
