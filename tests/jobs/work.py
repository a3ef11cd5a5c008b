"""Functions for workers to run."""

import os
import sys
import time
from pathlib import Path

from engine import InputError
from engine.core.progress import Step
from engine.numerics.ownership import this_process


def pid():
    print("noise on standard output")
    return os.getpid()


def tally(path, note=""):
    with Path(path).open("a") as file:
        file.write(f"{note}\n")
    return note


def until(path, progress):
    while not Path(path).exists():
        progress(Step(0.5, "Waiting"))
        time.sleep(0.01)
    return os.getpid()


def on_gpu(gpus, function=pid, *args):
    """Stands in for a run on a machine with this many GPUs."""
    this_process.claim(gpus)
    this_process.has_context = False  # there is no memory to give back, so torch need not load
    return function(*args)


def until_file(path):
    return until(path, lambda step: None)


def break_context():
    this_process.is_broken = True
    raise InputError("The GPU stopped working.")


def hold(size):
    held = b"x" * size
    time.sleep(0.3)
    return len(held)


def standard_input():
    return sys.stdin.read()


def threads():
    from engine.numerics.threads import thread_count

    return thread_count()


def refuse():
    raise InputError("Line 3 is wrong.")


def break_down():
    raise KeyError("secret detail")


def hog():
    held = b"x" * 600_000_000
    time.sleep(30)
    return len(held)


def sleep():
    time.sleep(100)


def abort():
    os._exit(9)
