"""A refusal that one setting would lift."""

from collections.abc import Iterable, Mapping
from typing import Any

from engine.core.errors import InputError


class Question(InputError):
    """The data can be read in more than one way, and one setting says which.

    Attributes
    ----------
    setting : str
        The keyword to pass when you call again.
    options : dict
        Its possible values, each with a caption. Empty where the answer is free text.
    why : str
        The message without its advice.

    Examples
    --------
    >>> import pandas as pd
    >>> roads = pd.DataFrame({"from": ["a"], "to": ["b"], "distance": [4]})
    >>> try:
    ...     engine.Graph.from_pandas(roads)
    ... except engine.Question as question:
    ...     print(question.setting, list(question.options))
    distances [True, False]
    """

    why: str
    setting: str
    options: Mapping[Any, str]


def ask(why: str, setting: str, options: Mapping[Any, str] | Iterable[str]) -> Question:
    options = options if isinstance(options, Mapping) else {option: option for option in options}
    listed = ", ".join(repr(option) for option in list(options)[:12]) + (", ..." if len(options) > 12 else "")
    question = Question(f"{why} Set {setting}" + (f" to one of: {listed}." if options else "."))
    question.why, question.setting, question.options = why, setting, options
    return question


def only_answer(why: str, setting: str, options: Mapping[Any, str] | Iterable[str]) -> Any:
    """The answer, if there is just one; otherwise the question is raised."""
    question = ask(why, setting, options)
    if len(question.options) != 1:
        raise question
    return next(iter(question.options))


def quoted(value: object) -> str:
    """A user's value, short enough for a message."""
    text = "" if value is None else str(value)
    return repr(text if len(text) <= 60 else text[:57] + "...")
