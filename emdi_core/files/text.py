"""A text file as UTF-8 bytes, a block at a time, with the place reached in the file itself."""

import codecs
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import IO, TypeVar

import numpy as np

from emdi_core import limits
from emdi_core.files import blocks
from emdi_core.files.errors import row_too_long, undecodable

_Block = TypeVar("_Block")

ENCODINGS = ["utf_8", "utf_16_le", "utf_16_be", "gb18030", "cp1252"]
_MEANT = {"gbk": "gb18030", "gb2312": "gb18030", "utf-8-sig": "utf-8", "utf-16": "utf-16-le"}
_SAMPLE_BYTES = 1 << 16
# An even number of bytes that ends in one below "0" cuts no character of those encodings in two.
_WHOLE_CHARACTERS = re.compile(rb"(?s)(?:..)*.[\x00-\x2f]")
# Small pieces stay in the processor's cache, and other threads get their turn between them.
_PIECE_BYTES = 1 << 17


@dataclass
class Place:
    """The end of the last complete row, and what is needed to carry on from there."""

    offset: int = 0
    line: int = 1
    encoding: str = ""
    separator: str = ""  # none for JSON Lines


def start_of(head: bytes, name: str, encoding: str | None, cut_short: bool) -> Place:
    """The encoding of a file that begins with `head`, and where its text starts."""
    if not encoding:
        from charset_normalizer import from_bytes

        sample = _sample(head, cut_short)
        if not (match := from_bytes(sample, cp_isolation=ENCODINGS, threshold=1.0).best()):
            raise undecodable(name)
        encoding = match.encoding
    encoding = codecs.lookup(encoding).name
    encoding = _MEANT.get(encoding, encoding)
    mark = "\ufeff".encode(encoding, "ignore")
    return Place(len(mark) if head.startswith(mark) else 0, encoding=encoding)


def _sample(head: bytes, cut_short: bool) -> bytes:
    """Whole characters, from just before the first byte that is not ASCII."""
    first = re.search(rb"[\x80-\xff]", head)
    start = max(first.start() - 200, 0) // 2 * 2 if first else 0
    sample = head[start : start + _SAMPLE_BYTES]
    whole = _WHOLE_CHARACTERS.match(sample) if cut_short or len(sample) == _SAMPLE_BYTES else None
    return whole[0] if whole else sample


class Text:
    """Bytes that cannot be decoded come out as invalid UTF-8, so that only their rows are lost."""

    def __init__(self, stream: IO[bytes], name: str, place: Place, growing: bool) -> None:
        self.name, self.place, self.growing = name, place, growing
        self.held_back = False
        self.at_line_end = True  # whether the last row given out had one
        self._stream = stream
        self._errors = "surrogatepass" if place.encoding.startswith("utf-16") else "surrogateescape"
        self._decoder = codecs.getincrementaldecoder(place.encoding)(self._errors)
        stream.seek(place.offset)

    def pieces(self) -> Iterator[bytes]:
        """The rest of the file."""
        while raw := self._stream.read(_PIECE_BYTES):
            yield self._as_utf8(raw)
        if not self.growing:
            yield self._as_utf8(b"")

    def _as_utf8(self, raw: bytes) -> bytes:
        if self.place.encoding == "utf-8":
            return raw
        try:
            return self._decoder.decode(raw, final=not raw).encode(errors="surrogatepass")
        except UnicodeError as error:
            raise undecodable(self.name) from error

    def blocks(self, split: Callable[[np.ndarray, int, bool], tuple[_Block, int, int]]) -> Iterator[_Block]:
        """`split(bytes, first line, no more will come)` gives complete rows, their bytes and their lines."""
        rest = np.empty(0, np.uint8)
        pieces = self.pieces()
        ended = False
        while not ended:
            data, ended = _extended(rest, pieces)
            block, used, lines = split(data, self.place.line, ended and not self.growing)
            rest = data[used:]
            self.place.line += lines
            if used:
                ended = ended and not len(rest)
                self.at_line_end = data[used - 1] in b"\r\n"
                yield block
            elif len(rest) > (0 if ended and not self.growing else limits.ROW_MB * limits.MB):
                raise row_too_long(self.name, self.place.line)
        unread = self._size_in_file(rest.tobytes())
        self.place.offset = self._stream.tell() - unread
        self.held_back = bool(rest.tobytes().strip() or self._decoder.getstate()[0])

    def _size_in_file(self, rest: bytes) -> int:
        if self.place.encoding != "utf-8":
            rest = rest.decode(errors="surrogatepass").encode(self.place.encoding, self._errors)
        return len(rest) + len(self._decoder.getstate()[0])


def _extended(rest: np.ndarray, pieces: Iterator[bytes]) -> tuple[np.ndarray, bool]:
    """A block's worth of bytes that begin with `rest`, and whether the file ended."""
    wanted = max(blocks.BLOCK_BYTES, len(rest) + 1)
    data = blocks.scratch(wanted + 4 * _PIECE_BYTES, np.uint8)  # a byte becomes at most three
    filled = len(rest)
    data[:filled] = rest
    for piece in pieces:
        data[filled : filled + len(piece)] = np.frombuffer(piece, np.uint8)
        filled += len(piece)
        if filled >= wanted:
            return data[:filled], False
    return data[:filled], True
