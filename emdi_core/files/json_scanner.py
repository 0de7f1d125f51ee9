"""JSON Lines as named cells, in one compiled pass.

Arrow's reader refuses a whole block for one broken line, or for a count that is a number in one line and
text in the next; Python's takes ten times as long. Numbers stay as written, so long ids keep their digits.
"""

import numpy as np

from emdi_core.compiled import compiled
from emdi_core.files.csv_scanner import CR, LF, QUOTE, SPACE, after_line_end, copy, find, line_is_open

LONGEST_NAME = 96
_DEEPEST = 64
_OPEN_OBJECT, _CLOSE_OBJECT, _OPEN_LIST, _CLOSE_LIST, _COMMA, _COLON, _DOT, _BACKSLASH, _TAB = b"{}[],:.\\\t"
_U, _N = b"un"
_VALUE, _KEY, _AFTER_KEY, _AFTER_VALUE = range(4)
_REPLACEMENT = 0xFFFD


def _table(values: dict[str, int], default: int) -> np.ndarray:
    return np.array([values.get(chr(byte), default) for byte in range(256)])


_HEX = _table({digit: int(digit, 16) for digit in "0123456789abcdefABCDEF"}, -(1 << 20))
_ESCAPED = _table(dict(zip('"\\/bfnrt', b'"\\/\b\f\n\r\t', strict=True)), -1)
_IN_WORD = _table(dict.fromkeys("0123456789+-.Eetruefalsenull" + "NaNInfinity", 1), 0)


@compiled
def _code_at(data: np.ndarray, at: int) -> int:
    r"""The value of a \uXXXX escape; negative if there is none here."""
    if at + 6 > len(data) or data[at] != _BACKSLASH or data[at + 1] != _U:
        return -1
    return _HEX[data[at + 2]] << 12 | _HEX[data[at + 3]] << 8 | _HEX[data[at + 4]] << 4 | _HEX[data[at + 5]]


@compiled
def _write_utf8(code: int, out: np.ndarray, written: int) -> int:
    if code < 0x80:
        out[written] = code
        return written + 1
    following = 1 + (code >= 0x800) + (code >= 0x10000)
    out[written] = (0xFF80 >> following) & 0xFF | code >> 6 * following
    for step in range(1, following + 1):
        out[written + step] = 0x80 | (code >> 6 * (following - step)) & 0x3F
    return written + following + 1


@compiled
def _unescape(data: np.ndarray, at: int, out: np.ndarray, written: int) -> tuple[int, int]:
    """Copy the string from `at`: the position after it (negative if it is broken), and the bytes so far."""
    while True:
        if at < len(data) and data[at] != _BACKSLASH:
            stop = find(data, at, QUOTE, _BACKSLASH)
            written, at = copy(data, at, stop, out, written), stop
        if at + 1 >= len(data) or data[at] != _BACKSLASH:
            return at + 1 if at < len(data) and data[at] == QUOTE else -1, written
        code, length = _code_at(data, at), 6
        if code < 0:
            code, length = _ESCAPED[data[at + 1]], 2
            if code < 0:
                return -1, written
        elif 0xD800 <= code < 0xE000:
            low = _code_at(data, at + 6)
            if code < 0xDC00 <= low < 0xE000:
                code, length = 0x10000 + (code - 0xD800 << 10) + low - 0xDC00, 12
            else:
                code = _REPLACEMENT  # half an emoji, where a site cut the text
        written, at = _write_utf8(code, out, written), at + length


@compiled
def _word(data: np.ndarray, at: int, out: np.ndarray, written: int) -> tuple[int, int]:
    """Copy a number, true or false as `_unescape` copies a string. A null copies nothing."""
    end = at
    while end < len(data) and _IN_WORD[data[end]]:
        end += 1
    return end if end > at else -1, written if data[at] == _N else copy(data, at, end, out, written)


