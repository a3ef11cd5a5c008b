import functools
import gzip
import itertools
import json
import math
import operator
import struct
from collections import Counter
from datetime import UTC, datetime, timedelta, timezone

import numpy as np
import pandas as pd
import pyais
import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine import InputError, build_graph, build_vessel_graph
from engine.core.interpret.question import Question
from engine.sources.files import file
from engine.sources.tables import table
from engine.sources.vessels import encounters, fixes

START = datetime(2024, 1, 31, 13, 0, tzinfo=UTC)
# Vessel, minutes, latitude, longitude, knots. 1 and 2 lie side by side; 3 passes them, and 4 is far away.
REPORTS = [
    (1, 0, 50, 1, 0), (2, 9, 50.001, 1, 0), (4, 0, 60, 5, 0),
    (1, 10, 50, 1, 0), (2, 11, 50.001, 1, 0), (3, 12, 50.005, 1, 9), (3, 19, 51, 1, 9),
]  # fmt: skip
MET = {"1 2": 2, "1 3": 1, "2 3": 1}


def log(spell=datetime.isoformat, reports=REPORTS, start=START):
    rows = [(ship, spell(start + timedelta(minutes=minutes)), *rest) for ship, minutes, *rest in reports]
    return pd.DataFrame(rows, columns=["MMSI", "Timestamp", "LAT", "LON", "SOG"])


@pytest.fixture
def build(write):
    return lambda rows, **settings: build_vessel_graph(write(rows.to_csv(index=False)), **settings)


def haversine_km(first, second):
    (lat1, lon1), (lat2, lon2) = np.radians([first, second])
    half = math.sin((lat2 - lat1) / 2) ** 2 + math.cos(lat1) * math.cos(lat2) * math.sin((lon2 - lon1) / 2) ** 2
    return 2 * 6371.0088 * math.asin(math.sqrt(half))


