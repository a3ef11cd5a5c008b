"""Bringing what an earlier Shoal saved up to today's format, with the meaning that it had.

A setting that a saved run lacks takes its default. Only where the default is not what earlier runs did does the new
setting need a step here, and the format a new number.
"""

from collections.abc import Callable
from typing import Any

from engine.clustering.settings import RunSettings, method_settings
from engine.core.settings import specs

Sections = dict[str, Any]  # graph, result, contraction and model, each a dict of fields or None


def _from_format_1(sections: Sections) -> None:
    """Format 2 adds a graph's features."""


STEPS: dict[int, Callable[[Sections], None]] = {1: _from_format_1}
VERSION = max(STEPS) + 1


def migrate(sections: Sections, version: int) -> None:
    for number in range(version, VERSION):
        STEPS[number](sections)
    if sections.get("result"):
        sections["result"]["settings"] = _completed(sections["result"]["settings"])


def _completed(saved: dict[str, Any]) -> dict[str, Any]:
    own = dict(saved)
    run = RunSettings(**{name: own.pop(name) for name in specs(RunSettings) if name in own})
    return run.as_dict() | method_settings(run.method, None, own).as_dict()