@compiled
def _record(
    data: np.ndarray,
    at: int,
    cells: int,
    values: np.ndarray,
    names: np.ndarray,
    offsets: np.ndarray,
    path: np.ndarray,
    stack: np.ndarray,
) -> int:
    """Add the cells of the object that fills `data` from `at`, and give their new number; -1 if it is broken.

    A nested cell is named "outer.inner". What is inside a list is checked but not kept.
    """
    expected, depth, lists, path_length = _VALUE, 0, 0, 0
    while at < len(data):
        byte, written = data[at], offsets[0, cells]
        at += 1
        if byte == SPACE or byte == _TAB:  # noqa: SIM109 (numba)
            continue
        if expected == _AFTER_KEY:
            if byte != _COLON:
                return -1
            expected = _VALUE
        elif byte == _CLOSE_OBJECT or byte == _CLOSE_LIST:  # noqa: SIM109
            if depth == 0 or (stack[depth] < 0) != (byte == _CLOSE_LIST):
                return -1
            expected, depth, lists = _AFTER_VALUE, depth - 1, lists - (byte == _CLOSE_LIST)
        elif expected == _AFTER_VALUE:
            if byte != _COMMA:
                return -1
            if depth:
                expected = _VALUE if stack[depth] < 0 else _KEY
        elif expected == _KEY:
            at, end = _unescape(data, at, values, written) if byte == QUOTE else (-1, 0)
            kept = min(end - written, LONGEST_NAME - stack[depth])
            if at < 0:
                return -1
            expected, path_length = _AFTER_KEY, copy(values, written, written + kept, path, stack[depth])
        elif depth + 1 == _DEEPEST or (depth == 0 and byte != _OPEN_OBJECT):
            return -1
        elif byte == _OPEN_LIST:
            depth, lists = depth + 1, lists + 1
            stack[depth] = -1
        elif byte == _OPEN_OBJECT:
            path[path_length] = _DOT
            stack[depth + 1] = min(path_length + 1, LONGEST_NAME) if depth else 0
            expected, depth = _KEY, depth + 1
        else:
            at, end = (
                _unescape(data, at, values, written)
                if byte == QUOTE
                else _word(data, at - 1, values, written)
            )
            if at < 0:
                return -1
            expected = _AFTER_VALUE
            if not lists and byte != _N:
                offsets[0, cells + 1] = end
                offsets[1, cells + 1] = copy(path, 0, path_length, names, offsets[1, cells])
                cells += 1
    return -1 if depth else cells


@compiled
def break_list(data: np.ndarray, at: int) -> int:
    """Put line ends between the items of a sound list, whose first item is at `at`; give where it ends."""
    depth = 0
    while depth >= 0 and at < len(data):
        byte = data[at]
        if byte == QUOTE:
            at = find(data, at + 1, QUOTE, _BACKSLASH)
            while at < len(data) and data[at] == _BACKSLASH:
                at = find(data, at + 2, QUOTE, _BACKSLASH)
        elif byte == _COMMA and depth == 0:
            data[at] = LF
        depth += (
            (byte == _OPEN_OBJECT) + (byte == _OPEN_LIST) - (byte == _CLOSE_OBJECT) - (byte == _CLOSE_LIST)
        )
        at += 1
    return at - 1


@compiled
def scan(
    data: np.ndarray,
    final: bool,
    values: np.ndarray,
    names: np.ndarray,
    offsets: np.ndarray,
    starts: np.ndarray,
    ends: np.ndarray,
    broken: np.ndarray,
) -> int:
    """Split complete lines off `data`, and give their number.

    Line `r` is `data[ends[r]:ends[r + 1]]` and begins with cell `starts[r]`. The two rows of `offsets`
    cut `values` and `names` into cells.
    """
    path, stack = np.empty(LONGEST_NAME + 1, np.uint8), np.empty(_DEEPEST, np.int64)
    rows = offsets[0, 0] = offsets[1, 0] = starts[0] = ends[0] = 0
    while ends[rows] < len(data) and rows + 1 < len(starts):
        at, cells = ends[rows], starts[rows]
        end = find(data, at, LF, CR)
        most = (end - at) // 4 + 1  # a cell takes at least "":0
        full = cells + most >= offsets.shape[1] or offsets[1, cells] + most * LONGEST_NAME > len(names)
        if full or (not final and line_is_open(data, end)):
            break
        if end - at >= 3 and data[at] == 0xEF:  # the byte-order mark of a file that was appended
            at += 3
        after = _record(data[:end], at, cells, values, names, offsets, path, stack)
        broken[rows] = after < 0
        rows += 1
        starts[rows], ends[rows] = max(after, cells), after_line_end(data, end)
    return rows
