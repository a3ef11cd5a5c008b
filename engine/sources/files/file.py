"""One file, as a named stream of UTF-8 lines."""

import codecs
import contextlib
import csv
import functools
import io
import itertools
import json
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path, PurePosixPath
from typing import IO

import pyarrow as pa

from engine.core import limits
from engine.core.errors import InputError
from engine.sources.files import foreign

BLOCK_BYTES = 2**21  # small enough to stay in the processor's cache
HEAD_BYTES = 2**18
MAGIC_BYTES = 512
_CODECS = {rb"\x1f\x8b": "gzip", rb"BZh\d1AY": "bz2", rb"\x28\xb5\x2f\xfd": "zstd"}


@dataclass(frozen=True)
class File:
    name: str
    size: int  # of its stream, before any gzip is undone
    open: Callable[[], contextlib.AbstractContextManager[IO[bytes]]]
    encoding: str | None = None
    converter: Callable[[IO[bytes]], Iterator[bytes]] | None = None  # turns a table of another form into CSV
    path: Path | None = None  # what the user gave: this file, or the folder or archive that it is in

    @property
    def suffix(self) -> str:
        return PurePosixPath(re.sub(r"\.(gz|bz2|zst)$", "", self.name.lower())).suffix

    @functools.cached_property
    def codec(self) -> str | None:
        with damage_refused(self.name), self.open() as stream:
            start = stream.read(8)
        return next((codec for signature, codec in _CODECS.items() if re.match(signature, start)), None)

    @functools.cached_property
    def magic(self) -> bytes:
        """The first bytes, unpacked but not decoded."""
        return b"" if self.converter else next(self._pieces(MAGIC_BYTES, decoded=False), (b"",))[0]

    @functools.cached_property
    def head(self) -> str:
        """The first whole lines."""
        blocks = (block for block, _ in self.blocks(HEAD_BYTES))
        head = next(filter(bytes.strip, blocks), b"")
        if len(head) < HEAD_BYTES // 2 and not self.converter:  # a last line with no line break comes by itself
            head += next(blocks, b"")
        if not head:
            raise InputError(f"{self.name} is empty.")
        foreign.refuse(self.name, self.suffix, self.magic, head)
        return head.decode(errors="replace")

    def whole(self, decoded: bool = True) -> bytes:
        pieces, size = [], 0
        for piece, _ in self._pieces(BLOCK_BYTES, decoded):
            size += len(piece)
            limits.MAX_WHOLE_FILE_BYTES.check(max(size, self.size), "Save it as an edge list.")
            pieces.append(piece)
        return b"".join(pieces)

    def seen_as(self, table: Callable[[], Iterator[tuple[bytes, float]]]) -> "File":
        """This file as the CSV that `table` makes of it, in pieces that each come with the share done."""

        def convert(stream: IO[bytes]) -> Iterator[bytes]:
            for piece, done in table():
                stream.seek(int(done * self.size))  # progress is read from the stream
                yield piece

        return replace(self, open=io.BytesIO, converter=convert)

    def blocks(self, size: int | None = None) -> Iterator[tuple[bytes, float]]:
        """Runs of whole lines, each with the share of the file read so far. A document with no lines comes in parts."""
        rest = b""
        for piece, done in self._pieces(size or BLOCK_BYTES):
            cut = _line_end(piece, rest)
            if cut or len(rest) > limits.MAX_LINE_BYTES.count:
                yield _unix(b"".join((rest, memoryview(piece)[:cut]))), done
                rest = b""
            rest += piece[cut:]
        if rest:
            yield _unix(rest.rstrip(b"\x1a") + b"\n"), 1.0

    def _pieces(self, size: int, decoded: bool = True) -> Iterator[tuple[bytes, float]]:
        with damage_refused(self.name), self.open() as stream:
            read = (pa.CompressedInputStream(stream, self.codec) if self.codec else stream).read
            pieces = iter(lambda: read(size), b"")
            if self.converter:
                pieces = self.converter(stream)
            elif decoded:
                pieces = _as_utf8(pieces, self.encoding)
            total = 0
            for piece in pieces:
                total += len(piece)
                if self.codec:
                    limits.check_unpacked(total, stream.tell())
                yield piece, min(stream.tell() / self.size, 1.0)


@contextlib.contextmanager
def damage_refused(name: str, kind: str = "file") -> Iterator[None]:
    """Around a library's reader. Each has its own exceptions for bad input, and lets Python's own through too."""
    try:
        yield
    except (InputError, MemoryError):
        raise
    except Exception as fault:
        cause = re.sub(r"Error at \S+: ", "", " ".join(str(fault).split()))[:200] or type(fault).__name__
        raise InputError(f"{name} is cut short, damaged or not a readable {kind} ({cause}).") from fault


def as_csv(rows: Iterable[Iterable[object]]) -> Iterator[bytes]:
    rows = iter(rows)
    while batch := list(itertools.islice(rows, 5_000)):
        text = io.StringIO()
        csv.writer(text, lineterminator="\n").writerows(batch)
        yield text.getvalue().encode()


def _as_utf8(pieces: Iterator[bytes], encoding: str | None) -> Iterator[bytes]:
    first = next(pieces, b"")
    marked = json.detect_encoding(first)  # by the byte-order mark
    encoding = encoding if encoding and marked == "utf-8" else marked
    pieces = itertools.chain([first] if first else [], pieces)
    return pieces if encoding == "utf-8" else (text.encode() for text in codecs.iterdecode(pieces, encoding, "replace"))


def _line_end(piece: bytes, before: bytes) -> int:
    """Where the last whole line ends, or 0. A line break inside quotes ends none, unless they never close."""
    last = cut = piece.rfind(b"\n") + 1 or piece.rfind(b"\r", 0, -1) + 1
    if b'"' in piece or b'"' in before:
        quotes = before.count(b'"') + piece.count(b'"', 0, cut)
        for _ in range(100):
            if quotes % 2 == 0 or cut == 0:
                return cut
            earlier = piece.rfind(b"\n", 0, cut - 1) + 1
            quotes, cut = quotes - piece.count(b'"', earlier, cut), earlier
    return last


def _unix(block: bytes) -> bytes:
    return block.replace(b"\r\n", b"\n").replace(b"\r", b"\n") if b"\r" in block else block
