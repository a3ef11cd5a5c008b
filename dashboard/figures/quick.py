"""What keeps charts quick, since the browser draws each one anew at every change."""

from typing import Any

import numpy as np

# Automatic margins make Plotly draw a chart twice.
FIXED = {"automargin": False}


def strokes(paths: np.ndarray, colour: str, width: float, **more: Any) -> dict[str, Any]:
    """Lines through (paths, points, 2) as one shape. A trace with gaps would cost a page element for each line."""
    template = "M" + "L".join(["%.6f,%.6f"] * paths.shape[1])
    path = (template * len(paths)) % tuple(paths.ravel())
    return {"type": "path", "path": path, "line": {"color": colour, "width": width}, "layer": "below", **more}
