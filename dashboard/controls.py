"""Widgets made from the engine's settings declarations. Their values last for the session, across pages."""

import contextlib
import inspect
from collections.abc import Collection, Iterable, Mapping
from typing import Any, TypeVar

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from engine.errors import InputError
from engine.settings import Settings, Spec, specs

S = TypeVar("S", bound=Settings)


def widget(settings: type[Settings], name: str, **overrides: Any) -> Any:
    """Draw one setting's control and return its value. `overrides` go to the Streamlit widget."""
    spec = specs(settings)[name]
    if spec.choices:
        return choice(settings, name, spec.choices, **overrides)
    shared = _arguments(settings, name)
    if spec.kind is bool:
        return st.toggle(**(shared | overrides))
    if spec.optional:
        shared |= {"value": None, "placeholder": "Automatic"}
    if spec.kind is str:
        return st.text_input(**(shared | overrides))
    for option, number in (("min_value", spec.low), ("max_value", spec.high), ("step", spec.step)):
        shared[option] = None if number is None else spec.kind(number)
    shared["format"] = "%g" if spec.kind is float else "%d"
    control = st.slider if spec.step and not spec.optional else st.number_input
    return control(**(shared | overrides))


def choice(settings: type[Settings], name: str, captions: Mapping[Any, str], **overrides: Any) -> Any:
    """A list to choose from, for a setting whose choices depend on the data."""
    return st.selectbox(
        options=list(captions), format_func=captions.__getitem__, **_arguments(settings, name) | overrides
    )


def slider_over(settings: type[Settings], name: str, otherwise: float) -> float:
    """A slider for an optional setting, which stands at `otherwise` until it is moved."""
    spec, key = specs(settings)[name], f"{_key(settings, name)} slider"
    st.session_state[key] = otherwise if value(settings, name) is None else value(settings, name)
    low, high, step = (spec.kind(number) for number in (spec.low, spec.high, spec.step))
    return st.slider(
        spec.label,
        low,
        high,
        step=step,
        key=key,
        help=spec.help,
        on_change=lambda: write(settings, {name: st.session_state[key]}),
    )


def widgets(settings: type[Settings], *names: str) -> None:
    """Draw the named settings' controls, or all of them."""
    for name in names or specs(settings):
        widget(settings, name)


def read(settings: type[S]) -> S:
    """The settings as the controls stand, on whichever pages they are."""
    return settings(**{name: value(settings, name) for name in specs(settings)})


def tabs(settings: type[Settings], hidden: Collection[str] = ()) -> tuple[str, DeltaGenerator]:
    """Tabs for the setting called `view`. Returns the open one's name and container; the others cost nothing."""
    choices = specs(settings)["view"].choices or {}
    names = {caption: name for name, caption in choices.items() if name not in hidden}
    view, key = value(settings, "view"), f"{settings.__name__} tabs"
    view = next(iter(names.values())) if view in hidden else view
    st.session_state[key] = choices[view]
    drawn = st.tabs(list(names), key=key, on_change=lambda: write(settings, {"view": names[st.session_state[key]]}))
    return view, drawn[list(names.values()).index(view)]


def value(settings: type[Settings], name: str) -> Any:
    key = _key(settings, name)
    return st.session_state[key] if key in st.session_state else _starting_value(key)


def write(settings: type[Settings], values: Mapping[str, Any]) -> None:
    """Move controls. Call it from a callback, or before they are drawn."""
    for name, new in values.items():
        st.session_state[_key(settings, name)] = specs(settings)[name].checked(new)


def follow(link: Mapping[str, str]) -> None:
    """Put every control where a link has it, or else at its default. Controls not met yet start there later."""
    st.session_state["link"] = dict(link)
    for key in _met():
        st.session_state[key] = _starting_value(key)


def as_link(classes: Iterable[type[Settings]] = (), values: Mapping[str, Any] | None = None) -> dict[str, str]:
    """The controls that are off their defaults, with `values` in place of those of `classes`. Free text is left out."""
    chosen = {key: st.session_state[key] for key in _met() if key in st.session_state}
    if values:
        chosen |= {_key(settings, name): values[name] for settings in classes for name in specs(settings)}
    link = {key: text for key, text in st.session_state.get("link", {}).items() if key not in chosen}
    for key, now in chosen.items():
        spec = _met()[key]
        if now != spec.default and (spec.kind is not str or spec.choices):
            link[key] = str(now).lower() if now is None or spec.kind is bool else str(now)
    return link


def _arguments(settings: type[Settings], name: str) -> dict[str, Any]:
    spec, key = specs(settings)[name], _key(settings, name)
    st.session_state.setdefault(key, value(settings, name))
    return {"label": spec.label, "help": spec.help, "key": key, "persist_state": "session"}


def _starting_value(key: str) -> Any:
    spec = _met()[key]
    with contextlib.suppress(KeyError, InputError):  # a link's bad value gives way to the default
        return spec.parsed(st.session_state["link"][key])
    return spec.default


def _met() -> dict[str, Spec]:
    return st.session_state.setdefault("controls", {})


def _key(settings: type[Settings], name: str) -> str:
    """Named for the class that declares the setting, so that classes which inherit it share one control."""
    owner = next(base for base in settings.__mro__ if name in inspect.get_annotations(base))
    key = f"{owner.__name__.removesuffix('Settings').lower()}.{name}"
    _met()[key] = specs(settings)[name]
    return key
