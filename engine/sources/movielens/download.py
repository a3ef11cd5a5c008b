"""Fetching a MovieLens release from GroupLens, when the user asks for it."""

import hashlib
import http.client
import os
import re
import tempfile
import urllib.request
from pathlib import Path
from typing import Any

from engine.core.errors import InputError
from engine.core.graph import Graph
from engine.core.progress import Progress, Step, portion, silent

GROUPLENS = "https://files.grouplens.org/datasets/movielens"
RELEASES = {f"ml-{size.lower()}": f"MovieLens {size}" for size in ("100K", "1M", "10M", "20M", "25M", "32M")}
TERMS = (
    "MovieLens is published by GroupLens Research at the University of Minnesota, for research. You must credit it "
    "(Harper and Konstan 2015), may not use it commercially without their permission or imply their endorsement, and "
    "may not pass most releases on. The README in each release has its full terms."
)
MAX_BYTES = 10**9


def download_movielens_graph(release: str, *, progress: Progress = silent, **settings: Any) -> Graph:
    """Download a release, test it against the checksum published beside it, build its graph and delete it."""
    from engine.sources.movielens.build import build_movielens_graph

    if release not in RELEASES:
        raise InputError(f"release must be one of {', '.join(RELEASES)}, not {release!r}.")
    address = f"{os.environ.get('SHOAL_MOVIELENS_URL', GROUPLENS)}/{release}.zip"
    by_hand = f"Get {release}.zip from grouplens.org/datasets/movielens on any machine, and upload it as a file."
    with tempfile.TemporaryDirectory(prefix="shoal-") as folder:
        path = Path(folder) / f"{release}.zip"
        try:
            with urllib.request.urlopen(address + ".md5", timeout=15) as response:
                published = response.read(1_000).decode("ascii", "replace").lower()
            checksum = _fetch(address, path, portion(progress, 0, 0.6))
        except (OSError, http.client.HTTPException) as fault:
            raise InputError(
                f"GroupLens could not be reached ({getattr(fault, 'reason', fault)}). {by_hand}"
            ) from fault
        if checksum not in re.findall(r"\b[0-9a-f]{32}\b", published):
            raise InputError(f"The download does not match its published checksum. Try again. Or: {by_hand}")
        return build_movielens_graph(path, progress=portion(progress, 0.6, 1), **settings)


def _fetch(address: str, path: Path, progress: Progress) -> str:
    digest = hashlib.md5(usedforsecurity=False)
    with urllib.request.urlopen(address, timeout=15) as response, path.open("wb") as file:
        size = response.length or MAX_BYTES
        while piece := response.read(2**18):
            digest.update(piece)
            file.write(piece)
            if max(size, file.tell()) > MAX_BYTES:
                raise InputError(f"The download is past the limit of {MAX_BYTES:,} bytes.")
            progress(Step(file.tell() / size, f"Downloading {path.name}"))
    return digest.hexdigest()
