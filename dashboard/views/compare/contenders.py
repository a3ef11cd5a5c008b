"""What can be compared, by the keys that stand for it in a link.

A key is a method (`leiden`), a variant of one (`leiden~log`), or an earlier run. That is spelled out by its settings
(`run~method:leiden~seed:3`), so that it means the same in anybody's browser.
"""

from collections.abc import Collection, Mapping
from typing import Any, NamedTuple

from dashboard.frame import controls, runs, titles, workspace
from dashboard.frame.state import tab
from engine.clustering.methods import METHODS
from engine.clustering.settings import RunSettings
from engine.core.errors import InputError
from engine.core.settings import refuse_unknown, specs


class Contender(NamedTuple):
    title: str
    settings: dict[str, Any]


def offered(chosen: Collection[str]) -> dict[str, Contender]:
    """Those of `chosen` are among them, if they are sound."""
    found = {name: Contender(method.title, runs.settings(name)) for name, method in METHODS.items()}
    for name, method in METHODS.items():
        settings = found[name].settings
        if "weights" in settings and not method.trains:
            found[f"{name}~log"] = Contender(f"{method.title}, log weights", settings | {"weights": "log"})
        if "paper" in method.presets:
            found[f"{name}~paper"] = Contender(f"{method.title} as printed", {**settings, **method.presets["paper"]})
    for key in [*(_key_of(run.settings) for run in workspace.runs().values()), *chosen]:
        try:
            found[key] = found.get(key) or _earlier_run(key)
        except InputError as error:
            if key in chosen:
                tab().notify(f"The contender {key} was passed over. {error}")
    return found


def _key_of(settings: Mapping[str, Any]) -> str:
    declared = specs(RunSettings) | specs(METHODS[settings["method"]].settings)
    spelled = {name: settings[name] for name in ("method", "k", "seed") if settings[name]} | titles.off_defaults(
        settings
    )
    return "~".join(["run", *(f"{name}:{controls.as_text(declared[name], value)}" for name, value in spelled.items())])


def _earlier_run(key: str) -> Contender:
    start, *parts = key.split("~")
    texts = {name: text for name, _, text in (part.partition(":") for part in parts)}
    if start != "run" or texts.get("method") not in METHODS:
        raise InputError("It names no method.")
    method = METHODS[texts["method"]]
    declared = specs(RunSettings) | specs(method.settings)
    refuse_unknown(texts, declared)
    settings = {name: spec.parsed(texts[name]) if name in texts else spec.default for name, spec in declared.items()}
    details = [f"K = {text}" if name == "k" else f"{name} {text}" for name, text in texts.items() if name != "method"]
    return Contender(", ".join([f"Earlier run: {method.title}", *details]), settings)
