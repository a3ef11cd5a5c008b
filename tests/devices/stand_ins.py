"""Checks that fail as a GPU can, for a process of their own. They load no slow library."""

import os
import time


def passing(device):
    print("noise with no line break", end="")


def without_kernels(device):
    raise RuntimeError("CUDA error: no kernel image is available for execution on the device\nFor debugging, ...")


def aborting(device):
    os._exit(134)


def hanging(device):
    time.sleep(60)
