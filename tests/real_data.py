"""Where tests and benchmarks find real data, which is not part of the repository."""

import os
from pathlib import Path

DATA = Path(os.environ.get("SHOAL_DATA", Path(__file__).parents[2] / "shared" / "data"))
