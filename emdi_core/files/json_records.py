"""JSON Lines and JSON documents, with the posts taken out of the pages and lists that wrap them."""

import codecs
import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any

import numpy as np
import pyarrow as pa

from emdi_core import limits
from emdi_core.files import blocks, json_scanner
from emdi_core.files.blocks import FieldOf, Flaw, Records, encoding_flaws, pick, scratch, strings
from emdi_core.files.errors import too_large, undecodable
from emdi_core.files.text import Text
from emdi_core.messages import UserError

WRAPPERS = ("data", "weibo", "statuses", "tweets", "posts", "results", "items", "records", "list", "tweet")
# A list's brackets and commas are passed over, so that its items can be read one at a time.
_BETWEEN_VALUES = re.compile(r"(?:[\s\[\],\ufeff]+|(?://|```).*\n?)*")
_API_PAGE = re.compile(rb'\{\s*"data"\s*:\s*\[\s*(?=\{)')
_ABOUT_A_PAGE = {"meta", "errors", "includes", "__twarc"}
# With a byte-order mark and DOS's end-of-file mark.
_NO_RECORD = re.compile(rb"(?:[\s\0\x1a]|\xef\xbb\xbf)*(?:$|//|```)")


def records_in(value: Any, field_of: FieldOf) -> list[Any]:
    """The posts in a JSON value: itself, unless it only wraps them."""
    if isinstance(value, list):
        return [record for item in value for record in records_in(item, field_of)]
    if not isinstance(value, dict) or _has_text(value, field_of):
        return [value]
    if value and value.keys() <= _ABOUT_A_PAGE:
        return []
    if wrappers := [value[key] for key in WRAPPERS if isinstance(value.get(key), list | dict)]:
        return records_in(wrappers[0], field_of)
    if value and all(isinstance(item, dict) for item in value.values()):
        if all(_has_text(item, field_of) for item in value.values()):  # keyed by id
            return list(value.values())
        if {"text", "time", "date"} & set(map(field_of, value)):  # by column, as pandas writes
            return [{name: value[name].get(row) for name in value} for row in next(iter(value.values()))]
    lists = [item for item in value.values() if isinstance(item, list) and item]
    return next((items for items in lists if _has_text(items[0], field_of)), [value])


def _has_text(value: Any, field_of: FieldOf) -> bool:
    items = value.items() if isinstance(value, dict) else ()
    return any(isinstance(item, str) and field_of(name) == "text" for name, item in items)


def line_records(text: Text, field_of: FieldOf) -> Iterator[Records]:
    for records, line_at in text.blocks(_split):
        # Only a line without a text of its own can be a page of posts.
        textless = records.flaws == Flaw.NONE
        for position, name in enumerate(records.names):
            if "." not in name and field_of(name) == "text":
                textless &= blocks.flags(records.column(position).is_null())
        pages = {at: _page(line_at(at), field_of) for at in np.flatnonzero(textless).tolist()}
        if any(page is not None for page in pages.values()):
            yield from _rescanned(
                (number, line)
                for at, number in enumerate(records.lines.tolist())
                for line in pages.get(at) or [line_at(at)]
            )
        else:
            yield records


def _page(line: bytes, field_of: FieldOf) -> list[bytes] | None:
    """The lines that a page stands for: a blank one if it has no posts. None if this is not a page."""
    if opening := _API_PAGE.match(line):  # the one kind that comes by the million
        data = np.frombuffer(bytearray(line), np.uint8)
        return data[opening.end() : json_scanner.break_list(data, opening.end())].tobytes().split(b"\n")
    try:
        value = json.loads(line, strict=False)
        records = records_in(value, field_of)
        return None if records == [value] else list(map(_as_line, records)) or [b""]
    except (ValueError, RecursionError):
        return None


def _as_line(record: Any) -> bytes:
    return json.dumps(record).encode()


def document_records(text: Text, field_of: FieldOf) -> Iterator[Records]:
    """The records of JSON that is not one object a line. They are numbered from 1."""
    records = (record for value in _values(text) for record in records_in(value, field_of))
    try:
        yield from _rescanned(enumerate(map(_as_line, records), 1))
    except RecursionError as error:
        raise _invalid(text.name, 1, "nested too deeply") from error
    except UnicodeError as error:
        raise undecodable(text.name) from error


