"""The address bar holds a built-in graph, the settings and the seed, so that a link reproduces the picture.

    /Attention?graph=planted&graph.nodes=300&noise=0.2&run.k=4&ceegcn.alpha=1.8&clustered=true

`lesson=alpha` stands for that lesson's own link. Nothing of an uploaded graph is ever put in the address.
"""

from collections.abc import Mapping
from typing import Any

import streamlit as st

from dashboard.frame import controls, lessons, runs, work, workspace
from engine.clustering.methods import METHODS
from engine.clustering.settings import RunSettings
from engine.core.errors import InputError
from engine.core.graph import Graph
from engine.core.settings import Settings, refuse_unknown, specs
from engine.sources.builtin.examples import EXAMPLES, from_recipe
from engine.sources.noise import NoiseSettings

EXAMPLE = {"graph": "vessels", "run.k": "4", "clustered": "true"}
SLOT = "graph"
_NOISE = {"noise": "rate", "noise_seed": "seed"}


def follow(link: Mapping[str, str]) -> None:
    """Set the controls, then build the link's graph and, if it says so, cluster it."""
    lesson = lessons.find(link.get("lesson"))
    st.session_state["lesson"] = link["lesson"] if lesson else None
    if lesson and "graph" not in link:
        link = lesson.link | dict(link)
    controls.follow({key: text for key, text in link.items() if "." in key and not key.startswith("graph.")})
    if "graph" not in link:
        return

    def built(graph: Graph) -> None:
        workspace.set_graph(graph)
        if link.get("clustered") == "true":
            runs.start(graph)

    try:
        work.start(SLOT, "Building the graph", built, from_recipe, recipe_of(link))
    except InputError as error:
        work.show_error(InputError(f"This link cannot be followed. {error}"))


def load_example(clustered: bool = True) -> None:
    follow(EXAMPLE | {"clustered": str(clustered).lower()})


def keep_in_step(shows_result: bool) -> None:
    """Follow the address on a session's first page, and from then on write it."""
    if "lesson" not in st.session_state:
        follow(st.query_params.to_dict())
    if not work.running(SLOT) and (link := _current(shows_result)) != st.query_params.to_dict():
        st.query_params.from_dict(link)


def _current(shows_result: bool) -> dict[str, str]:
    graph, result = workspace.graph(), workspace.result()
    if shows_result and result:
        graph = result.graph
    if graph is None or graph.recipe is None:
        return {}
    recipe, lesson = graph.recipe, st.session_state["lesson"]
    defaults = EXAMPLES[recipe["example"]].settings().as_dict()
    link = {"lesson": lesson} if lesson else {}
    link |= {"graph": recipe["example"]}
    link |= {f"graph.{name}": str(value) for name, value in recipe["settings"].items() if value != defaults[name]}
    link |= {name: str(recipe[name]) for name in _NOISE if recipe[name]}
    if shows_result and result:
        link |= controls.as_link([RunSettings, METHODS[result.method].settings], result.settings)
    else:
        link |= controls.as_link()
    clustered = work.running(runs.SLOT) or (result and result.graph.fingerprint == graph.fingerprint)
    return link | ({"clustered": "true"} if clustered else {})


def recipe_of(link: Mapping[str, str]) -> dict[str, Any]:
    if link["graph"] not in EXAMPLES:
        raise InputError(f"There is no built-in graph called {link['graph']}.")
    declared: type[Settings] = EXAMPLES[link["graph"]].settings
    given = {key.removeprefix("graph."): text for key, text in link.items() if key.startswith("graph.")}
    refuse_unknown(given, specs(declared))
    noise = {key: specs(NoiseSettings)[name].parsed(link[key]) for key, name in _NOISE.items() if key in link}
    return {
        "example": link["graph"],
        "settings": {name: specs(declared)[name].parsed(text) for name, text in given.items()},
    } | noise
