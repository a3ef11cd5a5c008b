"""Widgets made from the engine's settings declarations. Their values last for the session, across pages."""

import inspect
from collections.abc import Mapping
from typing import Any, TypeVar

import streamlit as st

from engine.settings import Settings, specs

S = TypeVar("S", bound=Settings)


def widget(settings: type[Settings], name: str, **overrides: Any) -> Any:
    """Draw one setting's control and return its value. `overrides` go to the Streamlit widget."""
    spec = specs(settings)[name]
    key = _key(settings, name)
    st.session_state.setdefault(key, spec.default)
    shared = {"label": spec.label, "help": spec.help, "key": key, "persist_state": "session"}
    if spec.choices:
        return st.selectbox(**{"options": list(spec.choices), "format_func": spec.choices.get, **shared, **overrides})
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


def widgets(settings: type[Settings], *names: str) -> None:
    """Draw the named settings' controls, or all of them."""
    for name in names or specs(settings):
        widget(settings, name)


def read(settings: type[S]) -> S:
    """The settings as the controls stand, on whichever pages they are."""
    return settings(**{name: value(settings, name) for name in specs(settings)})


def value(settings: type[Settings], name: str) -> Any:
    return st.session_state.get(_key(settings, name), specs(settings)[name].default)


def write(settings: type[Settings], values: Mapping[str, Any]) -> None:
    """Move controls. Call it from a callback, or before they are drawn."""
    for name, new in values.items():
        st.session_state[_key(settings, name)] = specs(settings)[name].checked(new)


def _key(settings: type[Settings], name: str) -> str:
    """Named for the class that declares the setting, so that classes which inherit it share one control."""
    owner = next(base for base in settings.__mro__ if name in inspect.get_annotations(base))
    return f"{owner.__name__.removesuffix('Settings').lower()}.{name}"
