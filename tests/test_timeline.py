import io

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import adjusted_mutual_info_score

import engine
from dashboard.figures.timeline import alluvial_diagram, animation
from engine.cli import main
from engine.exports.timelines import FILES
from engine.sources.builtin import fleets
from engine.temporal.film import film
from tests import simulated_contacts
from tests.simulated_contacts import contacts

A, B, C = (range(start, start + 8) for start in (0, 10, 20))


def cliques(*periods, times=None):
    """An edge table in which each period is a list of groups that all meet."""
    rows = [
        (one, other, time)
        for time, groups in zip(times or range(len(periods)), periods, strict=True)
        for group in groups
        for one in group
        for other in group
        if one < other
    ]
    return pd.DataFrame(rows, columns=["source", "target", "time"])


def happened(days):
    return list(zip(days.happenings["period"], days.events["event"], strict=True))


def mean_ami(days, truth):
    present = days.clusters > -2
    return np.mean(
        [
            adjusted_mutual_info_score(*(side[on] for side in both))
            for *both, on in zip(truth, days.clusters, present, strict=True)
        ]
    )


@pytest.fixture(scope="module")
def days():
    return engine.timeline(engine.example_graph("fleets"), "1D")


@pytest.mark.parametrize("seed", range(2))
def test_planted_events_and_defections_are_found_and_steadying_pays(seed):
    table, truth, defectors = contacts(seed)
    days = engine.timeline(table, "day")
    assert happened(days) == simulated_contacts.EVENTS
    alone = days.moves.query("how == 'alone'")
    assert set(map(str, defectors)) <= set(alone["node"]) and len(alone) < 20
    truth = truth[:, days.graph.ids.astype(int)]
    assert mean_ami(days, truth) > mean_ami(engine.timeline(table, "day", steadiness=0), truth) + 0.03


def test_steady_traffic_has_no_events():
    for graph in (contacts(2, events=False)[0], engine.example_graph("fleets", events=False)):
        assert engine.timeline(graph, "1D").events.empty


def test_the_example_tells_its_story_under_lasting_numbers_and_place_names(days):
    planted = [fleets.MERGE_DAY, fleets.BIRTH_DAY, fleets.SPLIT_DAY, fleets.DEATH_DAY]
    assert happened(days) == list(zip(planted, ["merge", "birth", "split", "death"], strict=True))
    gloucester = days.clusters[:, days.graph.labels == "Gloucester"]
    (number,) = {np.bincount(day[day >= 0]).argmax() for day in gloucester}
    assert "Gloucester" in days.name_of(number)
    assert days.history("0").equals(days.nodes.query("node == '0'").reset_index(drop=True))


def test_a_cluster_that_rests_or_forms_again_keeps_its_number():
    days = engine.timeline(cliques([A, B, C], [A, B], [[*A, *B], C], [[*A, *B], C], [A, B, C]), 1)
    assert happened(days) == [(2, "merge"), (4, "split")]
    assert (days.clusters[0] == days.clusters[4]).all()
    assert set(days.moves["how"]) == {"with group"}


def test_a_merged_cluster_gives_the_numbers_back_though_its_smaller_part_has_grown():
    grown = [*B[:7], 18, 19]
    days = engine.timeline(cliques([A, B[:7], C], [[*A, *grown], C], [[*A, *grown], C], [A, grown, C]), 1)
    assert days.history("0")["cluster"].nunique() == 1 and days.history("10")["cluster"].iloc[[0, -1]].nunique() == 1


def test_vessels_with_a_period_of_no_cluster_can_be_drawn(tmp_path):
    rows = [
        f"{ship},2024-01-0{day} 10:00,50,{1 + ship * (ship > 1) * (day - 1)}" for day in (1, 2) for ship in range(5)
    ]
    (tmp_path / "ais.csv").write_text("\n".join(["mmsi,time,lat,lon", *rows]))
    days = engine.timeline(engine.build_graph(tmp_path / "ais.csv"), "day")
    assert happened(days) == [(1, "death")]
    assert len(animation(days, film(days.graph, days), np.empty(0, int)).frames) == 2
    assert [trace.name for trace in alluvial_diagram(days, 0).data][-2:] == ["Death", "0"]


