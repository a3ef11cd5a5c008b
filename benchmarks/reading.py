"""Reading speed against peers, on simulated files: python -m benchmarks.reading [vessels edges ratings large]"""

import argparse
import contextlib
import io
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

import igraph
import numpy as np
import pandas as pd
import polars as pl
from scipy import sparse
from scipy.spatial import KDTree

import engine
from benchmarks import harness
from engine import cli
from engine.sources.vessels.encounters import chord, on_sphere

VESSELS = 16_000


def write_traffic(path: Path, rows: int) -> None:
    """NOAA's 17 columns, 10 million rows a day, in no order within a day. Most vessels lie in one of 400 harbours."""
    random = np.random.default_rng(0)
    harbours = random.uniform((25, -125), (49, -67), (400, 2))
    berth = harbours[(400 * random.random(VESSELS) ** 2).astype(int)] + random.normal(0, 0.03, (VESSELS, 2))
    course = random.normal(0, 1.5e-5, (VESSELS, 2)) * (random.random((VESSELS, 1)) < 0.3)
    with path.open("wb") as file:
        for start in range(0, rows, 1_000_000):
            count = min(rows, 1_000_000)
            vessel, second = (
                random.integers(VESSELS, size=count),
                random.integers(86_400 * min(rows, 10**7) // 10**7, size=count),
            )
            place = (berth[vessel] + course[vessel] * second[:, None] + random.normal(0, 1e-4, (count, 2))).round(5)
            table = pl.DataFrame(
                {
                    "MMSI": 367_000_000 + vessel,
                    "BaseDateTime": ((1_704_067_200 + start // 10**7 * 86_400 + second) * 1000).astype("M8[ms]"),
                    "LAT": place[:, 0],
                    "LON": place[:, 1],
                    "SOG": (np.hypot(*course[vessel].T) * 216_000).round(1),
                }
            ).with_columns(COG=246.1, Heading=511.0, VesselName=pl.format("VESSEL {}", pl.col("MMSI") % VESSELS))
            rest = {
                "IMO": "IMO7702774",
                "CallSign": "WYR3371",
                "VesselType": 60,
                "Status": 0,
                "Length": 94,
                "Width": 21,
            }
            rest |= {"Draft": 3.1, "Cargo": 69, "TransceiverClass": "A"}
            table = table.with_columns(**{name: pl.lit(value) for name, value in rest.items()})
            table.write_csv(file, include_header=start == 0, datetime_format="%Y-%m-%dT%H:%M:%S")


def write_edges(path: Path, rows: int) -> None:
    random = np.random.default_rng(0)
    source, target = random.integers(rows // 10, size=(2, rows))
    table = pl.DataFrame({"source": source, "target": target, "weight": random.uniform(0.1, 9, rows).round(2)})
    table.with_columns(pl.format("n{}", end).alias(end) for end in ("source", "target")).write_csv(
        path, separator=" ", include_header=False
    )


def write_ratings(folder: Path, rows: int) -> None:
    """The layout of 25M: by user and then movie, with a few movies far more popular than the rest."""
    random, movies = np.random.default_rng(0), max(rows // 400, 1_000)
    folder.mkdir()
    ratings = {
        "userId": random.integers(rows // 150, size=rows),
        "movieId": (movies ** random.random(rows)).astype(int),
    }
    table = pl.DataFrame(ratings).with_columns(rating=3.5, timestamp=random.integers(8 * 10**8, 16 * 10**8, size=rows))
    table.sort("userId", "movieId").write_csv(folder / "ratings.csv")
    catalogue = pl.DataFrame({"movieId": range(movies)})
    catalogue.with_columns(
        title=pl.format("Movie {}", "movieId"), genres=pl.format("G{}", pl.col("movieId") % 9)
    ).write_csv(folder / "movies.csv")


def pandas_vessels(path: Path) -> int:
    rows = pd.read_csv(path, usecols=["MMSI", "BaseDateTime", "LAT", "LON"]).rename(columns=str.lower)
    rows["time"] = pd.to_datetime(rows.pop("basedatetime"), format="ISO8601")
    rows["window"] = rows["time"].dt.floor("10min")
    rows = rows.sort_values(["time", "lat", "lon"]).drop_duplicates(["window", "mmsi"])
    pairs = []
    for _, fixes in rows.groupby("window"):
        near = KDTree(on_sphere(fixes)).query_pairs(chord(1.11), output_type="ndarray")
        pairs.append(np.sort(fixes["mmsi"].to_numpy()[near], axis=1))
    return len(pd.DataFrame(np.concatenate(pairs)).value_counts())


def pandas_edges(path: Path) -> int:
    rows = pd.read_csv(path, sep=" ", names=["source", "target", "weight"], keep_default_na=False)
    codes, ids = pd.factorize(pd.concat([rows["source"], rows["target"]]))
    directed = sparse.csr_array((rows["weight"], codes.reshape(2, -1)), shape=(len(ids),) * 2)
    return sparse.triu(directed + directed.T, 1).nnz


def igraph_edges(path: Path) -> int:
    return igraph.Graph.Read_Ncol(str(path), directed=False).simplify(combine_edges="sum").ecount()


def pandas_ratings(folder: Path) -> int:
    rows = pd.read_csv(folder / "ratings.csv").sort_values(["userId", "timestamp"], kind="stable")
    user, movie = rows["userId"].to_numpy(), rows["movieId"].to_numpy()
    pairs = np.sort(
        np.column_stack([movie[:-1], movie[1:]])[(user[1:] == user[:-1]) & (movie[1:] != movie[:-1])], axis=1
    )
    return len(pd.DataFrame(pairs).value_counts())


def shoal(builder: str, path: Path) -> int:
    return getattr(engine, builder)(path).n_edges


def command(path: Path) -> int:
    with contextlib.redirect_stdout(io.StringIO()):
        assert cli.main(["build", str(path), "--out", str(path.with_name("out")), "--force"]) == 0
    return pl.scan_csv(path.with_name("out") / "edges.csv").select(pl.len()).collect().item()


def measured(repeats: int, function: Callable[..., int], *args: Any) -> tuple[float, float, int]:
    """Seconds, gigabytes and edges."""
    edges = []
    seconds = harness.best_seconds(lambda: edges.append(function(*args)), repeats)
    return seconds, harness.peak_bytes() / 1e9, edges[0]


JOBS: dict[str, tuple[Any, str, tuple[int, ...], tuple[Any, ...]]] = {
    "vessels": (write_traffic, "build_vessel_graph", (100_000, 10_000_000), (pandas_vessels,)),
    "edges": (write_edges, "read_graph", (100_000, 5_000_000), (pandas_edges, igraph_edges)),
    "ratings": (write_ratings, "build_movielens_graph", (100_000, 25_000_000), (pandas_ratings,)),
}


def compare(job: str, folder: Path) -> None:
    write, builder, sizes, peers = JOBS[job]
    for rows in sizes:
        path, repeats = folder / f"{job}{rows}", 3 if rows < 10**6 else 1
        harness.in_fresh_process(write, path, rows)
        seconds, memory, edges = harness.in_fresh_process(measured, repeats, shoal, builder, path)
        for peer in peers:
            theirs, their_memory, their_edges = harness.in_fresh_process(measured, repeats, peer, path)
            assert edges == their_edges, (edges, their_edges)
            cells = (
                f"{seconds:.2f} s, {memory:.1f} GB",
                peer.__name__.partition("_")[0],
                f"{theirs:.2f} s, {their_memory:.1f} GB",
            )
            harness.print_row([job, f"{rows:,}", f"{edges:,}", *cells, f"{theirs / seconds:.1f}×"])


def large(folder: Path) -> None:
    harness.in_fresh_process(write_traffic, folder / "traffic.csv", 10**8)
    seconds, memory, edges = harness.in_fresh_process(measured, 1, command, folder / "traffic.csv")
    harness.print_row(["shoal build", f"{10**8:,}", f"{edges:,}", f"{seconds:.0f} s, {memory:.1f} GB", "", "", ""])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("jobs", nargs="*", default=list(JOBS), help="'large' writes an 11 GB file.")
    harness.print_header("Input", "Rows", "Edges", "Shoal", "Peer", "Peer's figures", "Ratio")
    for job in parser.parse_args().jobs:
        with tempfile.TemporaryDirectory() as folder:
            large(Path(folder)) if job == "large" else compare(job, Path(folder))


if __name__ == "__main__":
    main()
