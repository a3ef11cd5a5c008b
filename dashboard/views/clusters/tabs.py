"""The Clusters page's tabs."""

from dashboard.frame.tabs import Tab, Tabs
from dashboard.views.clusters import node, overview, profiles, replay
from dashboard.views.data import vessel_map

TABS = Tabs(
    "clusters",
    {
        "overview": Tab("Overview", overview.show),
        "profiles": Tab("Profiles", profiles.show),
        "node": Tab("Why is this node here?", node.show),
        "map": Tab("Map", lambda result: vessel_map.show(result.graph), lambda result: result.graph.tracks is not None),
        "replay": Tab("Replay", replay.show),
    },
)