def test_the_order_of_the_rows_makes_no_difference():
    table = contacts(3, sizes=(20, 15, 15, 30))[0]
    assert engine.timeline(table, "1D").nodes.equals(engine.timeline(table.sample(frac=1, random_state=0), "1D").nodes)


@pytest.mark.parametrize(
    ("times", "every", "captions"),
    [
        (["2024-01-31 10:59", "2024-01-31 13:00"], "hour", ["2024-01-31 10:00", "2024-01-31 13:00"]),
        (["2024-01-07", "2024-01-08"], "week", ["2024-01-01", "2024-01-08"]),
        (["13/01/2024", "01/02/2024"], "month", ["2024-01", "2024-02"]),
        (
            pd.to_datetime(["2024-01-01 23:00-05:00", "2024-01-03 10:00-05:00"]).tolist(),
            "1D",
            ["2024-01-02", "2024-01-03"],
        ),
        ([1704067200, 1735689600], "1Y", ["2024", "2025"]),
        ([20240131, 20240201], pd.Timedelta(days=1), ["2024-01-31", "2024-02-01"]),
        ([1999, 2003], None, ["1999", "2003"]),
        ([20, 4000], "1h", ["0", "3600"]),
    ],
)
def test_periods_start_where_people_expect(times, every, captions):
    assert engine.timeline(cliques([A], [A], times=times), every).captions == captions


@pytest.mark.parametrize(
    ("every", "message"),
    [
        ("fortnight", "must be hour"),
        ("0h", "must be hour"),
        (3, "needs a unit"),
        ("1s", "limit is 500"),
        ("year", "fewer than two"),
    ],
)
def test_a_bad_period_is_refused(every, message):
    with pytest.raises(engine.InputError, match=message):
        engine.timeline(cliques([A], [A], times=["2024-01-01", "2024-01-09"]), every)


def test_a_graph_with_no_times_is_refused():
    with pytest.raises(engine.InputError, match="no times"):
        engine.timeline(engine.example_graph("karate"))


def test_a_timeline_is_saved_alone_or_with_a_run(days):
    run = engine.cluster(days.graph, method="leiden")
    engine.save_timeline(days, alone := io.BytesIO())
    engine.save_run(run, together := io.BytesIO(), days)
    for file in (alone, together):
        opened = engine.load_timeline(file)
        assert opened.nodes.equals(days.nodes) and opened.events.equals(days.events)
    assert engine.load_run(together).nodes.equals(run.nodes)
    with pytest.raises(engine.InputError, match="no run"):
        engine.load_run(alone)


def test_without_a_map_a_cluster_is_named_for_its_first_members_and_keeps_its_name_when_saved():
    shirts = pd.DataFrame({"node": [*A, *B, *C], "shirt": ["Red"] * 8 + ["Blue"] * 8 + ["Red"] * 8})
    days = engine.timeline(engine.Graph.from_pandas(cliques([A, B], [A, B], [B, C], [B, C]), shirts), 1)
    assert [days.name_of(cluster) for cluster in range(days.n_clusters)] == ["100% Red", "100% Blue", "100% Red (2)"]
    engine.save_timeline(days, file := io.BytesIO())
    assert engine.load_timeline(file).nodes.equals(days.nodes)


def test_a_cluster_with_no_trait_is_named_for_a_node_that_stays_in_it():
    days = engine.timeline(contacts(0)[0], "day")
    for cluster, name in enumerate(days.trait_names):
        stays = (days.clusters == cluster).sum(0)
        assert stays[days.graph.ids == name.removeprefix("Around node ")] == [stays.max()]


def test_the_command_writes_every_file(tmp_path, capsys):
    cliques([A, B], [[*A, *B]], times=["2024-01-01", "2024-01-02"]).to_csv(tmp_path / "contacts.csv", index=False)
    assert main(["timeline", str(tmp_path / "contacts.csv"), "--every", "day", "--out", str(tmp_path / "out")]) == 0
    assert {path.name for path in (tmp_path / "out").iterdir()} == set(FILES)
    assert list(pd.read_csv(tmp_path / "out" / "events.csv")["event"]) == ["merge"]
    assert "2024-01-02  “Around node 10” joins “Around node 0”" in capsys.readouterr().out
    assert len(engine.timeline(engine.load_timeline(tmp_path / "out" / "timeline.zip").graph, "day").events) == 1
