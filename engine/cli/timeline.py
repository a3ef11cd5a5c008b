"""`shoal timeline`: cluster a graph period by period, and write how its clusters change."""

import argparse
from pathlib import Path

from engine.cli import common
from engine.exports.timelines import FILES, timeline_file
from engine.exports.whole_files import write_together
from engine.sources.any_source import build_graph
from engine.sources.settings import GraphSettings, MovieLensSettings, VesselSettings
from engine.temporal.build import timeline
from engine.temporal.settings import TimelineSettings

MAX_EVENTS_PRINTED = 30
_READING = GraphSettings, VesselSettings, MovieLensSettings


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "Give it the file that has the times: the edge list that `shoal build` writes has none."
    parser.add_argument("graph", type=Path, help="AIS positions, ratings, a dynamic GEXF or an edge list with times.")
    parser.add_argument("--labels", type=Path, help="A node table with labels, names or attributes.")
    parser.add_argument("--out", type=Path, default=Path("timeline"), help="The folder to write. Default: timeline.")
    common.add_flags(parser, TimelineSettings)
    common.add_flags(parser.add_argument_group("reading the file, as for `shoal build`"), *_READING)


def run(arguments: argparse.Namespace) -> None:
    settings = TimelineSettings(**common.given(arguments, TimelineSettings))
    common.protect_inputs(arguments, FILES)
    with common.progress_bar() as progress:
        graph = build_graph(arguments.graph, labels=arguments.labels, **common.given(arguments, *_READING))
        common.print_reading(graph)
        days = timeline(graph, progress=progress, **settings.as_dict())
    write_together(arguments.out, ((name, timeline_file(days, name)) for name in FILES))
    print(*days.notes, f"{len(days.periods)} periods of {days.settings['every']}, {days.n_clusters} clusters", sep="\n")
    for period, told in zip(days.happenings["period"], days.events["description"][:MAX_EVENTS_PRINTED], strict=False):
        print(f"{days.captions[period]}  {told}")
    print(f"{len(days.events):,} events and {len(days.moves):,} moves. Wrote {', '.join(FILES)} to {arguments.out}")
