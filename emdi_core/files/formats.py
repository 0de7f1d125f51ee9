"""Telling a file's format from its content, since names mislead, and reading it in blocks."""

import io
import re
from collections.abc import Iterator
from typing import IO

from emdi_core import limits
from emdi_core.files import binary
from emdi_core.files.blocks import FieldOf, Records, Rows
from emdi_core.files.errors import damaged, too_large
from emdi_core.files.sources import InputFile, peek
from emdi_core.files.text import Place, Text, start_of

_ZIP, _OLD_EXCEL, _PARQUET = b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"PAR1"
_HEAD_BYTES = 1 << 16
_JSON_START = re.compile(r'(?:\s|(?://|```).*+)*+(?=\{\s*["}]|\[\s*(?:[{\[\]]|$))')
_WHOLE_LINE_OBJECT = re.compile(r"(?:^|[\r\n])\{.*\},?[ \t]*[\r\n]")


class Table:
    """One pass over a file. Afterwards `place` is where to carry on, if the format allows that."""

    def __init__(
        self,
        file: InputFile,
        field_of: FieldOf,
        encoding: str | None = None,
        growing: bool = False,
        place: Place | None = None,
    ) -> None:
        self.place = place
        self.encoding = encoding
        self.held_back = False
        self._file, self._field_of, self._growing = file, field_of, growing

    def __iter__(self) -> Iterator[Rows | Records]:
        name = self._file.name
        with self._file.open() as stream:
            kind = peek(stream, 4)
            on_disk = isinstance(stream, io.BufferedReader)
            if kind == _PARQUET:
                yield from binary.parquet_records(stream if on_disk else _in_memory(stream, name), name)
            elif kind in (_ZIP, _OLD_EXCEL):
                workbook = _in_memory(stream, name)
                if kind == _ZIP:
                    binary.check_zipped_workbook(workbook, name)
                yield from binary.sheet_rows(workbook, name)
            elif self._file.suffix == ".zip":
                raise damaged(name, "no table in a zip archive")
            else:
                yield from self._text_blocks(stream)
            if not on_disk:
                self.place = None

    def _text_blocks(self, stream: IO[bytes]) -> Iterator[Rows | Records]:
        from emdi_core.files import delimited, json_records  # these load numba

        place, is_document = self.place, False
        if place is None:
            head = peek(stream, limits.MB)
            place = start_of(head, self._file.name, self.encoding, self._growing or len(head) == limits.MB)
            start = head[place.offset : _HEAD_BYTES].decode(place.encoding, "replace")
            is_document = self._is_document(start)
            if not _JSON_START.match(start) and self._file.suffix not in (".jsonl", ".ndjson"):
                place.separator = delimited.separator_of(start, self._field_of)
        self.encoding = place.encoding
        text = Text(stream, self._file.name, place, self._growing)
        if place.separator:
            yield from delimited.delimited_rows(text)
        else:
            read = json_records.document_records if is_document else json_records.line_records
            yield from read(text, self._field_of)
        self.place = place if text.at_line_end and not is_document else None
        self.held_back = text.held_back

    def _is_document(self, start: str) -> bool:
        """Whether this is JSON that does not keep to one object a line."""
        if not (opening := _JSON_START.match(start)):
            return False
        start = start[opening.end() :]
        if start.startswith("[") or re.match(r"\{\s*?[\r\n]", start):
            return True
        return self._file.suffix not in (".jsonl", ".ndjson") and not _WHOLE_LINE_OBJECT.search(start)


def _in_memory(stream: IO[bytes], name: str) -> IO[bytes]:
    copy = io.BytesIO()
    while piece := stream.read(limits.MB):
        if copy.write(piece) and copy.tell() > limits.IN_MEMORY_MB * limits.MB:
            raise too_large(name, limits.IN_MEMORY_MB)
    copy.seek(0)
    return copy
