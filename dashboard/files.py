"""Where the app's own files are."""

from engine.cli.app_folder import APP_FOLDER

ASSETS = APP_FOLDER / "assets"
