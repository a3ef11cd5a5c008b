"""A Python script that repeats a run. Values go in as literals, so no text of the user's can become code."""

import hashlib
import pprint

from engine.results.result import Result

_FROM_RECIPE = """\
import engine

settings = {settings}
graph = engine.from_recipe(
{recipe}
)"""

# The checksum is spelled out, so that it comes out the same under every later Shoal.
_FROM_SAVED_RUN = """\
import hashlib
from pathlib import Path

import engine

settings = {settings}

# The graph comes from the saved run: keep run.zip beside this script.
saved = engine.load_run(Path(__file__).with_name("run.zip"))
graph = saved.graph
content = ascii([part.tolist() for part in (graph.ids, *graph.edges, saved.clusters)])
checksum = "{checksum}"
if hashlib.sha256(content.encode()).hexdigest() != checksum or not settings.items() <= saved.settings.items():
    raise SystemExit("The run.zip beside this script is of another run. Save both files from the same one.")"""

_WHOLE = """\
\"""Repeats a Shoal run.\"""

{start}

result = engine.cluster(graph, **settings)

print(result.scores)
print(result.nodes)
"""


def repeating(result: Result) -> bytes:
    graph, settings = result.graph, _literal(result.settings)
    if graph.is_built_in:
        start = _FROM_RECIPE.format(settings=settings, recipe=_literal(graph.recipe))
    else:
        content = ascii([part.tolist() for part in (graph.ids, *graph.edges, result.clusters)])
        start = _FROM_SAVED_RUN.format(settings=settings, checksum=hashlib.sha256(content.encode()).hexdigest())
    return _WHOLE.format(start=start).encode()


def _literal(value: object) -> str:
    return pprint.pformat(value, indent=4, sort_dicts=False)
