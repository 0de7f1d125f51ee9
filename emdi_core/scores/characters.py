"""Texts as one flat array of folded character codes, which every scorer reads."""

import unicodedata
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from emdi_core.compiled import compiled

# Characters beyond 16 bits, nearly all emoji, take the codes that Unicode leaves unused for surrogates.
_ASTRAL_START = 0xD800
_INVISIBLE = 0
_ZERO_WIDTH = [0xAD, *range(0x200B, 0x2010), 0x2060, 0xFE0E, 0xFE0F, 0xFEFF]


class Characters(NamedTuple):
    """Text `i` is `codes[offsets[i]:offsets[i + 1]]`: lower case, half width, no invisible characters."""

    codes: np.ndarray  # uint16
    offsets: np.ndarray  # int64


def utf8_of(strings: pa.Array | pa.ChunkedArray) -> tuple[np.ndarray, np.ndarray]:
    """The bytes of all the strings, uncopied, and where each starts. A missing string is empty."""
    if isinstance(strings, pa.ChunkedArray):
        strings = strings.chunk(0) if strings.num_chunks == 1 else strings.combine_chunks()
    array = strings.fill_null("").cast(pa.large_string())
    _, ends, data = array.buffers()
    utf8 = np.frombuffer(data or b"", np.uint8)
    utf8.flags.writeable = False  # one array type, so one compilation
    return utf8, np.frombuffer(ends, np.int64, len(array) + 1, array.offset * 8).copy()


def characters_of(texts: pa.Array | pa.ChunkedArray | Sequence[str]) -> Characters:
    utf8, byte_offsets = utf8_of(
        texts if isinstance(texts, pa.Array | pa.ChunkedArray) else pa.array(texts, pa.string())
    )
    codes = np.empty(byte_offsets[-1] - byte_offsets[0] + 1, np.uint16)
    offsets = np.zeros_like(byte_offsets)
    _decode(utf8, byte_offsets, _folding(), codes, offsets)
    return Characters(codes[: offsets[-1]], offsets)


@cache
def _folding() -> np.ndarray:
    table = np.arange(0x10000, dtype=np.uint16)
    # Chinese and Korean characters, in the range left out, have no case or width.
    for code in (*range(0x3400), *range(0xFF00, 0x10000)):
        character = chr(code)
        folded = (unicodedata.normalize("NFKC", character) if code >= 0xFF00 else character).lower()
        if character.isspace():
            table[code] = ord(" ")
        elif unicodedata.category(character) == "Cc":
            table[code] = _INVISIBLE
        elif len(folded) == 1:
            table[code] = ord(folded)
    table[_ZERO_WIDTH] = _INVISIBLE
    table[ord("’")] = ord("'")
    return table


@compiled
def _decode(
    utf8: np.ndarray, byte_offsets: np.ndarray, folding: np.ndarray, codes: np.ndarray, offsets: np.ndarray
) -> None:
    # Unsigned positions spare numba a check for negative indices on every access.
    one, two, three = np.uint64(1), np.uint64(2), np.uint64(3)
    written = np.uint64(0)
    for text in range(len(byte_offsets) - 1):
        at, end = np.uint64(byte_offsets[text]), np.uint64(byte_offsets[text + 1])
        while at < end:
            lead = utf8[at]
            if lead >> 4 == 0xE:
                code = (lead & 0x0F) << 12 | (utf8[at + one] & 0x3F) << 6 | utf8[at + two] & 0x3F
                at += three
            elif lead < 0x80:
                code = lead & 0x7F
                at += one
            elif lead < 0xE0:
                code = (lead & 0x1F) << 6 | utf8[at + one] & 0x3F
                at += two
            else:
                code = _ASTRAL_START | (utf8[at + two] & 0x1F) << 6 | utf8[at + three] & 0x3F
                at += two + two
            codes[written] = folded = folding[np.uint16(code)]
            written += np.uint64(folded != _INVISIBLE)
        offsets[text + 1] = written
