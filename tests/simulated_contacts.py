"""Simulated contacts among fleets with planted events, and what a timeline should find in them."""

import numpy as np
import pandas as pd

DAYS = 10
EVENTS = [(3, "merge"), (6, "split")]
DEFECTION_DAY = 5


def contacts(seed, events=True, sizes=(40, 30, 30, 70, 50, 30), degree=7.0, mixing=0.25, presence=0.9):
    """An edge table, each node's fleet on each day, and the nodes that defect."""
    random, home = np.random.default_rng(seed), np.repeat(np.arange(len(sizes)), sizes)
    fleets, defectors = np.tile(home, (DAYS, 1)), np.flatnonzero(home == 0)[: 3 * events]
    if events:
        fleets[3:, home == 2] = 1
        fleets[6:, np.flatnonzero(home == 3)[: int(0.45 * sizes[3])]] = len(sizes)
        fleets[DEFECTION_DAY:, defectors] = len(sizes) - 1
    activity, days = random.gamma(8, 1 / 8, len(home)), []
    for day, fleet in enumerate(fleets):
        about = activity * (random.random(len(home)) < presence)
        within = (fleet[:, None] == fleet) / np.bincount(fleet)[fleet]
        rate = degree * np.outer(about, about) * ((1 - mixing) * within + mixing / len(home))
        counts = np.triu(random.poisson(rate), 1)
        source, target = np.nonzero(counts)
        time = pd.Timestamp("2024-03-04 12:00") + pd.Timedelta(days=day)
        days.append(pd.DataFrame({"source": source, "target": target, "weight": counts[source, target], "time": time}))
    return pd.concat(days, ignore_index=True), fleets, defectors
