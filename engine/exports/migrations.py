"""Bringing what an earlier Shoal saved up to today's format, with the meaning that it had.

A setting that a saved run lacks takes its default. Only where the default is not what earlier runs did does the new
setting need a step here, and the format a new number.
"""

from collections.abc import Callable
from typing import Any

from engine.ceegcn.settings import MAX_CORES, MAX_KEPT
from engine.clustering.settings import RunSettings, method_settings
from engine.core.settings import specs

Sections = dict[str, Any]  # graph, result, contraction and model, each a dict of fields or None


def _from_format_1(sections: Sections) -> None:
    """Leiden ignored K, weights were never learned, the contraction's defaults were larger, and K went by evidence."""
    result, contraction = sections["result"], sections["contraction"]
    settings = result["settings"]
    if settings["method"] == "leiden":
        settings["k"] = None
    if contraction:
        settings["learn_weights"] = False
        kept, clusters = contraction["kept"], result["clusters"]
        if settings["cores"] is None and len(contraction["cores"]) > MAX_CORES:
            settings["cores"] = len(contraction["cores"])
        if settings["keep"] is None and settings["threshold"] is None and kept.sum() > MAX_KEPT:
            settings["keep"] = max(float(kept.sum() / ((clusters >= 0) & (clusters < result["k"])).sum()), 0.01)
    if (table := result["k_evidence"]) is not None:
        best = table["evidence"].max()
        support = table["evidence"].clip(lower=0) / best if best > 0 else (table["evidence"] == best).astype(float)
        result["k_evidence"] = table.assign(support=support)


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
