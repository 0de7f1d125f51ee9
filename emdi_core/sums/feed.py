"""Streams the posts of many sources, and notes what happened to each."""

import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from emdi_core.files import InputFile
from emdi_core.files.errors import EmptyFile
from emdi_core.messages import Message, UserError
from emdi_core.posts import FileReport, PostReader, ReadOptions
from emdi_core.sums.account import ImportReport, Rows
from emdi_core.sums.study import Study

Progress = Callable[[float, int], None]  # the share of the work done, and the posts read so far

STRAY = Message("a date over a year from the rest of the file")
_STRAY_DAYS, _STRAY_SHARE = 365, 0.1
_QUIET_SECONDS = 24 * 3600  # a file untouched for this long is finished, even with no final line end


@dataclass
class Feed:
    """Each table has a `file` column, the source's place in `sources`.

    That a file is refused, or a date is stray, is known only after its rows have gone out. `allowed_days`
    then holds the first and last day to keep (an empty range for a refused file), for the caller to apply.
    """

    sources: Sequence[InputFile | Study]
    options: ReadOptions
    progress: Progress
    records: dict[str, dict[str, Any]] | None = None  # what a lasting study has read of each file so far
    report: ImportReport = field(default_factory=ImportReport)
    set_aside: list[tuple[str, int, str, str]] = field(default_factory=list)
    allowed_days: dict[int, tuple[int, int]] = field(default_factory=dict)
    simulated: bool = False

    def __iter__(self) -> Iterator[pa.Table]:
        total = sum(source.size for source in self.sources) or 1
        done = posts = 0
        for number, source in enumerate(self.sources):
            tables = self._of_study(source) if isinstance(source, Study) else self._of_file(source, number)
            within = 0
            for table in tables:
                yield table.append_column("file", pa.array(np.full(len(table), number, np.int32)))
                within, posts = min(within + table.nbytes, source.size), posts + len(table)
                self.progress((done + within) / total, posts)
            done += source.size

    def _of_study(self, study: Study) -> Iterator[pa.Table]:
        self.simulated |= study.manifest.simulated
        self.report.missing_counts |= set(study.manifest.missing_counts)
        for table in study.unscored_posts():
            self.report.rows += Rows(read=len(table), kept=len(table))
            yield table

    def _of_file(self, file: InputFile, number: int) -> Iterator[pa.Table]:
        key, stamp, growing = self._state_of(file)
        record = (self.records or {}).get(key, {})
        if stamp and record.get("stamp") == stamp and (growing or not record["held_back"]):
            self.report.unchanged_files += 1
            return
        days: Counter[int] = Counter()
        try:
            reader = PostReader(file, self.options, growing=growing, resume=record.get("bookmark"))
            for table in filter(len, reader):
                distinct, counts = np.unique(days_of(table), return_counts=True)
                days.update(dict(zip(distinct.tolist(), counts.tolist(), strict=True)))
                self.simulated |= (table["id"][0].as_py() or "").startswith("drill-")
                yield table
        except UserError as error:
            if isinstance(error, EmptyFile) and len(self.sources) > 1:
                self.report.notes.append(error.message)
                return
            self.report.refused[file.name] = error
            self.allowed_days[number] = (1, 0)
            return
        if reader.resumed:
            days.update({int(day): count for day, count in record["days"].items()})
        if usual := _usual_days(days):
            self.allowed_days[number] = usual
        self._account_for(reader.report)
        if stamp and self.records is not None:
            # Until it has a whole post, a file may not have shown its encoding.
            progress = {
                "bookmark": reader.bookmark if days else None,
                "held_back": bool(reader.report.held_back),
            }
            self.records[key] = {
                "stamp": stamp,
                "days": {str(day): count for day, count in days.items()},
                **progress,
            }

    def _state_of(self, file: InputFile) -> tuple[str, list[int] | None, bool]:
        """A lasting name for the file, what tells that it changed, and whether it may still be written to."""
        if self.records is None or file.path is None or not file.path.is_file():
            return "", None, False
        status = file.path.stat()
        return (
            _file_key(file.path, file.name),
            [status.st_size, status.st_mtime_ns],
            time.time() - status.st_mtime < _QUIET_SECONDS,
        )

    def _account_for(self, read: FileReport) -> None:
        self.report.rows += Rows(read.rows_read, read.good, 0, read.blank, len(read.set_aside))
        self.set_aside += [(read.name, row.line, row.reason.template, row.value) for row in read.set_aside]
        self.report.missing_counts |= set(read.missing_counts)
        self.report.notes += read.notes
        if read.held_back:
            self.report.notes.append(
                Message(
                    "The last row of {name} has no line end, so it may be half written. It is read once the "
                    "line is ended, or once the file has been untouched for a day.",
                    name=read.name,
                )
            )


def _file_key(path: Path, name: str) -> str:
    """The file's full path; for a member of an archive, followed by the member's name."""
    return f"{path.resolve()}{name.rpartition(path.name)[2]}"


def days_of(table: pa.Table) -> np.ndarray:
    return table["time"].to_numpy().astype("M8[D]").astype(np.int64)


def _usual_days(posts_by_day: Counter[int]) -> tuple[int, int] | None:
    """The run of days that holds nearly all the posts, when a few lie more than a year outside it."""
    days = np.array(sorted(posts_by_day))
    runs = np.split(days, np.flatnonzero(np.diff(days) > _STRAY_DAYS) + 1)
    sizes = [sum(posts_by_day[day] for day in run) for run in runs]
    outside = sum(sizes) - max(sizes)
    if not 0 < outside <= min(_STRAY_SHARE * sum(sizes), max(20, sum(sizes) / 1000)):
        return None
    usual = runs[int(np.argmax(sizes))]
    return int(usual[0]), int(usual[-1])
