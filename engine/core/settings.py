"""Settings are declared once, here as data: widgets, command-line flags and validation all read the declaration."""

import contextlib
import dataclasses
import difflib
import functools
import inspect
import math
import numbers
import typing
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from typing import Any, Self

from engine.core.errors import InputError


@dataclass(frozen=True)
class Spec:
    name: str
    kind: type  # bool, int, float or str
    optional: bool
    default: Any
    label: str
    help: str
    low: float | None
    high: float | None
    step: float | None  # a number with a step is shown as a slider
    choices: Mapping[str, str] | None  # value -> caption
    link_key: str | None = None  # its name in the dashboard's links, such as "run.k"

    def checked(self, value: Any) -> Any:
        """The value as a plain Python one, or an `InputError` that says what is allowed."""
        if value is None and self.optional:
            return None
        if not self._admits(value):
            raise InputError(f"{self.name} must be {self.allowed}, not {value!r}.")
        return self.kind(value)

    def parsed(self, text: str) -> Any:
        """The value that `text` spells, as in a link or a list of values to sweep."""
        words = {"none": None, "true": True, "false": False}
        text = text.strip()
        if self.kind is str:
            return self.checked(text)
        if text.lower() in words:
            return self.checked(words[text.lower()])
        value: Any = text  # if it is no number, `checked` refuses it by name
        with contextlib.suppress(ValueError):
            value = int(text) if self.kind is int else float(text)
        return self.checked(value)

    @property
    def allowed(self) -> str:
        if self.choices:
            return "one of " + ", ".join(self.choices)
        noun = {bool: "true or false", int: "a whole number", float: "a number", str: "text"}[self.kind]
        low = "" if self.low is None else f" from {self.low:,}"
        high = "" if self.high is None else f" up to {self.high:,}"
        return noun + low + high

    def _admits(self, value: Any) -> bool:
        if self.kind in (bool, str):
            return isinstance(value, self.kind) and (not self.choices or value in self.choices)
        number: Any = numbers.Integral if self.kind is int else numbers.Real
        if isinstance(value, bool) or not isinstance(value, number) or not math.isfinite(value):
            return False
        return (self.low is None or value >= self.low) and (self.high is None or value <= self.high)


def setting(
    default: Any,
    label: str,
    help: str,
    *,
    low: float | None = None,
    high: float | None = None,
    step: float | None = None,
    choices: Mapping[str, str] | None = None,
) -> Any:
    """Declare one field of a `Settings` dataclass."""
    declared = {"label": label, "help": help, "low": low, "high": high, "step": step, "choices": choices}
    return dataclasses.field(default=default, metadata=declared)


_LINK_PREFIXES: dict[type, str | None] = {}


@dataclass(frozen=True)
class Settings:
    """Base of every frozen settings dataclass. An instance that exists is valid."""

    def __init_subclass__(cls, link: str | None = None) -> None:
        """`link` starts the link keys of the settings that the class declares. Once released, it never changes."""
        _LINK_PREFIXES[cls] = link

    def __post_init__(self) -> None:
        for name, spec in specs(type(self)).items():
            object.__setattr__(self, name, spec.checked(getattr(self, name)))

    @classmethod
    def of(cls, **values: Any) -> Self:
        """Like the constructor, but an unknown name is refused as a user's slip."""
        refuse_unknown(values, specs(cls))
        return cls(**values)

    def as_dict(self) -> dict[str, Any]:
        return dataclasses.asdict(self)


def specs(settings: type) -> dict[str, Spec]:
    return _declared(settings)


@functools.cache
def _declared(settings: type) -> dict[str, Spec]:
    hints = typing.get_type_hints(settings)
    declared = {}
    for field in dataclasses.fields(settings):
        kinds = typing.get_args(hints[field.name]) or (hints[field.name],)
        link_key = _link_key(settings, field.name)
        declared[field.name] = Spec(
            field.name, kinds[0], type(None) in kinds, field.default, **field.metadata, link_key=link_key
        )
    return declared


def _link_key(settings: type, name: str) -> str | None:
    """From the class that declares the setting, so that the classes which inherit it share one control."""
    owner = next(base for base in settings.__mro__ if name in inspect.get_annotations(base))
    prefix = _LINK_PREFIXES.get(owner)
    return prefix and f"{prefix}.{name}"


def linked_specs() -> dict[str, Spec]:
    """By link key, the settings of every class that has been imported."""
    return {spec.link_key: spec for one in list(_LINK_PREFIXES) for spec in specs(one).values() if spec.link_key}


def refuse_unknown(given: Iterable[str], known: Collection[str]) -> None:
    for name in given:
        if name not in known:
            near = difflib.get_close_matches(name, list(known), n=1)
            raise InputError(f"There is no setting called {name}." + (f" Did you mean {near[0]}?" if near else ""))


def seed_setting() -> Any:
    return setting(0, "Seed", "The same seed gives the same result.", low=0, high=2**31 - 1)
