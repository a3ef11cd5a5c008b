"""The manual's examples run, in order, each page in an empty folder."""

import json
import re
import shlex
from pathlib import Path

import pytest

import engine
from engine.cli import main
from engine.clustering.methods import METHODS
from engine.core.settings import specs

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_examples_run_and_links_lead_somewhere(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    engine.example_graph("planted", nodes=240).to_pandas()[0].to_csv("edges.csv", index=False)
    fixes = [f"{ship},2024-01-31T10:{ship // 3 % 2}0:00,50,1,{ship // 6 * 9}" for ship in range(12)]
    Path("ais-1.csv").write_text("\n".join(["MMSI,BaseDateTime,LAT,LON,SOG", *fixes]))
    text, names = page.read_text(encoding="utf-8"), {}
    for language, code in re.findall(r"```(\w*)\n(.*?)```", text, re.DOTALL):
        if language == "python":
            exec(code, names)
        for line in re.findall(r"^shoal (?!app)(.*)", code, re.MULTILINE):
            assert main(shlex.split(line.replace("*", "1"), comments=True)) == 0
    assert [link for link in re.findall(r"\]\((?!http)([^)#]+)", text) if not (page.parent / link).exists()] == []


@pytest.mark.filterwarnings("ignore:FigureCanvasAgg is non-interactive")
def test_the_notebook_runs(tmp_path, monkeypatch):
    from matplotlib import pyplot

    monkeypatch.chdir(tmp_path)
    pyplot.switch_backend("agg")
    cells, names = json.loads((ROOT / "docs" / "tour.ipynb").read_text(encoding="utf-8"))["cells"], {}
    for cell in cells:
        if cell["cell_type"] == "code":
            exec("".join(cell["source"]), names)
    pyplot.close("all")
    assert names["result"].scores["modularity"] > 0.4 and (names["table"]["attention"] == 0).any()


def test_the_reference_names_every_setting():
    reference = (ROOT / "docs" / "reference.md").read_text(encoding="utf-8")
    assert [
        name for method in METHODS.values() for name in specs(method.settings) if f"`{name}`" not in reference
    ] == []
