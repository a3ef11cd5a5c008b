"""The user's graphs, each with its runs and studies."""

import streamlit as st

from dashboard import escape
from dashboard.frame import hosting, page, runs, teaching, titles, work, workspace
from dashboard.frame.state import tab
from dashboard.storage import passes
from dashboard.storage.entries import GraphEntry, RunEntry, StudyEntry
from dashboard.storage.library import size_as_text
from dashboard.views.library import common

GRAPHS_A_PAGE = 10


def space() -> None:
    library = tab().library
    used = library.used_bytes()
    where = (
        f"It belongs to this browser, and is deleted {passes.DAYS_KEPT} days after your last visit."
        if hosting.CLASSROOM
        else f"It is kept in {escape.markdown(library.folder)} until you delete it."
    )
    st.markdown(f"**{size_as_text(used)}** of {size_as_text(library.max_bytes)} used. {where}")
    if used > 0.9 * library.max_bytes:
        st.warning("The workspace is nearly full. Nothing is deleted for you: what does not fit is not saved.")


def show() -> None:
    entries = sorted(tab().library.graphs(), key=lambda entry: -entry.created)
    if not entries:
        st.info("Nothing is here yet. Each graph that you load is kept, with its runs.")
        page.link("Data", "Upload, build or pick a graph")
    count = st.session_state.setdefault("graphs listed", GRAPHS_A_PAGE)
    for entry in entries[:count]:
        with st.container(border=True, key=f"graph_{entry.id}", gap="xsmall"):
            _graph(entry, {other.id: other.title for other in entries}.get(entry.parent or ""))
    if len(entries) > count:
        more = {"graphs listed": count + GRAPHS_A_PAGE}
        st.button(f"Show older graphs ({len(entries) - count:,})", on_click=st.session_state.update, args=(more,))


def _graph(entry: GraphEntry, parent: str | None) -> None:
    library, title = tab().library, escape.markdown(entry.title)
    its_runs, its_studies = library.runs(entry.id), library.studies(entry.id)
    sweeps = sum(study.page == "Sweep" for study in its_studies)
    timelines = sum(study.page == "Timeline" for study in its_studies)
    comparisons = len(its_studies) - sweeps - timelines
    contents = common.counted({"run": len(its_runs), "comparison": comparisons, "sweep": sweeps, "timeline": timelines})

    def delete() -> None:
        work.forget_graph(entry.id)
        library.delete_graph(entry)

    with st.container(horizontal=True, vertical_alignment="center"):
        st.container().markdown(f"**{title}**" + (" :blue-badge[Current]" if entry.id == tab().graph_id else ""))
        if st.button("Open", key=f"open {entry.id}", help="With the run and settings that you left it with."):
            workspace.open_graph(entry)
            st.switch_page(page.script("Clusters" if its_runs else "Data"))
        common.rename_button(
            entry.id, entry.title, lambda name: library.update_graph(entry.id, title=name or entry.first_title)
        )
        if hosting.CLASSROOM and teaching.is_lecturer() and not hosting.shared_library().graph_entry(entry.shared_id):
            warning = f"Everybody in the class can then open **{title}**, with its labels and all its columns."
            common.confirmed_button(f"share {entry.id}", "Share", warning, "Share it", lambda: teaching.share(entry))
        warning = f"Delete **{title}**{contents and f', with its {contents}'}? This cannot be undone."
        common.confirmed_button(f"delete {entry.id}", "Delete", warning, "Delete the graph", delete)
    origin = f" Made from {escape.markdown(parent)}." if parent else ""
    size = size_as_text(library.used_bytes(entry.id))
    st.caption(f"{entry.nodes:,} nodes, {entry.edges:,} edges. {size}. Added {common.when(entry.created)}.{origin}")
    if contents:
        listing = st.expander(contents, entry.id == tab().graph_id, key=f"contents {entry.id}", on_change="rerun")
        if listing.open:
            with listing, st.container(gap="xsmall"):
                for run in reversed(its_runs.values()):
                    _run(entry, run)
                for study in its_studies:
                    _study(entry, study)


def _run(entry: GraphEntry, run: RunEntry) -> None:
    library, key, title = tab().library, f"{entry.id} run {run.number}", escape.markdown(titles.of_run(run))
    with st.container(horizontal=True, vertical_alignment="center"):
        st.container().markdown(f"{title} :gray[· {common.when(run.created)}]")
        if st.button("Open", key=f"open {key}", type="tertiary", help="With its settings."):
            workspace.open_graph(entry)
            runs.show(run.number)
            st.switch_page(page.script("Clusters"))
        common.rename_button(key, run.name, lambda name: library.update_run(run, name=name))
        warning = f"Delete **{title}**, with its clusters' names? This cannot be undone."
        common.confirmed_button(f"delete {key}", "Delete", warning, "Delete the run", lambda: library.delete_run(run))


def _study(entry: GraphEntry, study: StudyEntry) -> None:
    library, title = tab().library, escape.markdown(study.title)
    with st.container(horizontal=True, vertical_alignment="center"):
        st.container().markdown(f"{title} :gray[· {common.when(study.updated)}]")
        if st.button("Open", key=f"open {study.id}", type="tertiary", help="With its settings."):
            workspace.open_graph(entry)
            tab().settings = dict(study.settings)
            st.switch_page(page.script(study.page))
        common.rename_button(study.id, study.title, lambda name: library.rename_study(study, name or study.title))
        warning = f"Delete **{title}**? This cannot be undone."
        common.confirmed_button(
            f"delete {study.id}", "Delete", warning, "Delete it", lambda: library.delete_study(study)
        )
