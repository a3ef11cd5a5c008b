"""The built-in graphs, and recipes that rebuild them."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any, Unpack

from engine.core import options
from engine.core.errors import InputError
from engine.core.graph import Graph
from engine.core.public import takes_settings
from engine.core.settings import Settings, seed_setting, setting
from engine.sources.builtin import generators
from engine.sources.noise import NoiseSettings, add_noise


def _nodes(default: int, high: int) -> Any:
    return setting(default, "Nodes", "How many nodes the graph has.", low=10, high=high)


@dataclass(frozen=True)
class TrafficSettings(Settings, link="traffic"):
    nodes: int = _nodes(800, 3_000)
    roaming: float = setting(
        0.2, "Roaming", "How often a vessel lands away from home. More blurs the ports.", low=0, high=1, step=0.05
    )
    seed: int = seed_setting()


@dataclass(frozen=True)
class FleetSettings(Settings, link="fleets"):
    nodes: int = setting(150, "Nodes", "How many boats there are.", low=60, high=1_000)
    reception: float = setting(
        0.35,
        "Reception",
        "The share of reports that are received. Less hides more meetings.",
        low=0.1,
        high=1,
        step=0.05,
    )
    straying: float = setting(
        0.1, "Straying", "How often a boat spends a day on another fleet's ground.", low=0, high=0.5, step=0.05
    )
    events: bool = setting(True, "Events", "Whether fleets form, merge, split and end, or all stay as they are.")
    seed: int = seed_setting()


@dataclass(frozen=True)
class PlantedSettings(Settings, link="planted"):
    nodes: int = _nodes(600, 2_000_000)
    clusters: int = setting(4, "Clusters", "How many equal groups are planted.", low=2, high=1_000)
    degree: int = setting(16, "Mean degree", "About how many neighbours a node has.", low=1, high=1_000)
    mixing: float = setting(0.35, "Mixing", "The share of edges that join two groups.", low=0, high=1, step=0.05)
    contrast: float = setting(
        2.0, "Weight contrast", "How many times heavier edges are within groups.", low=1, high=10, step=0.5
    )
    seed: int = seed_setting()


@dataclass(frozen=True)
class WattsStrogatzSettings(Settings, link="wattsstrogatz"):
    nodes: int = _nodes(1_000, 200_000)
    neighbours: int = setting(4, "Neighbours", "Each node's neighbours on the ring; an even number.", low=2, high=50)
    rewiring: float = setting(0.1, "Rewiring", "The chance that an edge is moved at random.", low=0, high=1, step=0.01)
    seed: int = seed_setting()


@dataclass(frozen=True)
class ErdosRenyiSettings(Settings, link="erdosrenyi"):
    nodes: int = _nodes(1_000, 200_000)
    probability: float = setting(0.05, "Edge probability", "The chance that a pair is linked.", low=0, high=1)
    seed: int = seed_setting()


@dataclass(frozen=True)
class BarabasiAlbertSettings(Settings, link="barabasialbert"):
    nodes: int = _nodes(1_000, 200_000)
    links: int = setting(3, "Links", "How many earlier nodes each new node links to.", low=1, high=25)
    seed: int = seed_setting()


@dataclass(frozen=True)
class Example:
    title: str
    description: str
    settings: type[Settings]
    builder: Callable[..., Graph]  # takes the settings as keywords


EXAMPLES = {
    "vessels": Example(
        "Simulated vessel traffic",
        "Simulated fishing boats from four ports of very unequal size, linked by how often they meet.",
        TrafficSettings,
        generators.traffic,
    ),
    "fleets": Example(
        "Simulated fleets in the Gulf of Maine",
        "Eight simulated days off a real coast, in which fleets move, merge and split. Made for the Timeline page.",
        FleetSettings,
        generators.fleets,
    ),
    "karate": Example(
        "Karate club",
        "Zachary's 34 club members, labelled by the side they took in a split.",
        Settings,
        generators.karate,
    ),
    "les_miserables": Example(
        "Les Misérables", "Knuth's 77 characters, linked by shared chapters.", Settings, generators.les_miserables
    ),
    "planted": Example(
        "Planted partition", "Equal groups with more and heavier edges inside.", PlantedSettings, generators.planted
    ),
    "watts_strogatz": Example(
        "Watts–Strogatz", "A small world: a ring with shortcuts.", WattsStrogatzSettings, generators.watts_strogatz
    ),
    "erdos_renyi": Example(
        "Erdős–Rényi", "Pairs linked at random, with no clusters to find.", ErdosRenyiSettings, generators.erdos_renyi
    ),
    "barabasi_albert": Example(
        "Barabási–Albert", "Growth that favours hubs.", BarabasiAlbertSettings, generators.barabasi_albert
    ),
}


@takes_settings(**{name: example.settings for name, example in EXAMPLES.items()})
def example_graph(name: str, /, **settings: "Unpack[options.Example]") -> Graph:
    """A built-in graph. None needs a download.

    Parameters
    ----------
    name : str
        "karate", "les_miserables", "vessels" and "fleets" (simulated), "planted", "watts_strogatz", "erdos_renyi"
        or "barabasi_albert".

    Returns
    -------
    Graph
        With the `recipe` that rebuilds it.

    Examples
    --------
    >>> engine.example_graph("planted", nodes=300, clusters=3).n_nodes
    300
    """
    return from_recipe({"example": name, "settings": settings})


def from_recipe(recipe: Mapping[str, Any]) -> Graph:
    """Rebuild a built-in graph, with any noise that was added to it.

    Parameters
    ----------
    recipe : dict
        A graph's `recipe`. It holds plain JSON values, and is checked, so it may have come from anywhere.

    Returns
    -------
    Graph
        The same graph again.

    Examples
    --------
    >>> graph = engine.example_graph("planted", nodes=100, seed=3)
    >>> engine.from_recipe(graph.recipe).fingerprint == graph.fingerprint
    True
    """
    if not isinstance(recipe, Mapping) or not recipe.keys() <= {"example", "settings", "noise", "noise_seed"}:
        raise InputError("A recipe holds example, settings, noise and noise_seed, and nothing else.")
    name, given = recipe.get("example"), recipe.get("settings", {})
    if not isinstance(name, str) or name not in EXAMPLES:
        raise InputError(f"There is no example called {name}. Choose one of {', '.join(EXAMPLES)}.")
    if not isinstance(given, Mapping) or not all(isinstance(key, str) for key in given):
        raise InputError("A recipe's settings must be names with values.")
    example = EXAMPLES[name]
    settings = example.settings.of(**given)
    noise = NoiseSettings(recipe.get("noise", 0.0), recipe.get("noise_seed", 0))
    graph = example.builder(**settings.as_dict())
    whole = {"example": name, "settings": settings.as_dict(), "noise": noise.rate, "noise_seed": noise.seed}
    graph = replace(graph, title=example.title, recipe=whole)
    return add_noise(graph, noise.rate, noise.seed) if noise.rate else graph
