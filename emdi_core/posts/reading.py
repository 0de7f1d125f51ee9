"""One pass over a file, shared by posts and reference series: its batches, its clock and its account."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np
import pyarrow as pa

from emdi_core.files import InputFile, NeedsOption
from emdi_core.files.errors import EmptyFile
from emdi_core.files.formats import Table
from emdi_core.messages import Message
from emdi_core.posts.bookmarks import Bookmark, digest_of
from emdi_core.posts.fields import Batch, Fields, listed
from emdi_core.posts.layouts import Layout
from emdi_core.posts.options import ReadOptions
from emdi_core.posts.report import FLAWS, FileReport, Tally
from emdi_core.posts.times import Clock

# A reason, the rows to which it applies, and the cells to show for them.
Problem = tuple[Message, np.ndarray, pa.Array]


class Reading:
    def __init__(
        self,
        file: InputFile,
        options: ReadOptions,
        required: Sequence[str],
        choose: Callable[[Layout], dict[str, list[int]]],
        growing: bool = False,
        start: Bookmark | None = None,
    ) -> None:
        def begin(tally: Tally) -> tuple[Table, Fields]:
            table = Table(file, options.field_of, options.encoding, growing, start.place if start else None)
            return table, Fields(tally, options, required, choose, start)

        def survey() -> Iterator[Batch]:
            table, fields = begin(Tally(file.name))
            return fields.batches(table)

        self.tally = Tally(file.name)
        self.clock = Clock(self.tally, options, survey)
        self._file, self._options, self._choose = file, options, choose
        self._table, self._fields = begin(self.tally)
        if start:
            self.tally.earlier_good, self.tally.earlier_bad = start.good, start.bad
            self.clock.order = start.date_order

    def __iter__(self) -> Iterator[Batch]:
        for batch in self._fields.batches(self._table):
            self._check_chosen_columns()
            yield batch
            self.tally.check(finished=False)

    def sift(self, batch: Batch, problems: Sequence[Problem]) -> np.ndarray:
        """Set aside each bad row for the first reason that applies, and tell which rows are good."""
        good = batch.flaws == 0
        found = [(at, FLAWS[batch.flaws[at]], batch.show(at)) for at in np.flatnonzero(~good).tolist()]
        for reason, applies, cells in problems:
            if len(bad := np.flatnonzero(applies & good)):
                good[bad] = False
                values = zip(bad.tolist(), cells.take(bad).to_pylist(), strict=True)
                found += [(at, reason, value or batch.show(at)) for at, value in values]
        for at, reason, value in sorted(found, key=lambda row: row[0]):
            self.tally.put_aside(int(batch.lines[at]), reason, value, batch.sheet)
        self.tally.good += int(good.sum())
        return good

    def finish(self, counts: Sequence[str] = ()) -> FileReport:
        tally, held_back = self.tally, self._table.held_back
        if not tally.earlier_good:
            self.clock.finish()
        tally.check(finished=True)
        if not tally.all_good and not held_back:
            raise EmptyFile("{file} is empty: it has no rows of data. Check the export.", file=tally.name)
        if self._table.encoding == "cp1252" and not self._options.encoding:
            tally.note(Message("The file was read as Western European text. If it is not, give --encoding."))
        layouts = self._fields.layouts.values()
        columns = {
            field: layout.names[found[0]]
            for layout in reversed(layouts)
            for field, found in self._choose(layout).items()
        }
        missing = tuple(count for count in counts if columns and count not in columns)
        for count in counts:
            if count in columns and not all(count in layout.positions for layout in layouts):
                tally.note(
                    Message("Part of the file has no column for {field}; it counts as zero.", field=count)
                )
        notes = list(tally.notes.values())
        return FileReport(
            tally.name, tally.good, tally.blank, tally.set_aside, missing, columns, notes, held_back
        )

    def bookmark(self) -> Bookmark | None:
        if not (place := self._table.place):
            return None
        layout = self._fields.layout
        return Bookmark(
            **vars(place),
            header=list(layout.names) if layout else None,
            date_order=self.clock.order,
            good=self.tally.all_good,
            bad=self.tally.all_bad,
            digest=digest_of(self._file, place.offset, self._options),
        )

    def _check_chosen_columns(self) -> None:
        """A name that this file lacks is a slip, unless the file has its own column for such a field."""
        layout = next(iter(self._fields.layouts.values()), None)
        if layout is None or not layout.lacking or self.tally.earlier_good:
            return
        field, name = layout.lacking[0]
        if not any(field in layout.positions for field, _ in layout.lacking):
            raise NeedsOption(
                "{file} has no column “{name}” for --column {field}. Its columns are: {names}.",
                file=self._file.name,
                name=name,
                field=field,
                names=listed(layout.names),
            ).about("columns")
        self.tally.note(
            Message(
                "--column {choices} does not apply to this file, which was read by its own column names.",
                choices=", ".join(f"{field}={name}" for field, name in layout.lacking),
            )
        )
