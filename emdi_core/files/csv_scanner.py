"""Delimited text as cells, in one compiled pass.

Libraries that are fast enough want every row to have one width, and do not tell a row's line.
Crawlers' files have titles, changing headers and stray quotes, and every row must be accounted for.
"""

import numpy as np

from emdi_core import limits
from emdi_core.compiled import compiled

QUOTE, SPACE, LF, CR = 34, 32, 10, 13
_LONGEST_CELL = limits.ROW_MB * limits.MB // 2
_NOT_QUOTED, _CUT_SHORT = -1, -2
_ONES, _BYTE_NUMBERS = np.uint64(0x0101010101010101), np.uint64(0x0001020304050607)


@compiled
def find(data: np.ndarray, at: int, one: int, other: int) -> int:
    """The next position of either ASCII byte or of a line end; the length of `data` if there is none."""
    a, b, lf, cr = (
        np.uint64(one) * _ONES,
        np.uint64(other) * _ONES,
        np.uint64(LF) * _ONES,
        np.uint64(CR) * _ONES,
    )
    while at + 8 <= len(data):
        # Eight bytes at once: one that equals a wanted byte turns to zero, and borrows its high bit.
        word = np.uint64(0)
        for step in range(8):
            word |= np.uint64(data[np.uint64(at + step)]) << np.uint64(8 * step)
        borrowed = ((word ^ a) - _ONES) | ((word ^ b) - _ONES) | ((word ^ lf) - _ONES) | ((word ^ cr) - _ONES)
        found = (borrowed & ~word) >> np.uint64(7) & _ONES
        if found:
            lowest = found & ~(found - np.uint64(1))
            return at + int(np.int64(lowest * _BYTE_NUMBERS >> np.uint64(56)))
        at += 8
    while at < len(data) and data[at] != one and data[at] != other and data[at] != LF and data[at] != CR:
        at += 1
    return at


@compiled
def copy(data: np.ndarray, start: int, end: int, out: np.ndarray, written: int) -> int:
    # Unsigned positions spare numba a check for negative indices, and let it copy by vectors.
    source, target = np.uint64(start), np.uint64(written)
    for step in range(np.uint64(end - start)):
        out[target + step] = data[source + step]
    return written + end - start


@compiled
def gather(data: np.ndarray, starts: np.ndarray, ends: np.ndarray, out: np.ndarray) -> None:
    written = 0
    for cell in range(len(starts)):
        written = copy(data, starts[cell], ends[cell], out, written)


@compiled
def after_line_end(data: np.ndarray, at: int) -> int:
    both = at + 1 < len(data) and data[at] == CR and data[at + 1] == LF
    return min(at + 1 + both, len(data))


@compiled
def line_is_open(data: np.ndarray, end: int) -> bool:
    """Whether more bytes could still belong to the line that seems to stop at `end`."""
    return end == len(data) or (end == len(data) - 1 and data[end] == CR)


@compiled
def _after_spaces(data: np.ndarray, at: int) -> int:
    while at < len(data) and data[at] == SPACE:
        at += 1
    return at


@compiled
def _unquote(
    data: np.ndarray, opening: int, separator: int, final: bool, out: np.ndarray, written: int
) -> tuple[int, int, int]:
    """Copy a quoted cell: where it ends, the bytes written so far and the line ends within it.

    A quote that is never closed, or is closed in the middle of a cell, is an ordinary character.
    """
    at, breaks = opening + 1, 0
    while True:
        stop = find(data, at, QUOTE, QUOTE)
        if stop - opening > _LONGEST_CELL:
            return _NOT_QUOTED, 0, 0
        if stop == len(data):
            return _NOT_QUOTED if final else _CUT_SHORT, 0, 0
        written = copy(data, at, stop, out, written)
        if data[stop] != QUOTE:
            out[written], at = LF, after_line_end(data, stop)
            breaks += 1
        elif stop + 1 < len(data) and data[stop + 1] == QUOTE:
            out[written], at = QUOTE, stop + 2
        else:
            end = _after_spaces(data, stop + 1)
            closes = end == len(data) or data[end] == separator or data[end] == LF or data[end] == CR
            return end if closes else _NOT_QUOTED, written, breaks
        written += 1


@compiled
def _cells_on_line(data: np.ndarray, at: int, separator: int) -> tuple[int, bool, int]:
    """Ignoring quotes: the cells left on this line, whether one is a date or an id, and the next line."""
    cells, dated = 0, False
    while True:
        stop = find(data, at, separator, separator)
        cells += 1
        if stop - at <= 40:
            digits = 0
            for position in range(at, stop):
                digits += 48 <= data[position] <= 57
            dated |= digits >= 6
        if stop == len(data) or data[stop] != separator:
            return cells, dated, after_line_end(data, stop)
        at = stop + 1


@compiled
def _swallows_rows(data: np.ndarray, opening: int, end: int, separator: int, column: int, width: int) -> bool:
    """Whether two stray quotes happen to pair up: without them, every line between is a whole row."""
    cells, _, at = _cells_on_line(data, opening, separator)
    if width < 2 or column + cells != width:
        return False
    rows = 0
    while at < end:
        found, dated, at = _cells_on_line(data, at, separator)
        if found != width or not dated:
            return False
        rows += 1
    # A last column ends its line anyway, so it takes more evidence.
    return rows >= (1 if cells > 1 else 2)


@compiled
def scan(
    data: np.ndarray,
    separator: int,
    final: bool,
    width: int,
    out: np.ndarray,
    offsets: np.ndarray,
    starts: np.ndarray,
    lines: np.ndarray,
) -> tuple[int, int]:
    """Split complete rows off `data`, and give their number and their bytes. An empty line has no cell.

    Cell `i` is `out[offsets[i]:offsets[i + 1]]`. Row `r` begins at cell `starts[r]`, after `lines[r]` lines.
    """
    used = written = cells = rows = line = 0
    offsets[0] = starts[0] = lines[0] = 0
    while used < len(data) and rows + 1 < len(starts):
        at = _after_spaces(data, used)
        more = at < len(data) and data[at] != LF and data[at] != CR
        while more:
            end, filled, breaks = _NOT_QUOTED, 0, 0
            if at < len(data) and data[at] == QUOTE:
                end, filled, breaks = _unquote(data, at, separator, final, out, written)
            if end == _CUT_SHORT or cells + 1 == len(offsets):
                return rows, used
            if end < 0 or (breaks and _swallows_rows(data, at, end, separator, cells - starts[rows], width)):
                end = find(data, at, separator, separator)
                filled, breaks = copy(data, at, end, out, written), 0
            cells += 1
            offsets[cells] = written = filled
            line += breaks
            more = end < len(data) and data[end] == separator
            at = _after_spaces(data, end + 1) if more else end
        if not final and line_is_open(data, at):
            break
        used = after_line_end(data, at)
        width = cells - starts[rows] or width
        rows += 1
        line += 1
        starts[rows], lines[rows] = cells, line
    return rows, used
