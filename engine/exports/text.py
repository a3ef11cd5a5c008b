"""Tables, scores, the saved run and the script that repeats it."""

import io
import json
import pprint

from engine.core.result import Result
from engine.core.safe_csv import to_csv
from engine.explain import suspect_edges
from engine.exports.saved import save_run


def saved_run(result: Result) -> bytes:
    save_run(result, buffer := io.BytesIO())
    return buffer.getvalue()


def node_table(result: Result) -> bytes:
    return to_csv(result.nodes)


def edge_table(result: Result) -> bytes:
    return to_csv(result.edges)


def scores(result: Result) -> bytes:
    summary = {
        **result.scores,
        "k": result.k,
        "seconds": result.seconds,
        "notes": result.notes,
        "settings": result.settings,
    }
    return json.dumps(summary, indent=2).encode()


def script(result: Result) -> bytes:
    """Values go in as Python literals, so no text of the user's can become code."""
    if result.graph.recipe:
        head = f"import engine\n\ngraph = engine.from_recipe(\n{_literal(result.graph.recipe)}\n)"
    else:
        head = (
            "from pathlib import Path\n\nimport engine\n\n"
            "# The graph comes from the saved run: keep run.zip beside this script.\n"
            'graph = engine.load_run(Path(__file__).with_name("run.zip")).graph'
        )
    return (
        f'"""Repeats a Shoal run."""\n\n{head}\nsettings = {_literal(result.settings)}\n'
        "result = engine.cluster(graph, **settings)\n\nprint(result.scores)\nprint(result.nodes)\n"
    ).encode()


def _literal(value: object) -> str:
    return pprint.pformat(value, indent=4, sort_dicts=False)


def denoised_edges(result: Result, share: float) -> bytes:
    """The edge list without that share of its most suspect edges."""
    suspects = suspect_edges(result, round(share * result.graph.n_edges))
    return to_csv(result.edges[["source", "target", "weight"]].drop(index=suspects))
