"""Widgets made from the engine's settings declarations. Their values last for the session, across pages.

The values are kept apart from the widgets. With Streamlit's own `persist_state`, a widget that two pages share reads
as its default during the first run after a switch between them.
"""

import collections
import contextlib
from collections.abc import Iterable, Mapping
from typing import Any, TypeVar

import streamlit as st

from engine.core.errors import InputError
from engine.core.settings import Settings, Spec, specs

S = TypeVar("S", bound=Settings)


def widget(settings: type[Settings], name: str, otherwise: float | None = None, **overrides: Any) -> Any:
    """Draw one setting's control and return its value. `overrides` go to the Streamlit widget.

    An optional setting shows `otherwise`, if that is given, until the user moves it.
    """
    spec = specs(settings)[name]
    if spec.choices:
        return choice(settings, name, spec.choices, **overrides)
    now, may_be_empty = value(settings, name), spec.optional and otherwise is None
    shown = otherwise if now is None else now
    shared: dict[str, Any] = _bound(settings, name, shown) | {"value": shown}
    if spec.kind is bool:
        return st.toggle(**(shared | overrides))
    if may_be_empty:  # only a box that starts empty can be emptied, so it is told its value on every run
        st.session_state[shared["key"]] = shown
        shared |= {"value": None, "placeholder": "Automatic"}
    if spec.kind is str:
        return st.text_input(**(shared | overrides))
    for option, number in (("min_value", spec.low), ("max_value", spec.high), ("step", spec.step)):
        shared[option] = None if number is None else spec.kind(number)
    shared["format"] = "%g" if spec.kind is float else "%d"
    control = st.slider if spec.step and not may_be_empty else st.number_input
    return control(**(shared | overrides))


def widgets(settings: type[Settings], *names: str) -> None:
    """Draw the named settings' controls, or all of them."""
    for name in names or specs(settings):
        widget(settings, name)


def choice(settings: type[Settings], name: str, captions: Mapping[Any, str], **overrides: Any) -> Any:
    """A list to choose from, for a setting whose choices may depend on the data."""
    options, now = list(captions), value(settings, name)
    listed: dict[str, Any] = {"options": options, "index": options.index(now), "format_func": captions.get}
    return st.selectbox(**(listed | _bound(settings, name, now) | overrides))


def read(settings: type[S]) -> S:
    """The settings as the controls stand, on whichever pages they are."""
    return settings(**{name: value(settings, name) for name in specs(settings)})


def value(settings: type[Settings], name: str) -> Any:
    key, spec = _key(settings, name), specs(settings)[name]
    if key in _chosen():
        return _chosen()[key][1]
    with contextlib.suppress(KeyError, InputError):  # a link's bad value gives way to the default
        return spec.parsed(st.session_state["link"][key])
    return spec.checked(spec.default)  # as its own type: a widget refuses 10 beside 0.1


def write(settings: type[Settings], values: Mapping[str, Any]) -> None:
    """Move controls. Call it from a callback, or before they are drawn."""
    for name, new in values.items():
        spec = specs(settings)[name]
        _chosen()[_key(settings, name)] = spec, spec.checked(new)


def follow(link: Mapping[str, str]) -> None:
    """Put every control where a link has it, or else at its default."""
    st.session_state["link"] = dict(link)
    _chosen().clear()


def as_link(classes: Iterable[type[Settings]] = (), values: Mapping[str, Any] | None = None) -> dict[str, str]:
    """The controls that are off their defaults, with `values` in place of those of `classes`. Free text is left out."""
    chosen = dict(_chosen())
    if values:
        chosen |= {_key(one, name): (spec, values[name]) for one in classes for name, spec in specs(one).items()}
    link = {key: text for key, text in st.session_state.get("link", {}).items() if key not in chosen}
    for key, (spec, now) in chosen.items():
        if now != spec.default and (spec.kind is not str or spec.choices):
            link[key] = str(now).lower() if now is None or spec.kind is bool else str(now)
    return link


def _bound(settings: type[Settings], name: str, shown: Any) -> dict[str, Any]:
    """A widget's arguments, which tie it to the setting.

    A widget that no longer shows the setting gives way to a new one that starts there. Assigning to it instead
    sends a message that is lost if the run is interrupted, and the browser then reports its old value as a change.
    """
    spec, versions = specs(settings)[name], st.session_state.setdefault("versions", collections.Counter())
    stem = f"{_key(settings, name)} on {st.session_state.get('page')}"
    if st.session_state.get(f"{stem} {versions[stem]}", shown) != shown:
        versions[stem] += 1
    key = f"{stem} {versions[stem]}"
    return {
        "label": spec.label,
        "help": spec.help,
        "key": key,
        "on_change": lambda: write(settings, {name: st.session_state[key]}),
    }


def _chosen() -> dict[str, tuple[Spec, Any]]:
    return st.session_state.setdefault("controls", {})


def _key(settings: type[Settings], name: str) -> str:
    key = specs(settings)[name].link_key
    assert key, f'{settings.__name__} needs link="..." in its class line, to have controls'
    return key
