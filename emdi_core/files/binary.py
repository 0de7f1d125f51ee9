"""Workbooks and Parquet, with their typed cells written as the text that a CSV would hold."""

import datetime as dt
import re
import zipfile
from collections.abc import Iterator
from functools import reduce
from itertools import islice
from typing import IO, Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from emdi_core import limits
from emdi_core.files import blocks
from emdi_core.files.blocks import Records, Rows
from emdi_core.files.errors import damaged, too_large
from emdi_core.files.sources import check_unpacked_size, is_workbook
from emdi_core.messages import UserError

_SHEET_CELLS_AT_ONCE = 100_000
# Excel keeps 15 digits. A longer number is written with an exponent, which marks it as rounded.
_EXACT_BELOW = 1e15
# Cells that have content, rather than only a style.
_FAR_COLUMN = re.compile(rb' r="([A-Z]{2,3})\d+"[^>/]*>')
_ROW = re.compile(rb' r="[A-Z]+(\d{1,9})"[^>/]*>')


def sheet_rows(stream: IO[bytes], name: str) -> Iterator[Rows]:
    from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum

    try:
        with CalamineWorkbook.from_filelike(stream) as workbook:
            for sheet in workbook.sheets_metadata:
                if sheet.typ == SheetTypeEnum.WorkSheet:
                    yield from _rows_of(*_sheet_and_merges(workbook, sheet.name))
    except CalamineError as error:
        raise damaged(name, error) from error


def check_zipped_workbook(stream: IO[bytes], name: str) -> None:
    with zipfile.ZipFile(stream) as archive:
        if not is_workbook(archive):
            raise UserError(
                "{file} is an archive with no table directly in it. "
                "Unpack it, and give the CSV, Excel, JSON or Parquet files.",
                file=name,
            )
        entries = archive.infolist()
        unpacked = sum(entry.file_size for entry in entries)
        check_unpacked_size(name, sum(entry.compress_size for entry in entries), unpacked)
        if unpacked > limits.IN_MEMORY_MB * limits.MB:
            raise too_large(name, limits.IN_MEMORY_MB)
        for entry in entries:
            if "worksheets/" in entry.filename and _cells_spanned(archive, entry) > limits.SHEET_CELLS:
                raise UserError(
                    "{file} has a sheet that spans more than {limit:,} cells. "
                    "Delete stray cells far from the table, or save the table as CSV.",
                    file=name,
                    limit=limits.SHEET_CELLS,
                )
    stream.seek(0)


def _cells_spanned(archive: zipfile.ZipFile, sheet: zipfile.ZipInfo) -> int:
    """calamine makes room for the whole rectangle, so one stray cell could ask for all the memory."""
    columns, rows, piece = 26, 0, b""
    with archive.open(sheet) as xml:
        while more := xml.read(limits.MB):
            piece = piece[-200:] + more
            for letters in set(_FAR_COLUMN.findall(piece)):
                columns = max(columns, reduce(lambda number, letter: 26 * number + letter - 64, letters, 0))
            rows = max([rows, *map(int, _ROW.findall(piece))])
    return columns * rows


def _sheet_and_merges(workbook: Any, name: str) -> tuple[Any, list[Any]]:
    from python_calamine import MergedCellsNotSupported

    try:
        sheet = workbook.get_sheet_by_name(name, load_merged_cells=True)
        return sheet, sheet.merged_cell_ranges
    except MergedCellsNotSupported:  # OpenDocument
        return workbook.get_sheet_by_name(name, load_merged_cells=False), []


def _rows_of(sheet: Any, merged: list[Any]) -> Iterator[Rows]:
    if sheet.start is None:
        return
    rows = enumerate(_with_merged_dates(sheet, merged), 1)
    while some := list(islice(rows, _SHEET_CELLS_AT_ONCE // sheet.width + 100)):
        yield Rows.of([list(map(_as_text, row)) for _, row in some], some[0][0], sheet.name)


def _with_merged_dates(sheet: Any, merged: list[Any]) -> Iterator[list[Any]]:
    """A date merged down over several rows belongs to each of them; a merged quantity counts once."""
    continued: dict[int, list[int]] = {}
    for (top, left), (bottom, _) in merged:
        for row in range(top + 1, min(bottom, sheet.end[0]) + 1):
            continued.setdefault(row, []).append(left - sheet.start[1])
    above: list[Any] = []
    for number, row in enumerate(sheet.iter_rows(preserve_errors=True)):
        for column in continued.get(number, ()):
            if 0 <= column < len(above) and _may_be_date(above[column]):
                row[column] = above[column]
        yield (above := row)


def _may_be_date(cell: Any) -> bool:
    return isinstance(cell, dt.date) or (isinstance(cell, str) and any(mark in cell[1:] for mark in "-/月"))


def _as_text(cell: Any) -> str:
    if isinstance(cell, str):
        return cell
    if isinstance(cell, int | float):
        if abs(cell) >= _EXACT_BELOW:
            return f"{cell:e}"
        # A fourth decimal keeps 1.234 from reading as a thousand and more.
        return f"{cell:.15g}" + "0" * (round(cell, 3) == cell != round(cell, 2))
    if isinstance(cell, dt.datetime):  # kept as a fraction of a day, so 10:00 may come back as 09:59:59.999
        return (cell + dt.timedelta(milliseconds=500)).isoformat(" ", "seconds")
    return str(getattr(cell, "value", cell))  # an error, such as #DIV/0!, has a value


def parquet_records(stream: IO[bytes], name: str) -> Iterator[Records]:
    import pyarrow.parquet as pq

    try:
        file = pq.ParquetFile(stream, buffer_size=limits.MB, pre_buffer=False)
        line = 1
        # The stored size says little about the size in memory, since repeated texts are stored once.
        for batch in file.iter_batches(blocks.BLOCK_BYTES // 1500 + 1, use_threads=False):
            batch.validate(full=True)
            yield _records_of(pa.Table.from_batches([batch]), line)
            line += len(batch)
    except (pa.ArrowException, OSError, UnicodeError) as error:
        raise damaged(name, error) from error


def _records_of(table: pa.Table, line: int) -> Records:
    while any(pa.types.is_struct(kind) for kind in table.schema.types):
        table = table.flatten()
    table = table.select([at for at, kind in enumerate(table.schema.types) if not pa.types.is_nested(kind)])
    return Records(
        table.column_names,
        lambda position: _column_as_text(table.column(position).combine_chunks()),
        line + np.arange(len(table)),
        np.zeros(len(table), np.int8),
        lambda at: ",".join(map(str, table.slice(at, 1).to_pylist()[0].values())),
    )


def _column_as_text(column: pa.Array) -> pa.Array:
    if pa.types.is_floating(column.type):  # Arrow would write large whole numbers with an exponent
        distinct = column.cast(pa.float64()).dictionary_encode()
        return pa.array(map(_as_text, distinct.dictionary.to_pylist()), pa.string()).take(distinct.indices)
    try:
        return pc.cast(column, pa.string())
    except pa.ArrowException:  # bytes that are no text, or a type without one
        return pa.nulls(len(column), pa.string())
