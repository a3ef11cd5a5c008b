"""What a format declares, and what its reader may use."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from engine.core.interpret.tables import GraphTables

_WORD = re.compile(r'"([^"]*)"|(\S+)')


@dataclass(frozen=True)
class Format:
    name: str
    read: Callable[[bytes], GraphTables | Mapping[str, GraphTables]]  # by name, where a file may hold several graphs
    signature: str | None = None  # a pattern for the file's start
    suffixes: tuple[str, ...] = ()  # for a file that no signature fits
    binary: bool = False  # if not, `read` is given UTF-8
    declares_encoding: bool = False  # as XML may
    arrays: Callable[[bytes], dict[str, Any]] | None = None  # its matrices by name, if it can hold node features


def words(line: str) -> list[str]:
    """A line's words. Quotes make one of several."""
    return [quoted or bare for quoted, bare in _WORD.findall(line)] if '"' in line else line.split()
