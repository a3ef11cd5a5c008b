from engine import read_graph
from engine.cli import main

AIS = "mmsi,t,lat,lon,flag\n1,1700000000,50,1,=A\n2,1700000000,50.01,1,B\n3,1700000000,9,9,B\n"


def test_what_build_writes_reads_back_and_is_not_overwritten(write, weights, tmp_path, capsys):
    command = [
        "build",
        str(write(AIS, "ais.csv")),
        "--radius-km",
        "2",
        "--label-column",
        "flag",
        "--out",
        str(tmp_path / "out"),
    ]
    assert main(command) == 0
    assert "3  Rows read" in capsys.readouterr().out
    for graph in (read_graph(tmp_path / "out/edges.csv", tmp_path / "out/nodes.csv"), read_graph(tmp_path / "out")):
        assert (weights(graph), list(graph.labels)) == ({"1 2": 1}, ["=A", "B", "B"])
    assert (main(command), main([*command, "--force"])) == (1, 0)


def test_a_setting_of_another_kind_is_refused(write, tmp_path, capsys):
    assert main(["build", str(write("a,b\n")), "--radius-km", "2", "--out", str(tmp_path / "out")]) == 1
    assert "no setting radius_km" in capsys.readouterr().err
    assert not (tmp_path / "out").exists()