def _values(text: Text) -> Iterator[Any]:
    decoder, pieces = json.JSONDecoder(strict=False), codecs.iterdecode(text.pieces(), "utf-8")
    source, at, line, ended = "", 0, 1, False
    while True:
        start = _BETWEEN_VALUES.match(source, at).end()  # type: ignore[union-attr]
        try:
            value, at = decoder.raw_decode(source, start)
        except json.JSONDecodeError as error:
            cut_short = error.msg.startswith("Unterminated") or error.pos >= len(source) - 10
            if ended and (start == len(source) or (cut_short and text.growing)):
                text.held_back = start < len(source)
                return
            if ended or not cut_short:
                raise _invalid(text.name, line + error.lineno - 1, error.msg) from error
            line += source.count("\n", 0, at)
            (source, ended), at = _doubled(source[at:], pieces, text.name), 0
        except ValueError as error:  # a number of thousands of digits
            raise _invalid(text.name, line, str(error)) from error
        else:
            yield value


def _doubled(source: str, pieces: Iterator[str], name: str) -> tuple[str, bool]:
    # Parsed JSON takes several times the room of its text.
    most = limits.JSON_VALUE_MB * limits.MB
    if len(source) > most:
        raise too_large(name, limits.JSON_VALUE_MB)
    parts, length = [source], len(source)
    for piece in pieces:
        parts.append(piece)
        length += len(piece)
        if length > min(2 * len(source), most):
            return "".join(parts), False
    return "".join(parts), True


def _invalid(name: str, line: int, cause: str) -> UserError:
    return UserError(
        "{file} is not valid JSON at line {line} ({cause}). Mend that line, or export the file again.",
        file=name,
        line=line,
        cause=cause,
    )


def _rescanned(numbered_lines: Iterable[tuple[int, bytes]]) -> Iterator[Records]:
    """Records that Python unwrapped go through the scanner too, so that all JSON is flattened alike."""
    numbers: list[int] = []
    data = bytearray()
    for number, line in numbered_lines:
        numbers.append(number)
        data += line
        data += b"\n"
        if len(data) > blocks.BLOCK_BYTES:
            yield from _scan_all(data, numbers)
            numbers, data = [], bytearray()
    yield from _scan_all(data, numbers)


def _scan_all(data: bytearray, numbers: list[int]) -> Iterator[Records]:
    rest = np.frombuffer(data, np.uint8)
    while len(rest):
        (records, _), used, count = _split(rest, 0, True)
        yield replace(records, lines=np.array(numbers[:count]))
        rest, numbers = rest[used:], numbers[count:]


def _split(data: np.ndarray, line: int, final: bool) -> tuple[tuple[Records, Any], int, int]:
    # Room for the worst case, of which only the part in use ever takes up memory.
    most_cells = len(data) // 4 + 2
    values, names = (
        scratch(len(data) + 4, np.uint8),
        np.empty(most_cells * json_scanner.LONGEST_NAME, np.uint8),
    )
    offsets = scratch(2 * most_cells, np.int32).reshape(2, -1)
    starts, ends, broken = (scratch(min(len(data), blocks.BLOCK_ROWS) + 2, np.int64) for _ in range(3))
    count = json_scanner.scan(data, final, values, names, offsets, starts, ends, broken)
    starts, offsets = starts[: count + 1], offsets[:, : starts[count] + 1]
    cells = strings(offsets[0], pa.py_buffer(values))
    keys = strings(offsets[1], pa.py_buffer(names)).view(pa.binary()).dictionary_encode()
    key_of_cell, row_of_cell = keys.indices.to_numpy(), np.repeat(np.arange(count), np.diff(starts))

    def column(position: int) -> pa.Array:
        found, positions = np.flatnonzero(key_of_cell == position), np.full(count, -1)
        positions[row_of_cell[found]] = found
        return pick(cells, positions)

    def line_at(at: int) -> bytes:
        return data[ends[at] : ends[at + 1]].tobytes().strip()

    flaws = np.where(broken[:count], np.int8(Flaw.JSON), encoding_flaws(cells, starts))
    for at in np.flatnonzero(np.diff(starts) == 0).tolist():
        if _NO_RECORD.match(line_at(at)):
            flaws[at] = Flaw.BLANK
    records = Records(
        [name.decode(errors="replace") for name in keys.dictionary.to_pylist()],
        column,
        line + np.arange(count),
        flaws,
        lambda at: line_at(at).decode(errors="replace"),
    )
    return (records, line_at), int(ends[count]), count
