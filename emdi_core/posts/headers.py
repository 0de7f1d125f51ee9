"""Finding the headers among rows of cells: below a title, repeated, or changed half-way down."""

import re
from collections import Counter
from collections.abc import Sequence

import numpy as np
import pyarrow.compute as pc

from emdi_core.files.blocks import Rows, buffers_of, flags
from emdi_core.posts.layouts import Layout, could_be_header, layout_of
from emdi_core.posts.names import LONGEST_NAME
from emdi_core.posts.options import ReadOptions

SEARCHED_ROWS = 50


def first_header(rows: Rows, options: ReadOptions, required: Sequence[str]) -> tuple[int, Layout] | None:
    """The header's row and layout. In a file without a header, the row is the one before the data."""
    top = top_rows(rows)
    width = usual_width(top)
    found = []
    for at, cells in enumerate(top):
        filled = sum(bool(cell.strip()) for cell in cells)
        if could_be_header(cells) and any(map(options.field_of, cells)):
            layout = layout_of(cells, options)
            if layout.has(required) and filled >= min(width, 2):
                found.append((at, layout))
        elif found and filled:
            break
    if found:  # of a title, a row of groups and the header, the last that knows most; a repeat is no better
        return max(found, key=lambda candidate: (len(candidate[1].positions), -candidate[0]))
    return _chosen_header(top, options, required)


def _chosen_header(
    top: list[list[str]], options: ReadOptions, required: Sequence[str]
) -> tuple[int, Layout] | None:
    at, names = guessed_header(top)
    layout, chosen = layout_of(names, options), dict(options.columns)
    if not layout.has(required):
        return None
    # Given positions, a first row of words is still a post, unless its time is plainly a name.
    by_position = all(chosen.get(field, "").isdecimal() for field in required)
    named_time = "time" in required and not re.search(r"\d", layout.name_of("time"))
    if by_position and at >= 0 and names == top[at] and not named_time:
        return at - 1, layout_of(_numbered(len(names)), options)
    return at, layout


def _numbered(width: int) -> list[str]:
    return [str(number + 1) for number in range(width)]


def top_rows(rows: Rows) -> list[list[str]]:
    return [rows.row(at) for at in range(min(len(rows), SEARCHED_ROWS))]


def usual_width(top: list[list[str]]) -> int:
    widths = Counter(len(cells) for cells in reversed(top) if any(cells))
    return max(widths, key=widths.__getitem__, default=0)


def guessed_header(top: list[list[str]]) -> tuple[int, list[str]]:
    """The first well-filled row, if it looks like names; otherwise numbers, in the row before it."""
    width = usual_width(top)
    filled = [sum(map(bool, cells)) if len(cells) == width else 0 for cells in top]
    at = next((at for at, count in enumerate(filled) if count and 2 * count > max(filled)), 0)
    wordy = width and could_be_header(top[at]) and not any(cell.strip().isdecimal() for cell in top[at])
    if wordy and all(len(cell) <= LONGEST_NAME // 2 and not set(cell) & set("，。！!") for cell in top[at]):
        return at, top[at]
    return at - 1, _numbered(width)


def later_headers(rows: Rows, start: int, options: ReadOptions, required: Sequence[str]) -> dict[int, Layout]:
    """The headers from row `start` on. Python looks only at rows that hold a required field's name."""
    offsets, data = buffers_of(rows.cells)
    sizes = np.diff(offsets)
    if not offsets[-1]:
        return {}
    numeric = (sizes > 0) & (data[np.minimum(offsets[:-1], offsets[-1] - 1)] - np.uint8(ord("0")) < 10)
    wordy = (sums_by_row(numeric, rows) <= 1) & (rows.flaws == 0) & (np.diff(rows.starts) > 1)
    wordy[:start] = False
    short = np.flatnonzero(np.repeat(wordy, np.diff(rows.starts)) & ~numeric & (sizes > 0) & (sizes <= 60))
    if not len(short):
        return {}
    words = rows.cells.take(short)
    named = [word for word in pc.unique(words).to_pylist() if options.field_of(word)]
    hits = short[flags(pc.is_in(words, pc.cast(named, words.type)))] if named else short[:0]
    layouts: dict[tuple[str, ...], Layout] = {}
    headers = {}
    for at in np.unique(np.searchsorted(rows.starts, hits, "right") - 1).tolist():
        cells = tuple(rows.row(at))
        # One known name may be a post that says only "text".
        if could_be_header(cells) and sum(options.field_of(cell) is not None for cell in cells) >= len(
            required
        ):
            layout = layouts.get(cells) or layouts.setdefault(cells, layout_of(cells, options))
            if layout.has(required):
                headers[at] = layout
    return headers


def sums_by_row(values: np.ndarray, rows: Rows) -> np.ndarray:
    return np.diff(np.concatenate([[0], np.cumsum(values)])[rows.starts])
