"""The way back from a cluster that was split: every graph that the open one was made from."""

import itertools

import streamlit as st

from dashboard import escape
from dashboard.frame import page, titles, workspace
from dashboard.frame.state import tab
from dashboard.storage.entries import GraphEntry
from engine.core.shortening import shortened

MAX_CAPTION = 32


def show() -> None:
    chain = _chain()
    if len(chain) < 2:
        return
    *earlier, current = [escape.markdown(shortened(caption, MAX_CAPTION)) for caption in _captions(chain)]
    with page.status_line().container(horizontal=True, vertical_alignment="center", gap="xsmall", key="strip_trail"):
        for entry, caption in zip(chain, earlier, strict=False):
            st.button(
                f":primary[{caption}] ›",
                key=f"trail {entry.id}",
                type="tertiary",
                on_click=workspace.reporting()(workspace.open_graph),
                args=(entry,),
            )
        st.markdown(f"**{current}**", width="content")


def _chain() -> list[GraphEntry]:
    """The first graph first, and the open one last."""
    chain, entry = [], tab().graph_entry
    while entry:
        chain.append(entry)
        entry = tab().library.graph_entry(entry.parent)
    return chain[::-1]


def _captions(chain: list[GraphEntry]) -> list[str]:
    """Each title without what it repeats of the one before."""
    captions = [chain[0].title]
    for parent, entry in itertools.pairwise(chain):
        own, endings = titles.without_noise(entry.title), (parent.title, parent.first_title)
        if own == titles.without_noise(parent.title):
            captions.append(entry.title.removeprefix(own).strip() or "without noise")
        else:
            parts = [own.removesuffix(f" of {titles.without_noise(ending)}") for ending in endings]
            captions.append(min(parts, key=len))
    return captions
