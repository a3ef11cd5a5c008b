"""Where app.py is, with pages/, assets/ and .streamlit/ beside it."""

from pathlib import Path

_CHECKOUT = Path(__file__).parents[2]
_IN_WHEEL = _CHECKOUT / "dashboard"

APP_FOLDER = _IN_WHEEL if (_IN_WHEEL / "app.py").exists() else _CHECKOUT
