"""How the Hierarchy page shows things. What it computes is set in `engine.hierarchy.settings`."""

from dataclasses import dataclass

from engine.core.settings import Settings, setting
from engine.hierarchy.walkthrough import PLACES


@dataclass(frozen=True)
class HierarchyViewSettings(Settings, link="hierarchyview"):
    colour: str = setting(
        "Group",
        "Colour by",
        "Colour each group as in the dendrogram, or by its members' commonest cluster or label.",
        choices={name: name for name in ("Group", "Cluster", "Label")},
    )
    relative: bool = setting(True, "Relative error", "Show the distance from the original's value, not the value.")
    merges: int = setting(
        0,
        "Merges done",
        "Move this to merge the closest two groups, one pair at a time.",
        low=0,
        high=len(PLACES) - 1,
        step=1,
    )
