"""The methods on offer, and their settings."""

from dataclasses import dataclass
from typing import Any, NamedTuple

from engine.ceegcn.settings import PRESETS, WEIGHT_RULES, CeeGCNSettings, DeviceSettings
from engine.errors import InputError
from engine.settings import Settings, refuse_unknown, seed_setting, setting, specs


@dataclass(frozen=True)
class PeerSettings(Settings):
    weights: str = setting("raw", "Weights", "How the weights are rescaled first.", choices=WEIGHT_RULES)


@dataclass(frozen=True)
class LeidenSettings(PeerSettings):
    resolution: float = setting(
        1.0, "Resolution", "Higher gives more and smaller clusters. Leiden ignores K.", low=0, high=1000
    )


@dataclass(frozen=True)
class SpectralSettings(PeerSettings, DeviceSettings):
    pass


@dataclass(frozen=True)
class DMoNSettings(PeerSettings, DeviceSettings):
    epochs: int = setting(200, "Epochs", "How many training steps to take.", low=0, high=5000)


class Method(NamedTuple):
    title: str
    settings: type[Settings]
    fit: str  # module:function; named, so that listing the methods loads none of their libraries


METHODS = {
    "ceegcn": Method("CeeGCN", CeeGCNSettings, "engine.ceegcn.fit:fit"),
    "leiden": Method("Leiden", LeidenSettings, "engine.clustering.peers.leiden:fit"),
    "spectral": Method("Spectral", SpectralSettings, "engine.clustering.peers.spectral:fit"),
    "hccg": Method("HCCG", Settings, "engine.clustering.peers.hccg:fit"),
    "dmon": Method("DMoN", DMoNSettings, "engine.clustering.peers.dmon:fit"),
}


@dataclass(frozen=True)
class RunSettings(Settings):
    method: str = setting(
        "ceegcn",
        "Method",
        "CeeGCN, or a classical method to hold it against.",
        choices={name: method.title for name, method in METHODS.items()},
    )
    k: int | None = setting(
        None, "K, clusters", "How many clusters to find. Left empty, it is chosen from the graph.", low=1, high=500
    )
    seed: int = seed_setting()


def method_settings(method: str, preset: str | None, given: dict[str, Any]) -> Any:
    """The method's own settings. Those of other methods are passed over, so that one set can serve them all."""
    refuse_unknown(given, {name for other in METHODS.values() for name in specs(other.settings)})
    if preset is not None and preset not in PRESETS:
        raise InputError(f"preset must be one of {', '.join(PRESETS)}, not {preset!r}.")
    own = METHODS[method].settings
    values = (PRESETS[preset] if preset and own is CeeGCNSettings else {}) | given
    return own(**{name: value for name, value in values.items() if name in specs(own)})
