"""The server's one pool of workers, shared by all sessions."""

import os
import queue
import threading
import time
from collections.abc import Mapping
from typing import Any

import streamlit as st
from streamlit import runtime
from streamlit.runtime.scriptrunner import get_script_run_ctx

from dashboard.frame import hosting
from engine import warm_up
from engine.clustering import cluster
from engine.core.graph import Graph
from engine.core.progress import Step
from engine.jobs import Call, Executor, Job, State, WorkerPool
from engine.jobs.dask_cluster import DaskCluster
from engine.jobs.job import Cancelled

SECONDS_AWAY = 10  # a session that has been gone this long loses its jobs

_watched: queue.SimpleQueue[Job] = queue.SimpleQueue()


@st.cache_resource(show_spinner=False, on_release=WorkerPool.close)
def pool() -> WorkerPool:
    cores = max(2, min(os.cpu_count() or 2, 16))
    workers = (
        WorkerPool(cores, threads=1, memory_share=0.6 / cores, polite=True, is_shared=_is_public)
        if hosting.CLASSROOM
        else WorkerPool(4, is_shared=_is_public, apart=["engine.drawing.projection"])
    )
    for _ in range(cores if hosting.CLASSROOM else 1):
        workers.warm_up(Call(warm_up.clustering), cluster.__module__)
    threading.Thread(target=_end_jobs_of_closed_tabs, daemon=True).start()
    return workers


@st.cache_resource(show_spinner="Connecting to the Dask cluster")
def sweep_executor() -> Executor:
    return DaskCluster(hosting.DASK_ADDRESS) if hosting.DASK_ADDRESS else pool()


def owner() -> str:
    context = get_script_run_ctx()
    return context.session_id if context else ""


def submit(call: Call) -> Job:
    job = pool().submit(call, owner())
    _watched.put(job)
    return job


def coordinate(call: Call) -> Job:
    """Run, in a thread of the server, a call that only hands out other jobs and waits for them."""
    job = Job(owner())

    def progress(step: Step) -> None:
        if job.wait(0):
            raise Cancelled
        job.report(State.RUNNING, step)

    threading.Thread(target=lambda: job.end(*call.perform(progress)), daemon=True).start()
    _watched.put(job)
    return job


def _end_jobs_of_closed_tabs() -> None:
    last_seen: dict[Job, float] = {}
    while True:
        time.sleep(1)
        now = time.monotonic()
        last_seen |= {_watched.get(): now for _ in range(_watched.qsize())}
        last_seen = {job: now if _is_open(job.owner) else then for job, then in last_seen.items() if not job.wait(0)}
        for job, then in last_seen.items():
            if now - then > SECONDS_AWAY:
                job.cancel()


def _is_open(session: str) -> bool:
    return not runtime.exists() or runtime.get_instance().is_active_session(session)


def _is_public(call: Call) -> bool:
    """Whether everybody may have the result: no file and no user's graph goes into it."""

    def public(value: Any) -> bool:
        if isinstance(value, Graph):
            return value.recipe is not None
        if isinstance(value, Mapping | list | tuple):
            return all(map(public, value.values() if isinstance(value, Mapping) else value))
        return public(value.graph) if hasattr(value, "graph") else not isinstance(value, os.PathLike | bytes)

    return public([call.args, call.kwargs])
