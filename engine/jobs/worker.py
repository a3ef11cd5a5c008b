"""A worker process. It takes calls on standard input and answers on standard output, both from its own parent.

It is a module of its own because Streamlit puts the page in `__main__`, which a plain spawn would run again.
"""

import logging
import os
import pickle
import queue
import signal
import sys
import threading
import time
from typing import IO, Any

from engine.core.progress import Step
from engine.jobs.job import Call, Cancelled, State

SECONDS_BETWEEN_STEPS = 0.1


def send(pipe: IO[bytes], message: Any) -> None:
    pickle.dump(message, pipe, pickle.HIGHEST_PROTOCOL)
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


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent
    if "--polite" in sys.argv and hasattr(os, "nice"):
        os.nice(5)
    answers = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())  # what a library prints must not land among the answers
    calls: queue.Queue[Call] = queue.Queue()
    cancelled = threading.Event()
    last_sent, last_message = 0.0, ""

    def progress(step: Step) -> None:
        nonlocal last_sent, last_message
        if cancelled.is_set():
            raise Cancelled
        if step.message != last_message or time.monotonic() - last_sent > SECONDS_BETWEEN_STEPS:
            last_sent, last_message = time.monotonic(), step.message
            send(answers, (State.RUNNING, step))

    threading.Thread(target=listen, args=(calls, cancelled), daemon=True).start()
    while True:
        send(answers, calls.get().perform(progress))
