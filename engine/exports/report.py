"""One HTML page about a run, with its figures inside it and no script."""

import base64

from jinja2 import Environment, PackageLoader
from markupsafe import Markup

from engine import explain
from engine.clustering.methods import METHODS
from engine.core import rounding
from engine.core.scores import CAPTIONS
from engine.drawing import palette
from engine.drawing.projection import UmapSettings
from engine.explain.bridges import bridges
from engine.exports import maps, pictures
from engine.geography.gathering import vessel_profiles
from engine.results.cards import grid_html
from engine.results.result import Result

MAX_CARDS, MAX_BRIDGES = 60, 15


def report(result: Result, umap: UmapSettings | None) -> bytes:
    figures = {"The network by cluster": pictures.network(result, kind="svg")}
    if result.embedding is not None:
        figures["The embedding by cluster"] = pictures.embedding(result, umap, kind="svg")
    profiles = explain.profiles(result).assign(colour=palette.by_cluster(result).colours[: result.k])
    ties = bridges(result)
    if has_map := result.graph.tracks is not None:
        figures = {"Where the clusters gather": maps.picture(result, kind="svg")} | figures
        profiles = profiles.join(vessel_profiles(result.graph, result.main_clusters), on="cluster")
    templates = Environment(
        loader=PackageLoader("engine.exports"), autoescape=True, trim_blocks=True, lstrip_blocks=True
    )
    templates.filters["score"] = rounding.score
    page = templates.get_template("report.html").render(
        result=result,
        method=METHODS[result.method].title,
        has_map=has_map,
        captions=CAPTIONS,
        figures={alt: base64.b64encode(svg).decode() for alt, svg in figures.items()},
        cards=Markup(grid_html(map(result.card, range(min(result.k, MAX_CARDS))))),
        max_cards=MAX_CARDS,
        profiles=profiles.itertuples(),
        bridges=ties.head(MAX_BRIDGES).to_dict("records"),
        n_bridges=len(ties),
        share=rounding.share,
    )
    return page.encode()
