"""CSV and its relatives."""

import re
from collections.abc import Iterator

import numpy as np
import pyarrow as pa

from emdi_core.files import blocks, csv_scanner
from emdi_core.files.blocks import FieldOf, Rows, encoding_flaws, scratch, strings
from emdi_core.files.text import Text

SEPARATORS = ",\t;|"
_ONE_COLUMN = "\x1f"
_BLOCK_CELLS = 2_000_000


def separator_of(head: str, field_of: FieldOf) -> str:
    """The separator that reveals a header or, failing that, gives the most rows one width."""
    lines = re.split(r"\r\n?|\n", head, maxsplit=50)[:50]
    for line in lines:
        known = {mark: len(set(map(field_of, line.split(mark))) - {None}) for mark in SEPARATORS}
        if max(known.values()) > 1:
            return max(known, key=known.__getitem__)
    if field_of(lines[0]) == "text" and not set(SEPARATORS) & set(lines[0]):
        return _ONE_COLUMN
    data = np.frombuffer(bytearray(head, "utf-8"), np.uint8)
    evenness = {mark: _evenness(_split(data, mark, 1, True, 0)[0]) for mark in SEPARATORS}
    best = max(evenness, key=evenness.__getitem__)
    return best if evenness[best][0] else _ONE_COLUMN


def _evenness(rows: Rows) -> tuple[int, int]:
    """How many rows share the commonest width above one, unless more rows are a single cell; that width."""
    counts = np.bincount(np.diff(rows.starts), minlength=3)
    width = 2 + int(counts[2:].argmax())
    return (int(counts[width]) if 2 * counts[width] > counts[1] else 0), width


def delimited_rows(text: Text) -> Iterator[Rows]:
    width = 0  # of the row before, which shows what a row looks like

    def split(data: np.ndarray, line: int, final: bool) -> tuple[Rows, int, int]:
        return _split(data, text.place.separator, line, final, width)

    for rows in text.blocks(split):
        width = int(rows.starts[-1] - rows.starts[-2])
        yield rows


def _split(data: np.ndarray, separator: str, line: int, final: bool, width: int) -> tuple[Rows, int, int]:
    out = scratch(len(data) + 1, np.uint8)
    offsets = scratch(min(len(data), _BLOCK_CELLS) + 3, np.int32)
    starts, lines = (scratch(min(len(data), blocks.BLOCK_ROWS) + 2, np.int64) for _ in range(2))
    count, used = csv_scanner.scan(data, ord(separator), final, width, out, offsets, starts, lines)
    starts = starts[: count + 1]
    cells = strings(offsets[: starts[-1] + 1], pa.py_buffer(out))
    return Rows(cells, starts, line + lines[:count], encoding_flaws(cells, starts)), used, int(lines[count])
