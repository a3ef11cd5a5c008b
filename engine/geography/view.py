"""Mercator's projection, in degrees of longitude, and the part of it that a map shows."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from engine.sources.vessels.encounters import EARTH_KM

MAX_LATITUDE = 85.0
MIN_WIDTH_KM = 6.0
MARGIN = 1.15
STRAYS = 0.01  # this share of the points on each side may lie outside a fitted view
KM_IN_A_DEGREE = np.radians(EARTH_KM)


def northing(lat: Any) -> Any:
    return np.degrees(np.arcsinh(np.tan(np.radians(np.clip(lat, -MAX_LATITUDE, MAX_LATITUDE)))))


def latitude(y: Any) -> Any:
    return np.degrees(np.arctan(np.sinh(np.radians(y))))


@dataclass(frozen=True)
class View:
    """`x` is a longitude, and may pass 180 where the view spans the date line."""

    x: float
    y: float
    width: float
    height: float

    @classmethod
    def fitted(cls, lon: Any, lat: Any, aspect: float = 1.8) -> "View":
        """Around these points, less a few strays. The world is cut where there is the widest gap between them."""
        degrees = np.unique(np.floor(lon))
        cut = degrees[(np.diff(degrees, append=degrees[0] + 360).argmax() + 1) % len(degrees)]
        (west, east), (south, north) = _extent((np.asarray(lon) - cut) % 360 + cut), _extent(northing(np.asarray(lat)))
        y = (south + north) / 2
        least = MIN_WIDTH_KM / KM_IN_A_DEGREE / np.cos(np.radians(latitude(y)))
        width = float(max(MARGIN * (east - west), MARGIN * (north - south) * aspect, least))
        return cls((west + east) / 2, y, width, width / aspect)

    @property
    def x_range(self) -> tuple[float, float]:
        return self.x - self.width / 2, self.x + self.width / 2

    @property
    def y_range(self) -> tuple[float, float]:
        return self.y - self.height / 2, self.y + self.height / 2

    def easting(self, lon: Any) -> Any:
        return (lon - self.x + 180) % 360 - 180 + self.x

    def project(self, places: Any) -> tuple[np.ndarray, np.ndarray]:
        """Of a table with lon and lat."""
        return self.easting(places["lon"].to_numpy(float)), northing(places["lat"].to_numpy(float))

    def holds(self, x: Any, y: Any, share: float = 1.0) -> Any:
        return (np.abs(x - self.x) <= share * self.width / 2) & (np.abs(y - self.y) <= share * self.height / 2)

    def scale_bar(self) -> tuple[list[float], float, str]:
        """Its two ends, its height on the map and its caption. It is true at its own latitude."""
        left, y = self.x - 0.46 * self.width, self.y - 0.44 * self.height
        km_per_unit = KM_IN_A_DEGREE * np.cos(np.radians(latitude(y)))
        most = 0.2 * self.width * km_per_unit
        power = 10 ** np.floor(np.log10(most))
        km = max(step * power for step in (1, 2, 5) if step * power <= most)
        return [left, left + km / km_per_unit], y, f"{km:,g} km"


def _extent(values: np.ndarray) -> tuple[float, float]:
    low, high = np.quantile(values, [STRAYS, 1 - STRAYS], method="nearest")
    reach = 0.1 * (high - low)
    return float(max(values.min(), low - reach)), float(min(values.max(), high + reach))
