"""A set of nodes as short text, for links and the library. It holds positions, and never an id or a name."""

import base64
import zlib

import numpy as np

from engine.core.errors import InputError

MAX_LISTED = 20  # a larger set is a compressed bitmap, marked by a leading z


def as_text(nodes: np.ndarray) -> str:
    if len(nodes) <= MAX_LISTED:
        return "-".join(map(str, nodes))
    bitmap = np.packbits(np.bincount(nodes) > 0).tobytes()
    return "z" + base64.urlsafe_b64encode(zlib.compress(bitmap)).decode().rstrip("=")


def from_text(text: str, n_nodes: int) -> np.ndarray:
    try:
        if text.startswith("z"):
            bitmap = zlib.decompressobj().decompress(base64.urlsafe_b64decode(text[1:] + "=="), n_nodes // 8 + 2)
            nodes = np.flatnonzero(np.unpackbits(np.frombuffer(bitmap, np.uint8)))
        else:
            nodes = np.unique(np.array(text.split("-") if text else [], dtype=int))
        if np.all(nodes < n_nodes):
            return nodes
    except (ValueError, OverflowError, zlib.error):
        pass
    raise InputError("selected does not name nodes of this graph.")
