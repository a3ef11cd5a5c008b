"""Where the app's own files are."""

from pathlib import Path

_PACKAGE = Path(__file__).parent
ROOT = _PACKAGE if (_PACKAGE / "app.py").exists() else _PACKAGE.parent  # the wheel's layout, or a checkout's
ASSETS = ROOT / "assets"
