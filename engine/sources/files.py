"""Folders, archives, compressed files, workbooks and Parquet, all seen as named streams of UTF-8 lines."""

import codecs
import contextlib
import csv
import functools
import io
import itertools
import json
import os
import re
import zipfile
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import IO

import polars as pl
import pyarrow as pa

from engine.core import limits
from engine.core.errors import InputError

Paths = str | os.PathLike | Iterable[str | os.PathLike]

BLOCK_BYTES = 2**21  # small enough to stay in the processor's cache
HEAD_BYTES = 2**18
_CODECS = {rb"\x1f\x8b": "gzip", rb"BZh\d1AY": "bz2", rb"\x28\xb5\x2f\xfd": "zstd"}
_FOREIGN = {
    rb"\xd0\xcf\x11\xe0": "an old or locked Excel or Word file. Save it as .xlsx or CSV",
    rb"%PDF-": "a PDF. Export the table as CSV",
    rb"(?s).{257}ustar[\0 ]": "a tar archive. Unpack it first",
    rb"PK\x03\x04": "an archive inside an archive. Unpack it first",
    rb"(?i)\s*<(!doctype html|html)": "a web page. Download the data file itself",
    rb"version https://git-lfs": "a Git LFS pointer. Fetch the data file itself",
    rb"(?s).{0,2000}?[\0-\x08\x0e-\x19]{2}|\x80[\2-\5]": "binary data, not text. Save it as CSV or a graph format",
}
_CLUTTER = re.compile(
    r"(^|/)(\.[^./]|__MACOSX|readme|licen[cs]e|meta\.|report\.csv$)[^/]*(/|$)|\.(md|pdf|png|jpg)$", re.IGNORECASE
)


@dataclass(frozen=True)
class File:
    name: str
    size: int  # of its stream, before any gzip is undone
    open: Callable[[], contextlib.AbstractContextManager[IO[bytes]]]
    encoding: str | None = None
    converter: Callable[[IO[bytes]], Iterator[bytes]] | None = None  # turns a binary table into CSV

    @property
    def suffix(self) -> str:
        return PurePosixPath(re.sub(r"\.(gz|bz2|zst)$", "", self.name.lower())).suffix

    @functools.cached_property
    def codec(self) -> str | None:
        with damage_refused(self.name), self.open() as stream:
            magic = stream.read(8)
        return next((codec for start, codec in _CODECS.items() if re.match(start, magic)), None)

    @functools.cached_property
    def head(self) -> str:
        """The first whole lines."""
        head = next((block for block, _ in self.blocks(HEAD_BYTES) if block.strip()), b"")
        if not head:
            raise InputError(f"{self.name} is empty.")
        for signature, what in _FOREIGN.items():
            if re.match(signature, head):
                raise InputError(f"{self.name} is {what}.")
        return head.decode(errors="replace")

    def whole(self) -> bytes:
        pieces, size = [], 0
        for piece, _ in self._pieces(BLOCK_BYTES):
            size += len(piece)
            limits.MAX_WHOLE_FILE_BYTES.check(max(size, self.size), "Save it as an edge list.")
            pieces.append(piece)
        return b"".join(pieces)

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

    def _pieces(self, size: int) -> Iterator[tuple[bytes, float]]:
        with damage_refused(self.name), self.open() as stream:
            read = (pa.CompressedInputStream(stream, self.codec) if self.codec else stream).read
            pieces = (
                self.converter(stream) if self.converter else _as_utf8(iter(lambda: read(size), b""), self.encoding)
            )
            total = 0
            for piece in pieces:
                total += len(piece)
                if self.codec:
                    limits.check_unpacked(total, stream.tell())
                yield piece, min(stream.tell() / self.size, 1.0)


def files_in(paths: Paths, encoding: str | None = None) -> list[File]:
    """The data files at these paths. Archives are read in place: nothing is written where their names point."""
    found: list[File] = []
    for path in map(Path, [paths] if isinstance(paths, str | os.PathLike) else paths):
        if not path.exists():
            raise InputError(f"There is no file or folder at {path}.")
        inside = path.rglob("*") if path.is_dir() else [path]
        for file in sorted(itertools.islice(inside, limits.MAX_FILES.count + 1)):
            if file.is_file() and (file == path or not _CLUTTER.search(file.relative_to(path).as_posix())):
                with damage_refused(file.name):
                    found += _members(file, encoding)
    limits.MAX_FILES.check(len(found))
    if not found:
        raise InputError("There are no data files here: the folder or archive is empty.")
    return found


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


def _members(path: Path, encoding: str | None) -> list[File]:
    def opener() -> IO[bytes]:
        return path.open("rb")

    size = path.stat().st_size
    with opener() as stream:
        magic = stream.read(4)
    if magic == b"PAR1":
        return [File(path.name, size, opener, converter=_parquet)]
    if magic not in (b"PK\x03\x04", b"PK\x05\x06"):
        return [File(path.name, size, opener, encoding)]
    with zipfile.ZipFile(path) as archive:
        members = sorted(archive.infolist(), key=lambda member: member.filename)
    limits.check_unpacked(sum(member.file_size for member in members), size)  # zipfile reads no more than is declared
    names = {member.filename for member in members}
    if "xl/workbook.xml" in names:
        with opener() as stream:
            return [
                File(f"{path.name} ({name})", size, opener, converter=functools.partial(_sheet, name))
                for name in _sheets(stream)
            ]
    if names & {"[Content_Types].xml", "mimetype"}:
        raise InputError(f"{path.name} is an office document, but not an .xlsx workbook. Save it as .xlsx or CSV.")
    return [
        File(
            PurePosixPath(member.filename).name,
            member.file_size,
            functools.partial(_member, path, member),
            encoding,
            _parquet if member.filename.lower().endswith(".parquet") else None,
        )
        for member in members
        if not member.is_dir() and not _CLUTTER.search(member.filename)
    ]


@contextlib.contextmanager
def _member(path: Path, member: zipfile.ZipInfo) -> Iterator[IO[bytes]]:
    with zipfile.ZipFile(path) as archive, archive.open(member) as stream:
        yield stream


def _sheets(stream: IO[bytes]) -> list[str]:
    from openpyxl import load_workbook

    sheets = load_workbook(stream, read_only=True).worksheets
    return [sheet.title for sheet in sheets if sheet.sheet_state == "visible" and next(sheet.values, None) is not None]


def _sheet(name: str, stream: IO[bytes]) -> Iterator[bytes]:
    from openpyxl import load_workbook

    sheet = load_workbook(stream, read_only=True, data_only=True)[name]
    sheet.reset_dimensions()  # some programs declare too few rows
    return as_csv(sheet.values)


def _parquet(stream: IO[bytes]) -> Iterator[bytes]:
    from pyarrow import parquet

    file = parquet.ParquetFile(stream)
    plain = [field.name for field in file.schema_arrow if not (field.type.num_fields or "binary" in str(field.type))]
    for number, batch in enumerate(file.iter_batches(columns=plain)):
        yield pl.DataFrame(batch).write_csv(include_header=number == 0).encode()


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
