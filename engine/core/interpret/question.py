"""A refusal that one setting would lift."""

from collections.abc import Iterable, Mapping
from typing import Any

from engine.core.errors import InputError


class Question(InputError):
    """The file can be read in more than one way. `options` maps values of `setting` to their captions."""

    why: str  # the message without its advice
    setting: str
    options: Mapping[Any, str]


def ask(why: str, setting: str, options: Mapping[Any, str] | Iterable[str]) -> Question:
    options = options if isinstance(options, Mapping) else {option: option for option in options}
    listed = ", ".join(repr(option) for option in list(options)[:12]) + (", ..." if len(options) > 12 else "")
    question = Question(f"{why} Set {setting}" + (f" to one of: {listed}." if options else "."))
    question.why, question.setting, question.options = why, setting, options
    return question


def quoted(value: object) -> str:
    """A user's value, short enough for a message."""
    text = "" if value is None else str(value)
    return repr(text if len(text) <= 60 else text[:57] + "...")
