"""What Shoal knows of a clustering method. Callers ask this record, and never test a method's name."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from engine.core.problem import Found, Problem
from engine.core.progress import Progress
from engine.core.settings import Settings


@dataclass(frozen=True)
class Method:
    title: str
    settings: type[Settings]
    fit: Callable[[Problem, Any, Progress], Found]  # imports its slow libraries when it is called
    uses_k: bool = True
    needs_k: bool = True  # where the user gives none, Shoal chooses it first
    uses_features: bool = False
    has_levels: bool = False  # its result can be read out at another K
    trains: bool = False
    contracts: bool = False  # it trains on a subgraph, and has the settings of `engine.contract`
    has_attention: bool = False
    presets: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)
    main_settings: tuple[str, ...] = ()  # those to show first; by default all