@given(st.sampled_from([(50, 1), (-17, 180), (89.995, 0)]), st.integers(0, 999), st.sampled_from([40, 400_000]))
def test_edges_are_those_of_the_rule_applied_pair_by_pair(tmp_path_factory, weights, centre, seed, minutes):
    random = np.random.default_rng(seed)
    lat = np.minimum(centre[0] + random.integers(-3, 3, 80) * 0.004, 90)
    lon = (centre[1] + random.uniform(-0.01, 0.01, 80) / math.cos(math.radians(centre[0])) + 180) % 360 - 180
    when = random.integers(0, 30, 80) + random.choice([0, minutes], 80)
    reports = list(zip(random.integers(1, 9, 80).tolist(), when.tolist(), lat, lon, [0] * 80, strict=True))
    first = {(minute // 10, ship): place for ship, minute, *place, _ in sorted(reports, reverse=True)}
    expected = Counter(
        f"{a[1]} {b[1]}"
        for a, b in itertools.combinations(sorted(first), 2)
        if a[0] == b[0] and haversine_km(first[a], first[b]) <= 1.11
    )
    path = tmp_path_factory.getbasetemp() / "ais.csv"
    log(reports=reports).to_csv(path, index=False)
    with pytest.MonkeyPatch.context() as patch:  # in many small steps, as a large file is
        for module, name in [(file, "BLOCK_BYTES"), (table, "CHUNK_CELLS"), (fixes, "THIN_EVERY")]:
            patch.setattr(module, name, 2_000 if module is file else 20)
        patch.setattr(encounters, "BATCH_FIXES", 10)
        patch.setattr(encounters, "SUM_EVERY", 5)
        assert weights(build_vessel_graph(path)) == expected


TIMES = {
    "iso": lambda time: f"{time:%Y-%m-%dT%H:%M:%S}",
    "zulu": lambda time: f"{time:%Y-%m-%d %H:%M:%S.%f}Z",
    "zone": lambda time: time.astimezone(timezone(timedelta(hours=-3, minutes=-30))).isoformat(),
    "day first": lambda time: f"{time:%d/%m/%Y %H:%M}",
    "month first": lambda time: f"{time.month}/{time:%d/%y %I:%M:%S %p}",
    "month name": lambda time: f"{time:%d %b %Y %H:%M}",
    "compact": lambda time: f"{time:%Y%m%d%H%M%S}",
    "seconds": lambda time: int(time.timestamp()),
    "milliseconds": lambda time: int(time.timestamp()) * 1000,
    "spreadsheet": lambda time: round(time.timestamp() / 86400 + 25569, 6),
}


@pytest.mark.parametrize("spelling", TIMES)
def test_every_spelling_of_time_is_the_same_time(build, weights, spelling):
    graph = build(log(TIMES[spelling]))
    assert (weights(graph), graph.tracks["time"].min()) == (MET, START.replace(tzinfo=None))


def test_dates_and_times_may_have_a_column_each(build, weights):
    rows = log(lambda time: f"{time:%H:%M:%S}").rename(columns={"Timestamp": "Time"}).assign(Date="31.01.2024")
    assert weights(build(rows)) == MET


def test_date_order_is_settled_by_any_file_or_the_layout_or_else_asked(build, write):
    doubtful = log(TIMES["day first"], start=START + timedelta(days=1))
    with pytest.raises(Question, match="01/02/2024"):
        build(doubtful)
    both = [write(doubtful.to_csv(), "a.csv"), write(log(TIMES["day first"]).to_csv(), "b.csv")]
    danish = doubtful.assign(**{"Type of mobile": "Class A"})
    for graph in (build(doubtful, date_order="day-first"), build(danish), build_vessel_graph(both)):
        assert graph.tracks["time"].max().month == 2


def test_a_stray_date_among_iso_ones_is_not_guessed_nor_a_garbled_row_read(write, counts):
    text = log(reports=REPORTS * 40).to_csv(index=False) + "5,01/02/2024 10:00,50,1,0\n6,1706706000,50,1,0,7\n"
    graph = build_vessel_graph(write(text))
    assert graph.n_nodes == 4
    assert counts(graph)[fixes.NO_TIME] == counts(graph)["Dropped: more cells than columns"] == 1


def test_european_numbers_and_formatted_ids_change_nothing(write, weights):
    rows = log().assign(MMSI=["1", "2.0", "4", "1.0", " 2", "3", "3"])
    assert weights(build_vessel_graph(write(rows.to_csv(sep=";", decimal=",", index=False)))) == MET


def test_ids_that_a_spreadsheet_rounded_are_refused(build):
    with pytest.raises(InputError, match="rounded ids"):
        build(log().assign(MMSI="3.67E+08"))


def test_bad_reports_are_dropped_and_counted(build, weights, counts):
    bad = [(5, 0, 91, 181, 0), (6, 0, 0, 0, 0), (7, 0, None, 1, 0), (None, 0, 50, 1, 0), (8, 0, 50, 1, 0)]
    graph = build(log(reports=REPORTS + bad).assign(**{"Type of mobile": ["Class A"] * 11 + ["Base Station"]}))
    assert (weights(graph), graph.n_nodes) == (MET, 4)
    assert [count for what, count in counts(graph).items() if what.startswith(("Dropped", "Merged"))] == [1, 1, 2, 1, 1]
    assert "50% of the encounters" in graph.notes[0]


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ({"radius_km": 0.2}, {"1 2": 2}),
        ({"window_minutes": 60}, dict.fromkeys(MET, 1)),
        ({"min_encounters": 2}, {"1 2": 2}),
        ({"min_knots": 0.5}, {}),
        ({"max_knots": 5}, {"1 2": 2}),
        ({"start": "2024-01-31 13:10"}, dict.fromkeys(MET, 1)),
        ({"end": "2024-01-31T14:10+01:00"}, {"1 2": 1}),
        ({"north": 50.002}, {"1 2": 2}),
        ({"west": 170, "east": 2}, MET),
    ],
)
def test_settings(build, weights, settings, expected):
    assert weights(build(log(), **settings)) == expected


def test_speeds_are_worked_out_where_none_is_reported(build, weights):
    rows = log(reports=[*REPORTS[:-1], (3, 22, 50.055, 1, 0)]).drop(columns="SOG")
    assert list(build(rows, min_knots=0.5).tracks["speed"].round()) == [18, 18]


def test_labels_come_from_a_file_a_column_or_home_areas(build, write):
    labels = write("mmsi,port\n1.0,A\n4,B\n99,C\n", "ports.csv")
    assert list(build(log(), labels=labels).labels) == ["A", None, None, "B"]
    assert list(build_vessel_graph([labels, write(log().to_csv())]).labels) == ["A", None, None, "B"]
    assert list(build(log().assign(gear=list("xyzxy") + [None] * 2), label_column="gear").labels) == [
        "x",
        "y",
        None,
        "z",
    ]
    homes = ["50.00°N 1.00°E (derived)"] * 2 + [None, "60.00°N 5.00°E (derived)"]
    assert list(build(log(), home_areas=True).labels) == homes


