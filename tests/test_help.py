"""Every public name explains itself in help(), its examples run, and editors see its settings."""

import doctest
import inspect
import re

import pytest

import engine
from engine import write_options
from engine.clustering.methods import METHODS
from engine.core.settings import specs

PUBLIC = write_options.public_names()


def section(value, title):
    found = re.search(rf"^{title}\n-+\n(.*?)(?=^\w[\w ]*\n---|\Z)", inspect.getdoc(value) or "", re.M | re.S)
    return found[1] if found else ""


@pytest.mark.parametrize("name", PUBLIC)
def test_help_gives_parameters_returns_and_an_example_that_runs(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    value = PUBLIC[name]
    assert ">>>" in section(value, "Examples")
    if inspect.isclass(value):
        assert issubclass(value, Exception) or section(value, "Attributes")
    else:
        entries = section(value, "Parameters") + section(value, "Other Parameters")
        described = {word for names in re.findall(r"^(\w[\w, ]*) :", entries, re.M) for word in names.split(", ")}
        signature = inspect.signature(value)
        assert described == set(signature.parameters)
        assert section(value, "Returns") or signature.return_annotation is None
    runner = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE)
    for examples in doctest.DocTestFinder().find(value, name, globs={"engine": engine}):
        assert runner.run(examples).failed == 0


def test_help_lists_every_methods_settings_with_their_defaults():
    listed = section(engine.cluster, "Other Parameters")
    for method in METHODS.values():
        for name, spec in specs(method.settings).items():
            assert f"{name} : {spec.allowed}, default {spec.default!r}" in listed


def test_the_typed_settings_are_in_step_with_their_declarations():
    written = write_options.TARGET.read_text(encoding="utf-8")
    assert written == write_options.options_source(), "run python -m engine.write_options"


def test_a_notebook_completes_settings():
    assert "learning_rate" in inspect.signature(engine.cluster).parameters
    assert "linkage" in inspect.signature(engine.coarsen).parameters
