"""Long work runs in warm worker processes: torch stays out of the server, and a crash costs one job."""

from engine.jobs.job import Job, State
from engine.jobs.pool import WorkerPool

__all__ = ["Job", "State", "WorkerPool"]
