"""The largest inputs that Shoal takes. Anything past one is refused before it is held in memory."""

from engine.errors import InputError

LIMITS = {
    "nodes": 5_000_000,
    "edges": 50_000_000,
    "encounters in one window": 50_000_000,
    "bytes once unpacked": 16 * 10**9,
    "bytes in a file that is read whole": 10**9,
    "bytes in a line": 2**23,
    "columns": 20_000,
}


def check(what: str, count: float, fix: str = "Use a part of the data.") -> None:
    if count > LIMITS[what]:
        raise InputError(f"This is past the limit of {LIMITS[what]:,} {what}. {fix}")
