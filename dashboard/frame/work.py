"""Running engine calls in worker processes, so that no widget or page change interrupts them."""

import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

import cachetools
import streamlit as st

from dashboard import escape
from dashboard.frame import hosting, workers
from engine.core.cache import call_key, size_in_bytes
from engine.jobs import Call, Job, State

R = TypeVar("R")

SECONDS_BETWEEN_LOOKS = 1.0 if hosting.CLASSROOM else 0.3


@dataclass
class Slot:
    """A named place for one job that the user started, such as "train"."""

    job: Job
    title: str
    on_done: Callable[[Any], None]


def start(
    slot: str, title: str, on_done: Callable[[Any], None], function: Callable[..., Any], /, *args: Any, **kwargs: Any
) -> None:
    """Start a job in place of the slot's last one. `on_done` gets its result, on whichever page the user then is."""
    forget(slot)
    slots()[slot] = Slot(workers.submit(Call(function, args, kwargs)), title, on_done)


def forget(slot: str) -> None:
    if slot in slots():
        slots().pop(slot).job.cancel()


def slots() -> dict[str, Slot]:
    """By slot: jobs under way, and failed ones until the slot is used again."""
    return st.session_state.setdefault("slots", {})


def running(slot: str) -> bool:
    return slot in slots() and not slots()[slot].job.error


def failure(slot: str) -> Exception | None:
    return slots()[slot].job.error if slot in slots() else None


def collect() -> None:
    """Hand over the results of jobs that have ended, and of those that these start and that end at once."""
    while ended := [slot for slot, held in slots().items() if held.job.state in (State.DONE, State.CANCELLED)]:
        held = slots().pop(ended[0])
        if held.job.state is State.DONE:
            held.on_done(held.job.result)


def watch(slot: str, draw_partial: Callable[[Any], None] | None = None) -> None:
    """Show the slot's job: its progress and a Stop button, or why it failed."""
    if error := failure(slot):
        show_error(error)
    elif slot in slots():
        _progress(slots()[slot].job, f"stop {slot}", draw_partial)


@st.fragment(run_every=1.0)
def watch_from_afar(jobs: dict[str, Job]) -> None:
    """A line for each titled job, for pages other than its own."""
    for title, job in jobs.items():
        if job.wait(0):
            st.rerun()
        st.caption(f":material/hourglass_top: {escape.markdown(title)}: {job.step.fraction:.0%}")


def compute(title: str, function: Callable[..., R], /, *args: Any, patience: float = 1.0, **kwargs: Any) -> R | None:
    """What a view needs, remembered by content. While it is under way, or if it failed, say so and return None.

    A call that ends within `patience` seconds is simply returned. A new call under a title cancels the one before.
    """
    results = st.session_state.setdefault("computed", cachetools.LRUCache(hosting.SESSION_BYTES, getsizeof=_size))
    latest: dict[str, tuple[str, Job]] = st.session_state.setdefault("computing", {})
    key = call_key(function, *args, **kwargs)
    if key in results:
        return results[key]
    if title not in latest or latest[title][0] != key or latest[title][1].state is State.CANCELLED:
        if title in latest:
            latest[title][1].cancel()
        latest[title] = key, workers.submit(Call(function, args, kwargs))
        latest[title][1].wait(min(patience, 0.2) if hosting.CLASSROOM else patience)
    job = latest[title][1]
    if job.state is State.DONE:
        results[key] = latest.pop(title)[1].result
        return job.result
    if job.error:
        show_error(job.error)
        st.button("Try again", key=f"retry {title}", on_click=latest.__delitem__, args=(title,))
    else:
        _waiting(job, title)
    return None


def on_demand(function: Callable[..., R], /, *args: Any) -> Callable[[], R]:
    """For a download button: its file is made in a worker, and only when the button is pressed."""
    pool, owner = workers.pool(), workers.owner()

    def make() -> R:
        job = pool.submit(Call(function, args), owner)
        job.wait()
        if job.error:
            raise job.error
        return job.result

    return make


def show_error(error: Exception) -> None:
    st.error(escape.markdown(error), icon=":material/error:")


def scratch_folder() -> Path:
    """This session's own folder, for uploads that workers must read. It goes when the session does."""
    if "scratch" not in st.session_state:
        st.session_state["scratch"] = tempfile.TemporaryDirectory(prefix="shoal-")
    return Path(st.session_state["scratch"].name)


def _size(value: Any) -> int:
    return min(size_in_bytes(value), hosting.SESSION_BYTES // 4)  # a page's largest results must fit side by side


@st.fragment(run_every=SECONDS_BETWEEN_LOOKS)
def _progress(job: Job, key: str, draw_partial: Callable[[Any], None] | None) -> None:
    if job.wait(0):
        st.rerun()
    step = job.step
    with st.container(horizontal=True, vertical_alignment="center"):
        st.progress(min(step.fraction, 1.0), escape.markdown(step.message))
        st.button("Stop", key=key, icon=":material/stop:", on_click=job.cancel)
    if draw_partial and step.partial is not None:
        draw_partial(step.partial)


@st.fragment(run_every=SECONDS_BETWEEN_LOOKS)
def _waiting(job: Job, title: str) -> None:
    if job.wait(0):
        st.rerun()
    st.progress(min(job.step.fraction, 1.0), f"{title}. {job.step.message}" if job.state is State.WAITING else title)
