"""The largest inputs that Shoal takes. Anything past one is refused before it is held in memory."""

from engine.core.errors import InputError

LIMITS = {
    "nodes": 5_000_000,
    "edges": 50_000_000,
    "vessels": 1_000_000,
    "ratings": 60_000_000,
    "kept position reports": 50_000_000,
    "encounters in one window": 10_000_000,
    "encounters": 2_000_000_000,
    "columns": 20_000,
    "files": 2_000,
    "bytes in a line": 2**22,
    "bytes in a file that is read whole": 300 * 10**6,
    "bytes once unpacked": 32 * 10**9,
    "unpacked bytes for each packed byte": 200,
}


def check(what: str, count: float, fix: str = "Use a part of the data.") -> None:
    if count > LIMITS[what]:
        raise InputError(f"This is past the limit of {LIMITS[what]:,} {what}. {fix}")


def check_unpacked(unpacked: int, packed: int) -> None:
    check("bytes once unpacked", unpacked)
    if unpacked > 10**8:  # small files may pack as tightly as they like
        check("unpacked bytes for each packed byte", unpacked / packed, "If the file is sound, unpack it first.")
