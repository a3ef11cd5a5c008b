"""How a timeline is made."""

from dataclasses import dataclass

from engine.core.settings import Settings, seed_setting, setting


@dataclass(frozen=True)
class TimelineSettings(Settings, link="timeline"):
    every: str | None = setting(
        None,
        "Period",
        "Hour, day, week, month, year, or a length such as 6h or 3D; or a number, where the times are plain numbers.",
    )
    steadiness: float = setting(
        1.0,
        "Steadiness",
        "How much evidence a change needs. At 0 each period is clustered on its own.",
        low=0,
        high=2,
        step=0.25,
    )
    resolution: float = setting(1.0, "Resolution", "Higher finds more and smaller clusters.", low=0.01, high=100)
    min_size: int = setting(4, "Smallest cluster", "Nodes in smaller groups are in no cluster.", low=2)
    seed: int = seed_setting()
