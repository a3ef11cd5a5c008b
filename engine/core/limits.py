"""The largest inputs that Shoal takes. Anything past one is refused before it is held in memory."""

from dataclasses import dataclass

from engine.core.errors import InputError


@dataclass
class Limit:
    count: int
    what: str

    def check(self, count: float, fix: str = "Use a part of the data.") -> None:
        if count > self.count:
            raise InputError(f"This is past the limit of {self.count:,} {self.what}. {fix}")


MAX_NODES = Limit(5_000_000, "nodes")
MAX_EDGES = Limit(50_000_000, "edges")
MAX_VESSELS = Limit(1_000_000, "vessels")
MAX_RATINGS = Limit(60_000_000, "ratings")
MAX_FIXES = Limit(50_000_000, "kept position reports")
MAX_WINDOW_ENCOUNTERS = Limit(10_000_000, "encounters in one window")
MAX_ENCOUNTERS = Limit(2_000_000_000, "encounters")
MAX_MEASURED_ROWS = Limit(200_000, "rows of measurements")
MAX_COLUMNS = Limit(20_000, "columns")
MAX_FILES = Limit(2_000, "files")
MAX_LINE_BYTES = Limit(2**22, "bytes in a line")
MAX_WHOLE_FILE_BYTES = Limit(300 * 10**6, "bytes in a file that is read whole")
MAX_UNPACKED_BYTES = Limit(32 * 10**9, "bytes once unpacked")
MAX_PACKING_RATIO = Limit(200, "unpacked bytes for each packed byte")


def check_unpacked(unpacked: int, packed: int) -> None:
    MAX_UNPACKED_BYTES.check(unpacked)
    if unpacked > 10**8:  # small files may pack as tightly as they like
        MAX_PACKING_RATIO.check(unpacked / packed, "If the file is sound, unpack it first.")
