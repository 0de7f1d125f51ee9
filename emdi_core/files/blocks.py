"""What every format is read into: blocks of rows whose cells are text."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import IntEnum

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

BLOCK_BYTES = 9 << 20
BLOCK_ROWS = 100_000

# What a column name means ("text", "time", ...), or None. It settles separators and JSON wrappers.
FieldOf = Callable[[str], str | None]


class Flaw(IntEnum):
    NONE = 0
    ENCODING = 1
    JSON = 2
    WIDTH = 3
    BLANK = 4  # a line of JSON Lines that holds no record


@dataclass(frozen=True)
class Rows:
    """Rows of any width, headers among them. Row `i` is `cells[starts[i]:starts[i + 1]]`."""

    cells: pa.Array
    starts: np.ndarray
    lines: np.ndarray
    flaws: np.ndarray
    sheet: str = ""

    @classmethod
    def of(cls, rows: Sequence[Sequence[str]], first_line: int, sheet: str = "") -> "Rows":
        cells = pa.array([cell for row in rows for cell in row], pa.string())
        starts = np.cumsum([0, *map(len, rows)])
        return cls(cells, starts, first_line + np.arange(len(rows)), np.zeros(len(rows), np.int8), sheet)

    def __len__(self) -> int:
        return len(self.lines)

    def row(self, at: int) -> list[str]:
        cells = self.cells[self.starts[at] : self.starts[at + 1]].view(pa.binary())
        return [cell.decode(errors="replace") for cell in cells.to_pylist()]

    def show(self, at: int) -> str:
        return ",".join(self.row(at))


@dataclass(frozen=True)
class Records:
    """Rows whose cells carry their names, as in JSON. A cell that a row lacks is null."""

    names: list[str]
    column: Callable[[int], pa.Array]
    lines: np.ndarray
    flaws: np.ndarray
    show: Callable[[int], str]

    def __len__(self) -> int:
        return len(self.lines)


def strings(offsets: np.ndarray, data: pa.Buffer) -> pa.Array:
    """Text `i` is `data[offsets[i]:offsets[i + 1]]`; nothing is copied or checked."""
    return pa.Array.from_buffers(pa.string(), len(offsets) - 1, [None, pa.py_buffer(offsets), data])


def buffers_of(texts: pa.Array) -> tuple[np.ndarray, np.ndarray]:
    """The offsets and the bytes of a string array."""
    _, offsets, data = texts.buffers()
    return np.frombuffer(offsets, np.int32, len(texts) + 1, texts.offset * 4), np.frombuffer(data, np.uint8)


def scratch(size: int, dtype: type) -> np.ndarray:
    """An unfilled array from Arrow's pool, which reuses memory where NumPy would ask the system again."""
    return np.frombuffer(pa.allocate_buffer(size * np.dtype(dtype).itemsize), dtype)


def pick(cells: pa.Array, positions: np.ndarray) -> pa.Array:
    """The cells at these positions; null for a negative one."""
    from emdi_core.files.csv_scanner import gather

    # Arrow's take guesses the size of its result, and copies long texts again each time it grows.
    offsets, data = buffers_of(cells)
    present = positions >= 0
    at = positions[present]
    sizes = np.zeros(len(positions) + 1, np.int32)
    sizes[1:][present] = offsets[at + 1] - offsets[at]
    ends = sizes.cumsum(dtype=np.int32)
    out = scratch(ends[-1], np.uint8)
    data.flags.writeable = False  # one array type, so one compilation
    gather(data, offsets[at], offsets[at + 1], out)
    valid = None if present.all() else pa.py_buffer(np.packbits(present, bitorder="little"))
    return pa.Array.from_buffers(pa.string(), len(positions), [valid, pa.py_buffer(ends), pa.py_buffer(out)])


def flags(condition: pa.Array) -> np.ndarray:
    """An Arrow condition as a NumPy mask, false where it is null."""
    known = pc.fill_null(condition, False) if condition.null_count else condition
    return known.to_numpy(zero_copy_only=False)


def encoding_flaws(cells: pa.Array, starts: np.ndarray) -> np.ndarray:
    """Flaw.ENCODING for each row that holds bytes which are not UTF-8."""
    flaws = np.zeros(len(starts) - 1, np.int8)
    pending = [(0, len(flaws))]
    while pending:
        first, last = pending.pop()
        try:
            cells[starts[first] : starts[last]].validate(full=True)
        except pa.ArrowInvalid:
            middle = (first + last) // 2
            if middle == first:
                flaws[first] = Flaw.ENCODING
            else:
                pending += [(first, middle), (middle, last)]
    return flaws
