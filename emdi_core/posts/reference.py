"""A ledger or another series to compare the index with: a date column and columns of quantities."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from emdi_core import limits
from emdi_core.files import InputFile, NeedsOption
from emdi_core.files.blocks import flags
from emdi_core.messages import Message, UserError
from emdi_core.posts import numbers
from emdi_core.posts.fields import Batch, listed
from emdi_core.posts.layouts import Layout
from emdi_core.posts.names import meaning
from emdi_core.posts.options import ReadOptions, same_name
from emdi_core.posts.previews import preview
from emdi_core.posts.reading import Problem, Reading
from emdi_core.posts.report import BAD_QUANTITY, FileReport
from emdi_core.posts.spellings import Kind, spell_out

_TOTAL = (
    r"(?i)^\s*(合\s*计|总\s*计|小\s*计|累\s*计|共\s*计|总和|汇总|(grand |sub-?)?totals?|sum)\s*([:：(（].*)?$"
)
_NO_QUANTITY = re.compile(
    r"(?i)序号|编号|单号|电话|手机|^(no\.?|#|index|row|year|month|年份?|月份?|unnamed.*|(.*[ _])?id)$|phone"
)
_TIME_FIELDS = ("time", "date", "zone")
_COLUMN = "="  # marks the name of a column among the names of fields


@dataclass(frozen=True)
class Reference:
    table: pd.DataFrame  # a column of floats for each quantity, NaN where blank, on a sorted DatetimeIndex
    report: FileReport


def read_reference(
    file: InputFile, options: ReadOptions | None = None, columns: Sequence[str] | None = None
) -> Reference:
    """Read the named columns, or every column of quantities. Rows of one date add up."""
    reading = Reading(file, _with_time_column(file, options or ReadOptions()), ("time",), _choose)
    batches = _data_batches(reading)
    if not batches:
        return Reference(pd.DataFrame(), reading.finish())
    cells = _columns_of(batches)
    values = {name: numbers.parse_decimals(column) for name, column in cells.items()}
    names = _chosen(reading, columns, list(cells)) if columns else _quantities(reading, values)
    seconds, good, start = [], [], 0
    for batch in batches:
        own, times = slice(start, start := start + len(batch)), reading.clock.read(batch)
        problems: list[Problem] = [
            (reason, applies, times.cells) for reason, applies in times.problems.items()
        ]
        problems += [(BAD_QUANTITY, np.isinf(values[name][own]), cells[name][own]) for name in names]
        good.append(reading.sift(batch, problems))
        seconds.append(times.seconds)
    for name in names:
        _check_doubts(reading, name, cells[name], values[name])
    report, kept = reading.finish(), np.concatenate(good)
    index = pd.DatetimeIndex(np.concatenate(seconds)[kept].astype("datetime64[s]"), name="time")
    table = (
        pd.DataFrame({name: values[name][kept] for name in names}, index).groupby(level=0).sum(min_count=1)
    )
    used = {field: name for field, name in report.columns.items() if field in _TIME_FIELDS}
    return Reference(table, replace(report, columns=used))


def _with_time_column(file: InputFile, options: ReadOptions) -> ReadOptions:
    """Options about the columns of posts do not apply. A column of dates needs no known name."""
    options = replace(options, columns=tuple(pair for pair in options.columns if pair[0] in _TIME_FIELDS))
    top = preview(file, options)
    if options.columns or top.empty or any(options.field_of(name) in ("time", "date") for name in top):
        return options
    for name in top:
        kinds = spell_out(pa.array(top[name].tolist(), pa.string())).kind
        if np.isin(kinds, (Kind.DATE, Kind.EITHER_ORDER, Kind.ANY_ORDER)).mean() > 0.5:
            return replace(options, columns=(("time", name),))
    return options


def _choose(layout: Layout) -> dict[str, list[int]]:
    chosen = {field: found for field, found in layout.positions.items() if field in _TIME_FIELDS}
    taken = {found[0] for found in chosen.values()}
    for at, name in enumerate(layout.names):
        if at not in taken and name:
            chosen[_COLUMN + (name if layout.names.index(name) == at else f"{name} ({at + 1})")] = [at]
    return chosen


def _data_batches(reading: Reading) -> list[Batch]:
    """All rows but the totals, from the sheets that have the columns of the first."""
    batches: list[Batch] = []
    for batch in reading:
        if batches and batch.sheet != batches[0].sheet and batch.fields.keys() != batches[0].fields.keys():
            reading.tally.note(
                Message(
                    "The sheet “{sheet}” has other columns than the first and was not read.",
                    sheet=batch.sheet,
                )
            )
            continue
        totals = np.zeros(len(batch), bool)
        for cells in batch.fields.values():
            totals |= flags(pc.match_substring_regex(cells, _TOTAL))
        reading.tally.blank += int(totals.sum())
        if not totals.all():
            batches.append(batch.only(np.flatnonzero(~totals)))
        if sum(map(len, batches)) > limits.REFERENCE_ROWS:
            raise UserError(
                "{file} has more than {limit:,} rows, the limit for a reference series. Sum it by day first.",
                file=reading.tally.name,
                limit=limits.REFERENCE_ROWS,
            )
    return batches


def _columns_of(batches: list[Batch]) -> dict[str, pa.Array]:
    keys = dict.fromkeys(key for batch in batches for key in batch.fields if key.startswith(_COLUMN))
    return {key[1:]: pa.concat_arrays([batch.cells(key) for batch in batches]) for key in keys}


def _chosen(reading: Reading, wanted: Sequence[str], names: list[str]) -> list[str]:
    chosen = []
    for name in wanted:
        if not (found := [name] if name in names else [own for own in names if same_name(own, name)]):
            raise UserError(
                "{file} has no column “{name}”. Choose among: {names}.",
                file=reading.tally.name,
                name=name,
                names=listed(names),
            )
        chosen.append(found[0])
    return list(dict.fromkeys(chosen))


def _quantities(reading: Reading, values: dict[str, np.ndarray]) -> list[str]:
    names = [
        name
        for name, column in values.items()
        if np.isfinite(column).sum() > np.isinf(column).sum()
        and not _NO_QUANTITY.search(name)
        and (meaning(name) or ("",))[0] not in ("id", *_TIME_FIELDS)
    ]
    if not names:
        raise NeedsOption(
            "{file} has no column of quantities beside its dates. Its other columns are: {names}.",
            file=reading.tally.name,
            names=listed(list(values)) or "—",
        ).about("columns")
    totals = [name for name in names if re.match(_TOTAL, name)]
    if totals and len(names) - len(totals) > 1:
        reading.tally.note(
            Message("The column “{name}” was left out, since it repeats the others.", name=totals[0])
        )
        return [name for name in names if name not in totals]
    return names


def _check_doubts(reading: Reading, name: str, cells: pa.Array, values: np.ndarray) -> None:
    if len(units := numbers.units_in(cells)) > 1:
        reading.tally.note(
            Message(
                "The column “{name}” mixes units ({units}). Its numbers were added as they stand.",
                name=name,
                units=", ".join(units),
            )
        )
    if example := numbers.unclear_point(cells, values):
        raise UserError(
            "{file}: in the column “{name}”, the point in {value} may mark decimals or thousands. "
            "Remove the points between thousands, or give every number its decimals.",
            file=reading.tally.name,
            name=name,
            value=example,
        )
