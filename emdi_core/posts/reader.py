"""A file as a stream of posts."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from emdi_core import limits
from emdi_core.files import InputFile, NeedsOption
from emdi_core.files.blocks import buffers_of, flags
from emdi_core.messages import Message, UserError
from emdi_core.posts import cleaning, numbers
from emdi_core.posts.bookmarks import restored
from emdi_core.posts.fields import Batch
from emdi_core.posts.layouts import Layout
from emdi_core.posts.names import COUNTS
from emdi_core.posts.options import ReadOptions
from emdi_core.posts.reading import Problem, Reading
from emdi_core.posts.report import BAD_COUNT, BAD_PROBABILITY, NEGATIVE_COUNT, FileReport

SCHEMA = pa.schema(
    {
        "line": pa.int64(),
        "id": pa.string(),
        "author": pa.string(),
        "twin": pa.int64(),
        "time": pa.timestamp("s"),
        "text": pa.string(),
        **dict.fromkeys(COUNTS, pa.int64()),
        "p_positive": pa.float64(),
        "crawled_at": pa.timestamp("s"),
        "label": pa.string(),
    }
)
_MAY_ALL_BE_EMPTY = 4
_ONLY_WITH_TIME = ("time", "date", "zone", "crawled_at", *COUNTS)


class PostReader:
    """Iterate for tables of SCHEMA, in file order; afterwards `report` and `bookmark` are set.

    Unless "time" is `required`, times and counts are not read, and every data row comes out: a bad one with
    a null text. `growing` holds back a last row that may be incomplete. `resume` is an earlier `bookmark`.
    A refusal may come after some tables, which are then to be discarded.
    """

    def __init__(
        self,
        file: InputFile,
        options: ReadOptions | None = None,
        required: Sequence[str] = ("time", "text"),
        growing: bool = False,
        resume: dict[str, Any] | None = None,
    ) -> None:
        self.file, self.options, self.required = file, options or ReadOptions(), tuple(required)
        self.report = FileReport(file.name)
        self.bookmark: dict[str, Any] | None = None
        self._growing, self._timed = growing, "time" in required
        self._start = restored(resume, file, self.options)
        self.resumed = self._start is not None

    def __iter__(self) -> Iterator[pa.Table]:
        reading = Reading(self.file, self.options, self.required, self._choose, self._growing, self._start)
        has_text = False
        for batch in reading:
            if len(posts := self._posts(reading, batch)):
                has_text = has_text or bool(pc.max(pc.binary_length(posts["text"])).as_py())
                yield posts
        self.report = reading.finish(COUNTS if self._timed else ())
        if self._timed and not has_text and not self.resumed and self.report.good > _MAY_ALL_BE_EMPTY:
            raise NeedsOption(
                "{file}: the column “{name}” is empty in every row. "
                "Say which column holds the text with --column text=NAME.",
                file=self.file.name,
                name=self.report.columns["text"],
            ).about("columns")
        bookmark = reading.bookmark()
        self.bookmark = bookmark.saved() if bookmark else None

    def _choose(self, layout: Layout) -> dict[str, list[int]]:
        return {f: found for f, found in layout.positions.items() if self._timed or f not in _ONLY_WITH_TIME}

    def _posts(self, reading: Reading, batch: Batch) -> pa.Table:
        columns = {"line": batch.lines, "text": self._texts(batch), **_labels(reading, batch)}
        columns |= {count: np.zeros(len(batch), np.int64) for count in (*COUNTS, "twin")}
        problems: list[Problem] = []
        if self._timed:
            times = reading.clock.read(batch)
            columns |= {"time": times.seconds, "crawled_at": pa.array(times.crawled, mask=times.crawled == 0)}
            problems += [(reason, applies, times.cells) for reason, applies in times.problems.items()]
            if "id" in batch.fields and columns["id"].null_count:
                columns["twin"] = cleaning.twins_of(batch.fields["id"], times.seconds, columns["text"])
        for field, cells in batch.fields.items():
            if field in COUNTS:
                values = numbers.parse_counts(cells)
                problems += [(NEGATIVE_COUNT, values < 0, cells), (BAD_COUNT, np.isinf(values), cells)]
                columns[field] = np.where(np.isinf(values), 0, values.clip(0)).astype(np.int64)
            elif field == "p_positive":
                values = numbers.parse_probabilities(cells)
                if self._timed:
                    problems.append((BAD_PROBABILITY, (values < 0) | (values > 1), cells))
                columns[field] = pa.array(values, mask=~((values >= 0) & (values <= 1)))
        good = reading.sift(batch, problems)
        arrays = [columns[f.name] if f.name in columns else pa.nulls(len(batch), f.type) for f in SCHEMA]
        posts = pa.Table.from_arrays(arrays, schema=SCHEMA)
        return posts.filter(good) if self._timed and not good.all() else posts

    def _texts(self, batch: Batch) -> pa.Array:
        """Empty for a post without text, and null for a flawed row."""
        texts = cleaning.texts_of(batch.cells("text"), batch.fields.get("title"))
        if texts.null_count > np.count_nonzero(batch.flaws) or "title" in batch.fields:
            texts = pc.if_else(batch.flaws == 0, texts.fill_null(""), None)
        if np.diff(buffers_of(texts)[0]).max() > limits.TEXT_CHARACTERS:  # bytes are quicker to count
            too_long = flags(pc.greater(pc.utf8_length(texts), limits.TEXT_CHARACTERS))
            if too_long.any():
                raise UserError(
                    "{file}: the text at line {line} is longer than the limit of {limit:,} characters. "
                    "Shorten or remove it.",
                    file=self.file.name,
                    line=int(batch.lines[too_long.argmax()]),
                    limit=limits.TEXT_CHARACTERS,
                )
        return texts


def _labels(reading: Reading, batch: Batch) -> dict[str, pa.Array]:
    columns: dict[str, pa.Array] = {
        field: cleaning.or_null(batch.fields[field]) for field in ("author", "label") if field in batch.fields
    }
    if "id" in batch.fields:
        columns["id"], rounded = cleaning.ids_of(batch.fields["id"])
        if rounded:
            reading.tally.note(
                Message("A spreadsheet has rounded the ids, so posts are told apart by their time and text.")
            )
    return columns
