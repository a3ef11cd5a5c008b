"""`shoal app`: start the dashboard, on this machine only."""

import argparse
import runpy
import sys
from importlib.resources import files
from pathlib import Path


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--port", type=int, help="The port to listen on. Default: the first free one from 8501.")
    parser.add_argument("--no-browser", action="store_true", help="Do not open a browser window.")


def run(arguments: argparse.Namespace) -> None:
    package = Path(str(files("dashboard")))
    # The wheel holds app.py inside the package, a checkout beside it. Streamlit reads .streamlit/ next to the script.
    script = package / "app.py" if (package / "app.py").exists() else package.parent / "app.py"
    sys.argv = ["streamlit", "run", str(script)]
    if arguments.port:
        sys.argv += ["--server.port", str(arguments.port)]
    if arguments.no_browser:
        sys.argv += ["--server.headless", "true"]
    runpy.run_module("streamlit", run_name="__main__")
