"""Functions for workers to run."""

import os
import time
from pathlib import Path

from engine import InputError
from engine.core.progress import Step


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