def test_each_edge_has_as_many_meetings_as_its_weight(build):
    graph = build(log(reports=REPORTS[::-1]))
    assert [len(encounters.meetings(graph, a, b)) for a, b, _ in zip(*graph.edges, strict=True)] == [2, 1, 1]
    assert encounters.meetings(graph, 0, 1)["km_apart"].tolist() == pytest.approx([0.1112] * 2, abs=1e-4)


def test_tracks_have_one_order_whatever_the_order_of_the_reports(build):
    reports = [(ship, 10 * window, 50 + ship / 1000, 1, 0) for window in range(3) for ship in range(1, 41)]
    tracks = build(log(reports=reports[::-1])).tracks
    assert tracks["node"].tolist() == [*range(40)] * 3
    assert tracks["lat"].tolist() == pytest.approx([lat for _, _, lat, *_ in reports])
    pd.testing.assert_frame_equal(tracks, build(log(reports=reports)).tracks)


def tagged(time, sentence):
    tag = f"c:{int(time.timestamp())}"
    return f"\\{tag}*{functools.reduce(operator.xor, tag.encode()):02X}\\{sentence}"


@pytest.mark.parametrize(
    "line",
    [
        tagged,
        lambda time, sentence: f"$PGHP,1,{time:%Y,%m,%d,%H,%M,%S},0,219,219,2190047,1,00*00\n{sentence}",
        lambda time, sentence: f"{time:%Y-%m-%d %H:%M:%S} {sentence}",
        lambda time, sentence: f"{sentence},station7,{int(time.timestamp())}",
    ],
)
def test_nmea_logs_with_receive_times(write, weights, counts, line):
    messages = [({"type": 1, "mmsi": n, "lat": lat, "lon": lon}, minutes) for n, minutes, lat, lon, _ in REPORTS]
    messages += [({"type": 4, "mmsi": 9, "lat": 50, "lon": 1}, 0), ({"type": 5, "mmsi": 1, "shipname": "ADA"}, 0)]
    lines = [line(START + timedelta(minutes=at), part) for fields, at in messages for part in pyais.encode_dict(fields)]
    graph = build_vessel_graph(write("\n".join([*lines, lines[0].replace(",1,1,,", ",1,1,7,")]), "log.nmea"))
    assert (weights(graph), graph.names[0]) == (MET, "ADA")
    assert counts(graph)["Dropped: damaged sentence"] == 1


def test_json_and_geoparquet_give_the_same_graph(write, weights, tmp_path):
    rows = log()
    records = rows.drop(columns=["LAT", "LON"]).to_dict("records")
    places = list(zip(rows["LON"], rows["LAT"], strict=True))
    features = [
        {"type": "Feature", "geometry": {"type": "Point", "coordinates": place}, "properties": record}
        for record, place in zip(records, places, strict=True)
    ]
    points = [struct.pack("<BIdd", 1, 1, *place) for place in places]
    pd.DataFrame(records).assign(geometry=points).to_parquet(tmp_path / "ais.parquet")
    paths = [
        tmp_path / "ais.parquet",
        write(json.dumps({"type": "FeatureCollection", "features": features}, indent=1), "ais.geojson"),
        write(rows.to_json(orient="records"), "ais.json"),
        write(
            gzip.compress("\n".join(json.dumps({"MetaData": row}) for row in rows.to_dict("records")).encode()), "log"
        ),
    ]
    for path in paths:
        assert weights(build_graph(path)) == MET


@pytest.mark.parametrize(
    ("mmsi", "columns", "is_vessel"),
    [
        (111232501, {}, False),
        (970123456, {"TransceiverClass": "A"}, False),
        (992351000, {}, False),
        (2320001, {}, False),
        (2320001, {"TransceiverClass": "A"}, True),
        (982320001, {}, True),
    ],
)
def test_the_class_of_an_mmsi_shows_what_is_no_vessel(build, mmsi, columns, is_vessel):
    rows = log(reports=[(232000001, 0, 50, 1, 0), (232000002, 0, 50, 1, 0), (mmsi, 0, 50, 1, 0)])
    assert build(rows.assign(**columns)).n_nodes == 2 + is_vessel


def test_the_column_of_names_can_be_chosen(build):
    assert (
        build(log().assign(callsign=lambda rows: "C" + rows["MMSI"].astype(str)), name_column="callsign").names[0]
        == "C1"
    )


def test_speeds_in_other_units_become_knots(build):
    for rows in (
        log().assign(SOG=lambda rows: 10 * rows["SOG"]),
        log().assign(SOG=16.668).rename(columns={"SOG": "Speed (km/h)"}),
    ):
        assert build(rows).tracks["speed"].max() == pytest.approx(9)
