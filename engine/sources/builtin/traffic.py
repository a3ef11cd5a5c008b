"""Simulated fishing traffic. Boats lie at a quay, steam to a ground, fish there and land, mostly at home."""

import numpy as np
import pandas as pd

from engine.core.graph import Graph
from engine.core.interpret.report import Report
from engine.sources.settings import VesselSettings
from engine.sources.vessels import encounters
from engine.sources.vessels.link import link, with_speeds

# Places are in km east and north of ORIGIN, on an imaginary coast.
ORIGIN = (44.0, -32.0)
PORTS = {"Grand Harbour": (0, 0), "North Quay": (6, 34), "South Sound": (10, -30), "Little Cove": (30, 52)}
SHARES = (0.52, 0.27, 0.14, 0.07)
QUAY_KM = (2.2, 1.1, 0.6, 0.4)  # how far the berths spread along the shore
GROUNDS = np.array([(28, 6), (36, -12), (30, 26), (48, 38), (52, 10), (40, -36)])
GROUND_KM = 4.0
TRIPS = 10
HOURS = 240


def simulate(nodes: int, roaming: float, seed: int) -> Graph:
    random = np.random.default_rng(seed)
    home = random.permutation(np.searchsorted(np.cumsum(SHARES), (np.arange(nodes) + 0.5) / nodes))
    east, north = _sail(home, roaming, random)
    km_per_degree = np.radians(encounters.EARTH_KM)
    hours = np.repeat(np.arange(HOURS), nodes)
    fixes = pd.DataFrame(
        {
            "node": np.tile(np.arange(nodes), HOURS),
            "window": hours * 6,
            "time": np.datetime64("2024-05-01", "us") + hours * np.timedelta64(1, "h"),
            "lat": ORIGIN[0] + north.ravel() / km_per_degree,
            "lon": ORIGIN[1] + east.ravel() / km_per_degree / np.cos(np.radians(ORIGIN[0])),
            "speed": np.nan,
        }
    )
    report = Report()
    report.note("The vessels, their tracks and their ports are simulated.")
    ids = [str(node) for node in range(nodes)]
    return link(with_speeds(fixes), ids, VesselSettings(), report, labels=np.array(list(PORTS))[home].tolist())


def _sail(home: np.ndarray, roaming: float, random: np.random.Generator) -> np.ndarray:
    """East and north of every boat at every hour: (2, hours, boats)."""
    ports, shape = np.array(list(PORTS.values()), dtype=float), (len(home), TRIPS)
    nearness = np.exp(-np.linalg.norm(ports[:, None] - GROUNDS, axis=2) / 12)  # (ports, grounds)
    ground = _draw(nearness[home], random)
    restless = random.beta(1, 2, (len(home), 1)) * 3 * roaming
    port = np.where(random.random(shape) < restless, random.choice(len(ports), shape), home[:, None])
    along = np.where(port == home[:, None], random.normal(size=(len(home), 1)), random.normal(size=shape))
    berth = ports[port] + random.normal(0, 0.25, (*shape, 2))
    berth[..., 1] += along * np.array(QUAY_KM)[port]
    hauls = GROUNDS[ground][:, :, None] + random.normal(0, GROUND_KM, (*shape, 2, 2))

    # Each trip has four waypoints: arrive at the berth, leave it, start fishing, stop fishing.
    places = np.concatenate([berth[:, :, None], berth[:, :, None], hauls], axis=2).reshape(len(home), -1, 2)
    legs = random.uniform((3, 5, 3, 12), (4, 12, 4, 24), (*shape, 4)).reshape(len(home), -1)
    times = legs.cumsum(axis=1) - random.uniform(4, 36, (len(home), 1))
    hours = np.arange(HOURS)
    tracks = [
        [np.interp(hours, when, where[:, axis]) for axis in (0, 1)] for when, where in zip(times, places, strict=True)
    ]
    return np.transpose(tracks, (1, 2, 0))


def _draw(odds: np.ndarray, random: np.random.Generator) -> np.ndarray:
    """For each row of odds, a choice for every trip."""
    bounds = odds.cumsum(axis=1) / odds.sum(axis=1, keepdims=True)
    return (random.random((len(odds), TRIPS, 1)) > bounds[:, None, :-1]).sum(axis=2)
