'''A public call shows its `**settings` in help(), in its signature and to editors, all from their one declaration.

    @takes_settings(NoiseSettings)
    def add_noise(graph: Graph, **settings: "Unpack[options.Noise]") -> Graph:
        """Docstring in NumPy's style, with Parameters, Returns and Examples."""

`python -m engine.write_options` then writes the TypedDict `Noise` into `engine.core.options`.
'''

import inspect
import textwrap
from collections import defaultdict
from collections.abc import Callable, Mapping
from typing import Any, TypeVar

from engine.core.settings import Spec, specs

F = TypeVar("F", bound=Callable[..., Any])

HELP_WIDTH = 100


def takes_settings(*shared: type, **by_variant: type) -> Callable[[F], F]:
    """Declare which `Settings` classes a function's `**settings` are. The function is not wrapped.

    A class given by keyword applies only to that variant, such as one method or one kind of file. A setting that the
    function names among its own parameters is left to its docstring.
    """

    def decorate(function: Any) -> Any:
        named = inspect.signature(function).parameters
        declared: list[tuple[Spec, str]] = [(spec, "") for group in shared for spec in specs(group).values()]
        declared += [(spec, variant) for variant, group in by_variant.items() for spec in specs(group).values()]
        declared = [(spec, variant) for spec, variant in declared if spec.name not in named]
        function.setting_specs = [spec for spec, _ in declared]
        function.__doc__ = _with_section(inspect.cleandoc(function.__doc__ or ""), _settings_section(declared))
        defaults: dict[str, Any] = {}
        for spec in function.setting_specs:
            defaults.setdefault(spec.name, spec.default)
        show_keywords(function, defaults)
        return function

    return decorate


def show_keywords(function: Any, defaults: Mapping[str, Any]) -> None:
    """Put these keywords in place of `**settings` in the signature that help() and notebooks read."""
    signature = inspect.signature(function)
    own = [
        parameter
        for parameter in signature.parameters.values()
        if parameter.kind is not parameter.VAR_KEYWORD and parameter.name not in defaults
    ]
    added = [inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=value) for name, value in defaults.items()]
    function.__signature__ = signature.replace(parameters=own + added)


def _settings_section(declared: list[tuple[Spec, str]]) -> str:
    """One entry a setting, or one for each meaning where the variants declare it differently."""
    variants: dict[tuple[str, str], list[str]] = defaultdict(list)
    for spec, variant in declared:
        heading = f"{spec.name} : {spec.allowed}, default {spec.default!r}"
        variants[heading, f"{spec.label}. {spec.help}"] += [variant] if variant else []
    lines = ["Other Parameters", "----------------"]
    for (heading, meaning), names in variants.items():
        text = f"{meaning} For {', '.join(names)}." if names else meaning
        lines += [heading, textwrap.indent(textwrap.fill(text, HELP_WIDTH), "    ")]
    return "\n".join(lines)


def _with_section(docstring: str, section: str) -> str:
    before, heading, after = docstring.partition("\n\nReturns\n")
    return f"{before}\n\n{section}{heading}{after}"
