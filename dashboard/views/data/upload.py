"""Files from the user: a preview with the guessed mapping, and a build whenever they or their settings change."""

import re
import shutil
import tempfile
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import streamlit as st

from dashboard import escape
from dashboard.frame import controls, work, workspace
from engine.core.graph import Graph
from engine.core.interpret.question import Question
from engine.core.settings import Settings, specs
from engine.sources.any_source import Preview, build_graph, preview
from engine.sources.settings import KINDS, NO_COLUMN, SETTINGS, UNDER_WAY_KNOTS, VesselSettings

Files = Iterable[tuple[str, bytes]]  # names and contents

ROLES = {"graph": ("source", "target", "weight"), "vessels": ("vessel", "time", "lat", "lon", "speed"), "movielens": ()}
# These say what graph is wanted, and last from file to file. The rest say how to read one file, and go with it.
WISHES = {
    "graph": (),
    "vessels": (
        "radius_km", "window_minutes", "start", "end", "south", "north", "west", "east",
        "min_knots", "max_knots", "min_encounters", "home_km", "home_areas",
    ),
    "movielens": ("genres",),
}  # fmt: skip
PRESETS = {"The paper's rule": None, "Under way only": UNDER_WAY_KNOTS}


@dataclass
class Upload:
    origin: str  # the part of the page that it came from
    folder: Path
    graph_before: Graph | None
    paths: tuple[Path, ...] = ()
    answers: dict[str, Any] = field(default_factory=dict)  # how to read it, where the user has said
    built: dict[str, Any] | None = None  # the settings of the latest build

    def add(self, files: Files) -> None:
        """Put files where a worker can read them."""
        for name, content in files:
            safe = re.sub(r'[\0-\x1f/\\:*?"<>|]', "_", name)[-60:].strip(". ") or "file"
            path = self.folder / str(len(self.paths)) / safe
            path.parent.mkdir()
            path.write_bytes(content)
            self.paths += (path,)
        self.built = None


def uploader() -> None:
    _file_input(
        "A graph and its node table, AIS positions, or MovieLens ratings",
        "Edge lists, matrices, Excel, Parquet, GraphML, GEXF, GML, Pajek, Matrix Market, SIF or JSON; AIS tables or "
        "NMEA logs; any MovieLens release. Plain, gzip or zip. Files that are chosen together are read together.",
        lambda files: receive("files", files),
    )
    form("files")


def receive(origin: str, files: Files) -> None:
    """Take these files in place of the last ones."""
    leave()
    st.session_state["upload"] = Upload(origin, Path(tempfile.mkdtemp(dir=work.scratch_folder())), workspace.graph())
    st.session_state["upload"].add(files)


def leave() -> None:
    """Forget the last files, and whatever was being built."""
    work.forget("graph")
    if upload := st.session_state.pop("upload", None):
        shutil.rmtree(upload.folder, ignore_errors=True)


def form(origin: str) -> None:
    upload, graph = st.session_state.get("upload"), workspace.graph()
    if upload and graph and graph.recipe and graph is not upload.graph_before:  # an example has been loaded since
        leave()
        upload = None
    if upload is None or upload.origin != origin:
        work.watch("graph")
        return
    outcome = st.container()
    with outcome:
        seen = work.compute("Looking at the file", preview, upload.paths, patience=3, **upload.answers)
    if seen is None:
        return
    title = ", ".join(path.name for path in upload.paths[:3]) + ", ..." * (len(upload.paths) > 3)
    with st.expander(f"How it is read: {escape.markdown(title)}", expanded=True, icon=":material/table:"):
        _mapping(upload, seen)
    declared = SETTINGS[seen.kind]
    settings = {name: value for name, value in upload.answers.items() if name in (*specs(declared), "kind")}
    settings |= {name: controls.value(declared, name) for name in WISHES[seen.kind]}
    if settings != upload.built:
        upload.built = settings
        work.start("graph", "Building the graph", workspace.set_graph, build_graph, upload.paths, **settings)
    with outcome:
        _status(upload)


def _status(upload: Upload) -> None:
    """The build's progress or outcome, with a button for each answer if it asked a question."""
    question, graph = work.failure("graph"), workspace.graph()
    if isinstance(question, Question) and question.options:
        st.warning(escape.markdown(question.why), icon=":material/help:")
        with st.container(horizontal=True):
            for value, caption in list(question.options.items())[:40]:
                answer = {question.setting: value}
                st.button(escape.markdown(caption), f"answer {value}", on_click=upload.answers.update, args=(answer,))
    elif "graph" in work.slots():
        work.watch("graph")
    elif graph and graph is not upload.graph_before:
        st.success(f"Loaded. Nodes: {graph.n_nodes:,}. Edges: {graph.n_edges:,}.", icon=":material/check:")


