"""Times as seconds since 1970 on the clock that they were written in. Nothing that is missing is guessed."""

import datetime as dt
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from emdi_core.files import NeedsOption
from emdi_core.files.blocks import flags
from emdi_core.messages import Message
from emdi_core.posts.fields import Batch
from emdi_core.posts.options import DATE_ORDERS, YEARS, ReadOptions
from emdi_core.posts.report import BAD_TIME, NO_TIME, STRAY_TIME, Tally
from emdi_core.posts.spellings import AM, NIGHT, NOON, PM, Kind, spell_out

_DAY = 86_400
_EXCEL_DAYS_TO_1970 = 25_569
_FIRST, _END = (int(np.datetime64(str(year), "s").astype(int)) for year in (YEARS.start, YEARS.stop))


@dataclass(frozen=True)
class Times:
    seconds: np.ndarray
    problems: dict[Message, np.ndarray]
    cells: pa.Array
    crawled: np.ndarray  # 0 where it is not known


class Clock:
    """Reads the times of one file, and keeps what its dates have shown about the order of day and month."""

    def __init__(self, tally: Tally, options: ReadOptions, survey: Callable[[], Iterable[Batch]]) -> None:
        self.order = options.date_order
        self._tally, self._options, self._survey = tally, options, survey
        self._zone, collection = options.zone(), options.collection()
        self._collected = int(collection.replace(tzinfo=dt.UTC).timestamp()) if collection else 0
        self._proofs: dict[str, Message] = {}
        self._months_without_year: set[int] = set()

    def read(self, batch: Batch) -> Times:
        cells, parts = _time_cells(batch)
        self._settle_order(batch, cells, parts)
        crawl = spell_out(batch.fields["crawled_at"]) if "crawled_at" in batch.fields else None
        crawled = self._crawl_times(crawl, parts) if crawl else np.zeros(len(batch), np.int64)
        self._ask_for_what_is_missing(batch, cells, parts, crawled)
        crawled[crawled == 0] = self._collected
        seconds, valid = self._seconds(parts, crawled)
        if self._options.timezone:
            seconds = self._converted(seconds - _zone_offsets(parts), valid & (parts.zoned > 0), seconds)
        self._note_doubts(parts)
        problems = {NO_TIME: parts.kind == Kind.BLANK, BAD_TIME: ~valid, STRAY_TIME: ~_plausible(seconds)}
        return Times(seconds, problems, cells, crawled)

    def finish(self) -> None:
        """Refuse an order that the file's dates speak against, and none for."""
        if self._proofs and self.order not in self._proofs and self._options.date_order:
            order, example = next(iter(self._proofs.items()))
            raise NeedsOption(
                "{example} can only be read with --date-order {order}, not {given}.",
                example=example,
                order=order,
                given=self.order,
            ).about("date_order")

    def _seconds(self, parts: SimpleNamespace, now: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        kind = parts.kind
        days, valid = self._days(parts)
        clock, valid_clock = _clock_seconds(parts)
        seconds = days * _DAY + clock
        if (kind > Kind.ANY_ORDER).any():
            fraction = np.rint(parts.fraction / 10.0 ** parts.digits["fraction"] * _DAY).astype(np.int64)
            others = {
                Kind.DAYS_AGO: (now // _DAY - parts.unit) * _DAY + clock,
                Kind.TIME_AGO: now - parts.amount * parts.unit,
                Kind.EPOCH: self._converted(parts.amount, kind == Kind.EPOCH, seconds),
                Kind.SERIAL: (parts.amount - _EXCEL_DAYS_TO_1970) * _DAY + fraction,
            }
            seconds = np.select([kind == other for other in others], list(others.values()), seconds)
            valid |= np.isin(kind, list(others))
        return seconds, valid & valid_clock

    def _days(self, parts: SimpleNamespace) -> tuple[np.ndarray, np.ndarray]:
        year, month, day = _ordered(parts, self.order or "dmy")
        dated = (parts.kind >= Kind.DATE) & (parts.kind <= Kind.ANY_ORDER)
        yearless = dated & (parts.digits["year"] == 0)
        if yearless.any():
            collection = self._options.collection()
            assumed = np.full(len(year), self._options.year or (collection.year if collection else 0))
            if collection:  # no post is later than its collection; a day's grace for time zones
                assumed -= _day_numbers(assumed, month, day)[0] > self._collected // _DAY + 1
            year = np.where(yearless, assumed, year)
        days, valid = _day_numbers(year, month, day)
        return days, valid & dated

    def _converted(self, utc: np.ndarray, where: np.ndarray, otherwise: np.ndarray) -> np.ndarray:
        result = otherwise.copy()
        if where.any():
            times = pd.DatetimeIndex(utc[where].clip(0, 2 * _END).astype("datetime64[s]"), tz="UTC")
            result[where] = times.tz_convert(self._zone).tz_localize(None).to_numpy().astype(np.int64)
        return result

    def _crawl_times(self, crawl: SimpleNamespace, posted: SimpleNamespace) -> np.ndarray:
        """On the clock of each row's own time, so that their difference is the age of the post."""
        seconds, valid = self._seconds(crawl, np.zeros(len(crawl.kind), np.int64))
        is_epoch = crawl.kind == Kind.EPOCH
        utc, absolute = (
            np.where(is_epoch, crawl.amount, seconds - _zone_offsets(crawl)),
            is_epoch | (crawl.zoned > 0),
        )
        if self._options.timezone:
            seconds = self._converted(utc, valid & absolute, seconds)
        else:
            seconds = self._converted(utc, valid & (crawl.zoned > 0) & (posted.kind == Kind.EPOCH), seconds)
            seconds = np.where(absolute & (posted.zoned > 0), utc + _zone_offsets(posted), seconds)
        settled = ~_is_unordered(crawl) | bool(self.order)
        return np.where(valid & settled & _plausible(seconds), seconds, 0)

    def _settle_order(self, batch: Batch, cells: pa.Array, parts: SimpleNamespace) -> None:
        if not _is_unordered(parts).any():
            return
        unclear = self._weigh(batch, cells, parts)
        if not self.order and not self._proofs and unclear:
            for later in self._survey():
                self._weigh(later, *_time_cells(later))
                if self._proofs:
                    break
            else:
                raise NeedsOption(
                    "{example} does not show which number is the day and which the month. "
                    "Give --date-order dmy (day first) or mdy (month first), or ymd for a short year first.",
                    example=unclear,
                ).about("date_order")
        self.order = self.order or next(iter(self._proofs), None)
        if not self._options.date_order and (others := [o for o in self._proofs if o != self.order]):
            raise NeedsOption(
                "{example} has day and month in another order than the file's other dates. Mend the dates, "
                "or give --date-order to set aside those that do not fit.",
                example=self._proofs[others[0]],
            ).about("date_order")

    def _weigh(self, batch: Batch, cells: pa.Array, parts: SimpleNamespace) -> Message | None:
        """Record the dates that only one order can read, and give one that orders read differently."""
        readings = {order: _day_numbers(*_ordered(parts, order)) for order in DATE_ORDERS}
        days = np.array([days for days, _ in readings.values()])
        valid = np.array([valid for _, valid in readings.values()]) & _is_unordered(parts)
        if self._options.date_order != "ymd":
            valid[DATE_ORDERS.index("ymd")] &= parts.kind == Kind.ANY_ORDER
        for order, proving in zip(DATE_ORDERS, valid & (valid.sum(axis=0) == 1), strict=True):
            if proving.any():
                self._proofs.setdefault(order, self._example(batch, cells, proving))
        unclear = (valid & (days != days[0])).any(axis=0) & (valid.sum(axis=0) > 1)
        return self._example(batch, cells, unclear) if unclear.any() else None

    def _ask_for_what_is_missing(
        self, batch: Batch, cells: pa.Array, parts: SimpleNamespace, crawled: np.ndarray
    ) -> None:
        relative = (parts.kind == Kind.TIME_AGO) & (not self._options.collection_has_clock)
        relative |= (parts.kind == Kind.DAYS_AGO) & (not self._collected)
        if (relative := relative & (crawled == 0)).any():
            raise NeedsOption(
                "{example} is counted back from when the posts were collected. "
                "Give that day and time, as in --collected-at 2020-02-03T23:59.",
                example=self._example(batch, cells, relative),
            ).about("collected_at")
        if not self._options.year and not self._collected and (yearless := self._yearless(parts)).any():
            raise NeedsOption(
                "{example} has no year. Give it, as in --year 2020.",
                example=self._example(batch, cells, yearless),
            ).about("year")

    def _yearless(self, parts: SimpleNamespace) -> np.ndarray:
        yearless = (parts.digits["year"] == 0) & (parts.digits["day"] > 0)
        return (
            yearless & _day_numbers(*_ordered(parts, self.order or "dmy"))[1] if yearless.any() else yearless
        )

    def _note_doubts(self, parts: SimpleNamespace) -> None:
        if self._options.timezone and parts.unknown_zone.any():
            self._tally.note(
                Message("Some times name a zone that is unclear, such as CST. They were left as written.")
            )
        if not self._collected and (yearless := self._yearless(parts)).any():
            self._months_without_year.update(
                np.unique(_ordered(parts, self.order or "dmy")[1][yearless]).tolist()
            )
            if {1, 12} <= self._months_without_year:
                self._tally.note(
                    Message(
                        "Dates in both December and January were given the same year. "
                        "If they cross New Year, use --collected-at instead of --year."
                    )
                )

    def _example(self, batch: Batch, cells: pa.Array, where: np.ndarray) -> Message:
        at = int(where.argmax())
        return Message(
            "{file}, line {line}: “{value}”",
            file=self._tally.name,
            line=int(batch.lines[at]),
            value=cells[at].as_py().strip()[:60],
        )


def _time_cells(batch: Batch) -> tuple[pa.Array, SimpleNamespace]:
    """The times, joined to their date and zone where those have columns of their own."""
    fields = batch.fields
    cells = batch.cells("time")
    parts = spell_out(cells)
    alone = (parts.kind == Kind.CLOCK) | (parts.kind == Kind.BLANK)
    if "date" in fields and alone.any():
        days = pc.replace_substring_regex(fields["date"], r"[ T]00:00(:00(\.0+)?)?$", "")
        cells = _joined(pc.if_else(alone, days, cells), cells, parts.kind == Kind.CLOCK)
        parts = spell_out(cells)
    if "zone" in fields:
        offsets = flags(pc.match_substring_regex(fields["zone"], r"^(UTC|GMT|(UTC|GMT)?[+-]\d\d?:?(\d\d)?)$"))
        cells = _joined(cells, fields["zone"], offsets & (parts.digits["hour"] > 0) & (parts.zoned == 0))
        parts = spell_out(cells)
    return cells, parts


def _joined(first: pa.Array, second: pa.Array, where: np.ndarray) -> pa.Array:
    return pc.if_else(where, pc.binary_join_element_wise(first, second, " "), first)


def _is_unordered(parts: SimpleNamespace) -> np.ndarray:
    return (parts.kind == Kind.EITHER_ORDER) | (parts.kind == Kind.ANY_ORDER)


def _ordered(parts: SimpleNamespace, order: str) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Year, month and day. A missing year comes out as 2000, in which every day of the calendar exists."""
    year, month, day = parts.year, parts.month + parts.named_month, parts.day
    unordered, digits = _is_unordered(parts), parts.digits["year"]
    if order == "ymd":
        turned = unordered & (digits > 0)
        year, day = np.where(turned, day, year), np.where(turned, year, day)
        unordered &= digits == 0
    if order != "dmy":
        month, day = np.where(unordered, day, month), np.where(unordered, month, day)
    return np.where(digits < 4, year + 2000, year), month, day


def _day_numbers(year: np.ndarray, month: np.ndarray, day: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Days since 1970, and whether there is such a date."""
    months = (year - 1970) * 12 + month - 1
    first, following = (
        m.astype("datetime64[M]").astype("datetime64[D]").astype(np.int64) for m in (months, months + 1)
    )
    return first + day - 1, (month >= 1) & (month <= 12) & (day >= 1) & (first + day <= following)


def _clock_seconds(parts: SimpleNamespace) -> tuple[np.ndarray, np.ndarray]:
    hour, half = parts.hour, parts.half
    if half.any():
        later = (
            ((half == PM) & (hour < 12))
            | ((half == NOON) & (hour < 6))
            | ((half == NIGHT) & (hour >= 5) & (hour <= 12))
        )
        hour = hour + 12 * later - 12 * ((half == AM) & (hour == 12))
    seconds = hour * 3600 + parts.minute * 60 + parts.second
    valid = ((parts.hour < 24) | (seconds == _DAY)) & (parts.minute < 60) & (parts.second < 60)
    return seconds, valid & (parts.zone_hour < 15) & (parts.zone_minute < 60)


def _zone_offsets(parts: SimpleNamespace) -> np.ndarray:
    return parts.named_zone * 3600 + parts.sign * (parts.zone_hour * 3600 + parts.zone_minute * 60)


def _plausible(seconds: np.ndarray) -> np.ndarray:
    return (seconds >= _FIRST) & (seconds < _END)
