"""How the Clusters page shows things."""

from dataclasses import dataclass

from engine.core.settings import Settings, setting


@dataclass(frozen=True)
class ClustersSettings(Settings, link="clusters"):
    view: str = setting(
        "overview",
        "View",
        "Which side of the clusters to look at.",
        choices={
            "overview": "Overview",
            "profiles": "Profiles",
            "node": "Why is this node here?",
            "map": "Map",
            "replay": "Replay",
        },
    )
    colour: str = setting(
        "cluster",
        "Colour by",
        "Mistakes are the nodes whose cluster is not the one matched to their true label.",
        choices={"cluster": "Cluster", "label": "True label", "mistakes": "Cluster, mistakes grey"},
    )