def _file_input(label: str, help: str, take: Callable[[Files], None]) -> None:
    """It empties itself once its files are on disk, so that the next ones are not mixed with them."""
    key = f"{label} {st.session_state.setdefault('uploads', 0)}"

    def changed() -> None:
        if files := st.session_state[key]:
            st.session_state["uploads"] += 1
            take([(file.name, file.getvalue()) for file in files])

    st.file_uploader(label, accept_multiple_files=True, key=key, on_change=changed, help=help)


def in_rows(names: Sequence[str], draw: Callable[[str], Any], width: int = 6) -> None:
    for start in range(0, len(names), width):
        for column, name in zip(st.columns(width, vertical_alignment="bottom"), names[start:], strict=False):
            with column:
                draw(name)


def _mapping(upload: Upload, seen: Preview) -> None:
    declared = specs(SETTINGS[seen.kind])
    shown: list[str] = []
    if seen.rows is not None:
        st.dataframe(seen.rows, hide_index=True, row_height=28, height=38 + 28 * len(seen.rows))
        shown += [*ROLES[seen.kind], *(["label_column"] if seen.label_options else [])]

    def draw(name: str) -> None:
        spec = declared[name]
        options: Any = {True: "Yes", False: "No"} if spec.kind is bool else spec.choices
        if name in shown:
            columns = seen.label_options if name == "label_column" else list(seen.rows)  # type: ignore[arg-type]
            optional = {NO_COLUMN: "None"} if name in ("weight", "speed", "label_column") else {}
            options = {column: column for column in columns} | optional
        _answer(upload, name, spec.label, spec.help, options, seen.roles.get(name, spec.default))

    in_rows(shown, draw)
    with st.container(horizontal=True, vertical_alignment="center"):
        if seen.kind == "vessels":
            _preset()
        if wishes := WISHES[seen.kind]:
            with st.popover("Graph settings", icon=":material/tune:"):
                in_rows(wishes, lambda name: _wish(SETTINGS[seen.kind], name), 4 if len(wishes) > 1 else 1)
        with st.popover("Reading settings", icon=":material/rule:"):
            _answer(upload, "kind", "Content", "What the files hold.", KINDS, seen.kind)
            in_rows([name for name in declared if name not in (*shown, *wishes)], draw, 3)
        with st.popover("Add files", icon=":material/add:"):
            _file_input("A node table, the movie file or more positions", "Read with those already here.", upload.add)
        st.button(
            "Build again",
            on_click=setattr,
            args=(upload, "built", None),
            help="After Stop, for example.",
            type="tertiary",
        )


def _answer(upload: Upload, name: str, label: str, help: str, options: Mapping[Any, str] | None, guess: Any) -> None:
    """A control that shows Shoal's guess until the user says otherwise. Clearing it goes back to the guess."""
    key = f"reading {name}"

    def changed() -> None:
        upload.answers.pop(name, None)
        if st.session_state[key] not in (None, ""):
            upload.answers[name] = st.session_state[key]

    value = upload.answers.get(name, guess)
    st.session_state[key] = value if options is None or value in options else None
    shared: dict[str, Any] = {"key": key, "help": help, "on_change": changed, "placeholder": "Automatic"}
    if options is None:
        st.text_input(label, value=None, **shared)
    else:
        st.selectbox(label, list(options), index=None, format_func=options.__getitem__, **shared)


def _wish(settings: type[Settings], name: str) -> None:
    unset: dict[str, Any] = {"placeholder": "No limit"} if specs(settings)[name].optional else {}
    controls.widget(settings, name, **unset)


def _preset() -> None:
    def changed() -> None:
        controls.write(VesselSettings, {"min_knots": PRESETS.get(st.session_state["vessel_preset"])})

    least = controls.value(VesselSettings, "min_knots")
    st.session_state["vessel_preset"] = next((name for name, knots in PRESETS.items() if knots == least), None)
    st.segmented_control(
        "Which encounters count",
        list(PRESETS),
        key="vessel_preset",
        on_change=changed,
        label_visibility="collapsed",
        help=f"The paper counts vessels moored side by side. Under way leaves out those below {UNDER_WAY_KNOTS} knots.",
    )
