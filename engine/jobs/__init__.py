"""Long work runs behind one executor interface: torch stays out of the server, and a crash costs one job."""

from engine.jobs import dask_cluster
from engine.jobs.job import Call, Executor, Job, State
from engine.jobs.pool import WorkerPool

__all__ = ["Call", "Executor", "Job", "State", "WorkerPool", "dask_cluster"]
