"""Blocks of cells as batches of fields, still as text, without headers and blank rows."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import reduce
from itertools import chain

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from emdi_core.files import NeedsOption
from emdi_core.files.blocks import Flaw, Records, Rows, buffers_of, flags, pick
from emdi_core.messages import Message, UserError
from emdi_core.posts.bookmarks import Bookmark
from emdi_core.posts.headers import first_header, guessed_header, later_headers, top_rows
from emdi_core.posts.layouts import Layout, could_be_header, layout_of
from emdi_core.posts.options import ReadOptions
from emdi_core.posts.report import ABOVE_HEADER, Tally

# What a blank line may hold: besides space, a byte-order mark, DOS's end-of-file mark, a code fence.
_NOTHING = " \t\r\n\u3000\xa0\ufeff\x00\x1a`"
_DISPENSABLE = ("author", "crawled_at", "zone", "label")


@dataclass(frozen=True)
class Batch:
    """Data rows. A flawed row has only nulls, and so has a row whose header lacks the field."""

    lines: np.ndarray
    flaws: np.ndarray
    fields: dict[str, pa.Array]
    show: Callable[[int], str]
    sheet: str = ""

    def __len__(self) -> int:
        return len(self.lines)

    def cells(self, field: str) -> pa.Array:
        return self.fields[field] if field in self.fields else pa.nulls(len(self), pa.string())

    def only(self, rows: np.ndarray) -> "Batch":
        fields = {field: cells.take(rows) for field, cells in self.fields.items()}
        return Batch(self.lines[rows], self.flaws[rows], fields, lambda at: self.show(rows[at]), self.sheet)


class Fields:
    """Follows the header in force through a file. `choose` picks the columns of a layout to bring out."""

    def __init__(
        self,
        tally: Tally,
        options: ReadOptions,
        required: Sequence[str],
        choose: Callable[[Layout], dict[str, list[int]]],
        start: Bookmark | None = None,
    ) -> None:
        self.layout = layout_of(start.header, options) if start and start.header else None
        self._resumed = start is not None
        self.layouts: dict[tuple[str, ...], Layout] = {}
        self._tally, self._options, self._required, self._choose = tally, options, required, choose
        self._sheet = ""
        self._unknown: Sequence[str] = ()

    def batches(self, blocks: Iterable[Rows | Records]) -> Iterator[Batch]:
        for block in blocks:
            batch = self._of_rows(block) if isinstance(block, Rows) else self._of_records(block)
            if batch:
                yield batch
        if self._unknown and not self.layouts:
            raise self._no_header()

    def _of_rows(self, rows: Rows) -> Batch | None:
        start = self._first_data_row(rows)
        if start is None or self.layout is None:
            return None
        headers = self._headers(rows, start, self.layout)
        layouts = [self.layout, *headers.values()]
        self.layout = layouts[-1]
        self.layouts |= {layout.names: layout for layout in layouts}
        is_data = ~_blank_rows(rows, len(self.layout.names))
        is_data[:start] = is_data[list(headers)] = False
        at = np.flatnonzero(is_data)
        self._tally.blank += len(rows) - start - len(at)
        distinct = {layout.names: layout for layout in layouts}
        numbers = np.array([list(distinct).index(layout.names) for layout in layouts])
        which = numbers[np.searchsorted(list(headers), at)]
        columns = [self._choose(layout) for layout in distinct.values()]
        fitting = _fitting(rows, at, which, list(distinct.values()), columns)
        flaws = np.where(fitting | (rows.flaws[at] > 0), rows.flaws[at], Flaw.WIDTH)
        widths = np.where(flaws == 0, np.diff(rows.starts)[at], 0)

        def cells(field: str, rank: int) -> pa.Array:
            column = np.array([(chosen.get(field, [])[rank:] or [-1])[0] for chosen in columns])[which]
            return pick(rows.cells, np.where((column >= 0) & (column < widths), rows.starts[at] + column, -1))

        fields = {field: cells(field, 0) for field in dict.fromkeys(chain(*columns))}
        for rank in range(1, max(len(chosen.get("text", ())) for chosen in columns)):
            fields["text"] = _unless_blank(fields["text"], cells("text", rank))
        return Batch(rows.lines[at], flaws, fields, lambda row: rows.show(at[row]), rows.sheet)

    def _first_data_row(self, rows: Rows) -> int | None:
        """Look for the header at the top of a file or sheet. None for a sheet that has none."""
        if rows.sheet != self._sheet:
            self.layout, self._sheet = None, rows.sheet
        elif self.layout or rows.sheet:
            return 0 if self.layout else None
        if found := first_header(rows, self._options, self._required):
            at, self.layout = found
            self._account_for_titles(rows, at, len(self.layout.names))
            return at + 1
        self._unknown = self._unknown or guessed_header(top_rows(rows))[1]
        if rows.sheet:
            self._tally.note(
                Message("The sheet “{sheet}” has no known header and was not read.", sheet=rows.sheet)
            )
        elif self._unknown:
            raise self._no_header()
        else:
            self._tally.blank += len(rows)
        return None

    def _account_for_titles(self, rows: Rows, header: int, width: int) -> None:
        for at in range(header):
            cells = [cell for cell in rows.row(at) if cell.strip()]
            if len(cells) >= min(width, 3) and not could_be_header(cells):
                self._tally.put_aside(int(rows.lines[at]), ABOVE_HEADER, rows.show(at), rows.sheet)
            else:
                self._tally.blank += 1

    def _headers(self, rows: Rows, start: int, layout: Layout) -> dict[int, Layout]:
        # With one required field, a post that says only "text" must not pass for a header.
        known = {layout.names, *self.layouts}
        found = later_headers(rows, start, self._options, self._required)
        return {at: new for at, new in found.items() if new.names in known or len(new.positions) > 1}

    def _of_records(self, records: Records) -> Batch | None:
        layout = layout_of(records.names, self._options)
        if layout.has(self._required):
            self.layouts[layout.names] = layout
        elif records.names and not (self.layouts or self._resumed):
            self._unknown = records.names
            if len(records) > 1000:  # a few odd records may come first, but not a whole block of them
                raise self._no_header()
        fields = {
            field: reduce(_unless_blank if field == "text" else pc.coalesce, map(records.column, positions))
            for field, positions in self._choose(layout).items()
        }
        at = np.flatnonzero(records.flaws != Flaw.BLANK)
        self._tally.blank += len(records) - len(at)
        flaws = records.flaws[at]
        if len(at) < len(records) or flaws.any():
            fields = {field: values.take(pa.array(at, mask=flaws > 0)) for field, values in fields.items()}
        return Batch(records.lines[at], flaws, fields, lambda row: records.show(at[row]))

    def _no_header(self) -> UserError:
        layout = layout_of(self._unknown, self._options)
        field = next((field for field in self._required if field not in layout.positions), self._required[0])
        if self._unknown[0] == "1":
            error = NeedsOption(
                "{file} has no header row. Add one, or give each column's position, "
                "as in --column time=2 --column text=3.",
                file=self._tally.name,
            )
        else:
            error = NeedsOption(
                "{file} has no column known to hold the {field}. Its columns are: {names}. "
                "Say which it is with --column {field}=NAME.",
                file=self._tally.name,
                field=field,
                names=listed(self._unknown),
            )
        return error.about("columns")


def listed(names: Sequence[str]) -> str:
    return ", ".join(name.strip()[:40] for name in names[:30]) + (", …" if len(names) > 30 else "")


def _unless_blank(first: pa.Array, second: pa.Array) -> pa.Array:
    filled = flags(pc.not_equal(first, ""))
    return first if filled.all() else pc.if_else(filled, first, pc.coalesce(second, first))


def _blank_rows(rows: Rows, header_width: int) -> np.ndarray:
    """In a table of one column, "" is an empty text, and only a line with no cell at all is blank."""
    widths = np.diff(rows.starts)
    if header_width == 1:
        return widths == 0
    sizes = np.diff(buffers_of(rows.cells)[0][rows.starts])
    blank = sizes == 0
    for at in np.flatnonzero(~blank & (sizes <= np.where(widths == 1, 10, widths))).tolist():
        cells = "".join(rows.row(at))
        blank[at] = not cells.strip(_NOTHING) or cells.startswith("```")
    return blank


def _fitting(
    rows: Rows, at: np.ndarray, which: np.ndarray, layouts: list[Layout], columns: list[dict[str, list[int]]]
) -> np.ndarray:
    """A row may stop short of columns that are not used, or end in the same empty cells as most rows do."""
    widths = np.diff(rows.starts)[at]
    offsets = buffers_of(rows.cells)[0]
    fitting = np.zeros(len(at), bool)
    for number, (layout, chosen) in enumerate(zip(layouts, columns, strict=True)):
        own, width = which == number, len(layout.names)
        needed = max((found[0] for field, found in chosen.items() if field not in _DISPENSABLE), default=0)
        fitting |= own & (widths > needed) & (widths <= width)
        usual = np.bincount(widths[own], minlength=1).argmax()
        if usual > width:
            padded = np.flatnonzero(own & (widths == usual))
            fitting[padded] = offsets[rows.starts[at[padded]] + width] == offsets[rows.starts[at[padded] + 1]]
    return fitting
