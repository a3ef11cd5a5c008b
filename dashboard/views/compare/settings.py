"""What the Compare page compares."""

from dataclasses import dataclass

from engine.core.settings import Settings, setting


@dataclass(frozen=True)
class CompareSettings(Settings, link="compare"):
    contenders: str = setting(
        "ceegcn,leiden,leiden~log,infomap,spectral~log",  # the keys of `contenders.offered`
        "Contenders",
        "Each method has its settings from the Train page.",
    )
    source: int = setting(0, "From", "The clusters on the left, of the first seed.", low=0)
    target: int = setting(1, "To", "The clusters on the right, coloured like their best matches.", low=0)
