"""How the Contraction page shows things."""

from dataclasses import dataclass

from engine.core.settings import Settings, setting


@dataclass(frozen=True)
class ContractionViewSettings(Settings, link="contractionview"):
    colour: str = setting(
        "role",
        "Colour by",
        "A node's role is core, kept or dropped. True labels take no part in choosing them.",
        choices={"role": "Role", "label": "True label"},
    )
