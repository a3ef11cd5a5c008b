"""How the Clusters page shows things."""

from dataclasses import dataclass

from engine.core.settings import Settings, setting


@dataclass(frozen=True)
class ClustersSettings(Settings, link="clusters"):
    colour: str = setting(
        "cluster",
        "Colour by",
        "Mistakes are the nodes whose cluster is not the one matched to their true label.",
        choices={"cluster": "Cluster", "label": "True label", "mistakes": "Cluster, mistakes grey"},
    )
