"""`shoal app`: start the dashboard, on this machine only unless a classroom is asked for."""

import argparse
import os
import runpy
import secrets
import socket
import sys

import psutil

from engine.cli.app_folder import APP_FOLDER

CLASSROOM_UPLOAD_MB = 100
_UNMISTAKABLE = "abcdefghjkmnpqrstuvwxyz23456789"  # when read off a projector


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--port", type=int, help="The port to listen on. Default: the first free one from 8501.")
    parser.add_argument("--no-browser", action="store_true", help="Do not open a browser window.")
    parser.add_argument(
        "--classroom", action="store_true", help="Serve other machines too, behind a passcode that is printed."
    )
    parser.add_argument(
        "--address", default="0.0.0.0", help="With --classroom, the one address to listen on. Default: all."
    )
    parser.add_argument("--dask", metavar="ADDRESS", help="Run sweeps on this Dask scheduler's workers.")


def run(arguments: argparse.Namespace) -> None:
    sys.argv = ["streamlit", "run", str(APP_FOLDER / "app.py")]  # Streamlit reads .streamlit/ next to the script
    if arguments.port:
        sys.argv += ["--server.port", str(arguments.port)]
    if arguments.no_browser:
        sys.argv += ["--server.headless", "true"]
    if arguments.dask:
        os.environ["SHOAL_DASK"] = arguments.dask
    if arguments.classroom:
        os.environ["SHOAL_PASSCODE"] = os.environ.get("SHOAL_PASSCODE") or "".join(
            secrets.choice(_UNMISTAKABLE) for _ in range(8)
        )
        print(f"Passcode: {os.environ['SHOAL_PASSCODE']}", flush=True)
        sys.argv += ["--server.address", arguments.address, "--server.maxUploadSize", str(CLASSROOM_UPLOAD_MB)]
        # With no address to show, Streamlit would ask a service on the internet for this machine's.
        sys.argv += ["--browser.serverAddress", _shown_address(arguments.address)]
    runpy.run_module("streamlit", run_name="__main__")


def _shown_address(listening: str) -> str:
    if listening not in ("0.0.0.0", "::"):
        return listening
    own = (link.address for links in psutil.net_if_addrs().values() for link in links if link.family == socket.AF_INET)
    return next((address for address in own if not address.startswith(("127.", "169.254."))), "localhost")
