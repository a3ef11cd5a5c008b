"""A worker process. It takes calls on standard input and answers on standard output, both from its own parent.

It is a module of its own because Streamlit puts the page in `__main__`, which a plain spawn would run again.
"""

import inspect
import logging
import os
import pickle
import queue
import signal
import sys
import threading
import time
from typing import IO, Any

from engine.errors import InputError
from engine.jobs.job import Call, State
from engine.progress import Step

SECONDS_BETWEEN_STEPS = 0.1


class Cancelled(BaseException):
    """Not an Exception, so that no handler in the work swallows it."""


def send(pipe: IO[bytes], message: Any) -> None:
    pipe.write(pickle.dumps(message, pickle.HIGHEST_PROTOCOL))
    pipe.flush()


def listen(calls: queue.Queue[Call], cancelled: threading.Event) -> None:
    """Pass calls on; None asks to cancel. The pipe closes when the parent ends, however it ends, and so do we."""
    try:
        while True:
            message = pickle.load(sys.stdin.buffer)
            if message is None:
                cancelled.set()
            else:
                cancelled.clear()
                calls.put(message)
    except EOFError:
        os._exit(0)
    except BaseException:
        logging.exception("A job could not be read")
        os._exit(1)


def perform(call: Call, cancelled: threading.Event, answers: IO[bytes]) -> tuple[State, Any]:
    last_sent, last_message = 0.0, ""

    def progress(step: Step) -> None:
        nonlocal last_sent, last_message
        if cancelled.is_set():
            raise Cancelled
        if step.message != last_message or time.monotonic() - last_sent > SECONDS_BETWEEN_STEPS:
            last_sent, last_message = time.monotonic(), step.message
            send(answers, (State.RUNNING, step))

    watched = {"progress": progress} if "progress" in inspect.signature(call.function).parameters else {}
    try:
        return State.DONE, call.function(*call.args, **call.kwargs, **watched)
    except Cancelled:
        return State.CANCELLED, None
    except InputError as refusal:
        return State.FAILED, refusal.with_traceback(None)
    except MemoryError:
        return State.FAILED, RuntimeError("There was not enough memory for this job.")
    except Exception as fault:
        logging.exception("A job failed")
        return State.FAILED, RuntimeError(f"This job hit a fault in Shoal ({type(fault).__name__}). See the terminal.")


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent
    answers = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())  # what a library prints must not land among the answers
    calls: queue.Queue[Call] = queue.Queue()
    cancelled = threading.Event()
    threading.Thread(target=listen, args=(calls, cancelled), daemon=True).start()
    while True:
        send(answers, perform(calls.get(), cancelled, answers))
