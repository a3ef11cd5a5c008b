import pandas as pd
import pytest

import engine
from engine.temporal.periods import adjacencies, bounds_of


@pytest.fixture
def read(tmp_path):
    def read(text, name="edges.csv", **settings):
        (tmp_path / name).write_text(text)
        return engine.build_graph(tmp_path / name, **settings)

    return read


def by_period(graph, every):
    bounds = bounds_of(graph, every)[0]
    return [
        {graph.ids[one] + graph.ids[other]: weight for (one, other), weight in part.todok().items() if one < other}
        for part in adjacencies(graph, bounds[:-1], bounds[1:])
    ]


def test_an_edge_lists_periods_add_up_to_its_graph(read):
    graph = read("when,from,to,weight\n2024-01-02,b,a,2\n2024-01-01,a,b,1\n2024-01-01,c,c,5\n2024-01-02,c,b,4\n")
    assert by_period(graph, "day") == [{"ab": 1}, {"ab": 2, "bc": 4}]
    assert "The edges' times run from 2024-01-01 to 2024-01-02 (UTC)." in graph.notes


def test_a_contact_list_with_no_header(read):
    graph = read("20 1 2\n20 3 4\n40 1 2\n60 2 3\n", "tij.dat", source="column 2", target="column 3", weight="none")
    assert by_period(graph, "40") == [{"12": 1, "34": 1}, {"12": 1, "23": 1}]


@pytest.mark.parametrize(
    ("times", "why"), [(("early", "late"), "cannot be read"), (("01/02/2024", "01/03/2024"), "date_order")]
)
def test_times_in_doubt_cost_no_graph_unless_they_were_asked_for(read, times, why):
    text = "source,target,date\na,b,{}\nb,c,{}\n".format(*times)
    graph = read(text)
    assert graph.n_edges == 2 and graph.time_span is None and why in " ".join(graph.notes)
    with pytest.raises(engine.InputError, match=why):
        read(text, time="date")


def test_dynamic_gexf_by_spells_weights_and_the_lives_of_nodes(read):
    text = """<gexf xmlns="http://gexf.net/1.3"><graph mode="dynamic">
    <nodes><node id="a"/><node id="b"/><node id="c"/><node id="d" start="3"/></nodes><edges>
    <edge source="a" target="b"><spells><spell end="1"/><spell start="3" end="3"/></spells></edge>
    <edge source="b" target="c"><attvalues><attvalue for="weight" value="2" timestamp="1"/>
      <attvalue for="weight" value="6" start="2" end="3"/></attvalues></edge>
    <edge source="a" target="c"/><edge source="c" target="d"/></edges></graph></gexf>"""
    assert by_period(read(text, "graph.gexf"), "1") == [
        {"ab": 1, "bc": 2, "ac": 1},
        {"bc": 6, "ac": 1},
        {"ab": 1, "bc": 6, "ac": 1, "cd": 1},
    ]


def test_a_pair_of_ratings_has_the_time_of_the_later(read):
    day = 86_400
    rows = [(1, 9, 5, 12_000 * day), (1, 8, 5, 12_000 * day + 9), (1, 7, 5, 12_001 * day)]
    text = pd.DataFrame(rows, columns=["userId", "movieId", "rating", "timestamp"]).to_csv(index=False)
    assert by_period(read(text, "ratings.csv"), "day") == [{"89": 1}, {"78": 1}]


def test_vessels_state_their_span_their_types_an_assumed_year_and_a_chosen_period(read):
    rows = [f"{ship},10{day} 10:00:00,50,1,{code}" for day in (13, 14, 15) for ship, code in ((1, 30), (2, 0))]
    text = "\n".join(["mmsi,time,lat,lon,VesselType", *rows])
    graph = read(text, "ais.csv")
    assert by_period(graph, "2D") == [{"12": 2}, {"12": 1}]
    assert "2000 is assumed" in " ".join(graph.notes) and "from 2000-10-13 10:00 to 2000-10-15 10:00" in graph.notes[-1]
    assert graph.attributes["vessel_type"].fillna("").tolist() == ["Fishing", ""]
    assert read(text, "ais.csv", start="2000-10-14", end="2000-10-15").title == "ais.csv, 2000-10-14 to 2000-10-15"
