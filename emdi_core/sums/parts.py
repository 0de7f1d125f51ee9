"""Scored posts on disk. A part is never changed: it is replaced by a new one."""

import os
import uuid
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

TEXT_COLUMNS = ["id", "text"]
# Small groups, in time order, let a day's posts be read without the rest.
_TEXT_GROUP, _SCORE_GROUP = 256, 4096


@dataclass(frozen=True)
class Part:
    scores: str  # a file of everything but the texts; its `row` is the place in `texts`
    texts: str | None
    text_rows: int
    posts: int
    with_id: int
    first: str
    last: str


@dataclass(frozen=True)
class Store:
    """A folder of Parquet files that are written once, under fresh names."""

    folder: Path

    def write(self, table: pa.Table | pd.DataFrame, kind: str, **options: object) -> str:
        name = f"{kind}-{uuid.uuid4().hex}.parquet"
        arrow = (
            pa.Table.from_pandas(table, preserve_index=False) if isinstance(table, pd.DataFrame) else table
        )
        pq.write_table(arrow, self.folder / name, **options)
        return name

    def read(self, name: str, columns: Sequence[str] | None = None) -> pa.Table:
        with pq.ParquetFile(self.folder / name) as file:
            table = file.read(columns, use_threads=False)
        return _in_seconds(table)

    def flush(self, name: str = "") -> None:
        """Wait until a file, or the folder's list of names, is on the disk."""
        if name or os.name == "posix":
            descriptor = os.open(self.folder / name, os.O_RDWR if name else os.O_RDONLY)
            try:
                os.fsync(descriptor)
            finally:
                os.close(descriptor)

    def write_part(self, posts: pa.Table, keep_texts: bool) -> Part:
        texts = None
        if keep_texts:
            posts = posts.sort_by("time")
            texts = self.write_texts(posts.select(TEXT_COLUMNS))
        return self.write_scores(_numbered(posts.drop_columns(TEXT_COLUMNS)), texts, len(posts))

    def without(self, part: Part, dropped: np.ndarray) -> tuple[Part | None, pa.Table]:
        """The part without the rows at these places (None when nothing is left), and those rows."""
        scores = self.read(part.scores)
        stays = np.ones(len(scores), bool)
        stays[dropped] = False
        kept, gone = scores.filter(stays), scores.filter(~stays)
        if not len(kept):
            return None, gone
        if part.texts and len(kept) < part.text_rows / 2:
            texts = self.write_texts(self.texts(part, kept["row"].to_numpy()))
            part, kept = replace(part, texts=texts, text_rows=len(kept)), _numbered(kept.drop_columns("row"))
        return self.write_scores(kept, part.texts, part.text_rows), gone

    def between(
        self, part: Part, start: pd.Timestamp, stop: pd.Timestamp, columns: Sequence[str]
    ) -> pa.Table:
        """The part's posts from `start` until just before `stop`."""
        footer, firsts, lasts = _footer(self.folder / part.scores)
        groups = np.flatnonzero((firsts < stop.to_datetime64()) & (lasts >= start.to_datetime64()))
        with pq.ParquetFile(self.folder / part.scores, metadata=footer) as file:
            table = file.read_row_groups(groups.tolist(), columns, use_threads=False)
        times = table["time"].to_numpy()
        return table.filter((times >= start.to_datetime64()) & (times < stop.to_datetime64()))

    def texts(self, part: Part, rows: np.ndarray) -> pa.Table:
        """`id` and `text` at these rows, reading only the groups that hold them."""
        groups, place = np.unique(rows // _TEXT_GROUP, return_inverse=True)
        with pq.ParquetFile(self.folder / str(part.texts)) as file:
            table = file.read_row_groups(groups.tolist(), use_threads=False)
        return table.take(place * _TEXT_GROUP + rows % _TEXT_GROUP)

    def write_texts(self, texts: pa.Table) -> str:
        return self.write(
            texts,
            "texts",
            row_group_size=_TEXT_GROUP,
            use_dictionary=False,
            write_statistics=False,
            compression="lz4",
        )

    def write_scores(self, scores: pa.Table, texts: str | None, text_rows: int) -> Part:
        name = self.write(
            scores, "scores", row_group_size=_SCORE_GROUP, use_dictionary=False, write_statistics=["time"]
        )
        first, last = (str(time) for time in pc.min_max(scores["time"]).as_py().values())
        return Part(name, texts, text_rows, len(scores), pc.sum(scores["has_id"]).as_py(), first, last)


@lru_cache(maxsize=512)
def _footer(scores: Path) -> tuple[pq.FileMetaData, np.ndarray, np.ndarray]:
    """With each group's first and last time. A file never changes, so this is read once."""
    footer = pq.read_metadata(scores)
    place = footer.schema.names.index("time")
    spans = [footer.row_group(group).column(place).statistics for group in range(footer.num_row_groups)]
    firsts, lasts = np.array([(span.min, span.max) for span in spans], "M8[s]").T
    return footer, firsts, lasts


def _numbered(scores: pa.Table) -> pa.Table:
    return scores.append_column("row", pa.array(np.arange(len(scores), dtype=np.int32)))


def _in_seconds(table: pa.Table) -> pa.Table:
    """Parquet has no unit of seconds, and gives milliseconds back."""
    fields = [f.with_type(pa.timestamp("s")) if pa.types.is_timestamp(f.type) else f for f in table.schema]
    return table.cast(pa.schema(fields))
