"""The three lengths of period. A period is named by its start; weeks start on Monday."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from emdi_core.messages import UserError


@dataclass(frozen=True)
class Period:
    name: str
    step: pd.Timedelta
    frequency: str  # for pandas: unlike `step`, a day stays a day when the clocks change
    season: int | None
    label_format: str

    def floor(self, times: pd.DatetimeIndex) -> pd.DatetimeIndex:
        monday = pd.Timestamp("1970-01-05")
        return monday + (times - monday).floor(self.step)

    def label(self, start: pd.Timestamp) -> str:
        return start.strftime(self.label_format)


PERIODS = {
    period.name: period
    for period in (
        Period("hour", pd.Timedelta(hours=1), "h", 24, "%Y-%m-%d %H:%M"),
        Period("day", pd.Timedelta(days=1), "D", 7, "%Y-%m-%d"),
        Period("week", pd.Timedelta(weeks=1), "7D", None, "%Y-%m-%d"),
    )
}


def period_of(times: pd.DatetimeIndex) -> Period:
    """The longest period that divides every distance between the times; a day for a single time."""
    if len(times) < 2:
        return PERIODS["day"]
    distances = np.diff(times.to_numpy())
    for name in ("week", "day"):
        if not (distances % PERIODS[name].step.to_timedelta64()).any():
            return PERIODS[name]
    return PERIODS["hour"]


def on_calendar(series: pd.Series) -> tuple[pd.Series, Period]:
    """The series as floats in time order, with NaN for every missing period, and its length of period."""
    if not isinstance(getattr(series, "index", None), pd.DatetimeIndex) or series.index.hasnans:
        raise UserError("Every value needs a date. Pass a pandas Series on a DatetimeIndex.")
    if series.index.has_duplicates:
        raise UserError(
            "{date} appears more than once in the series. Add up its values first.",
            date=str(series.index[series.index.duplicated()][0]),
        )
    series = pd.Series(as_floats(series), series.index).sort_index()
    period = period_of(series.index.tz_localize(None))
    if series.empty or series.index.freq == period.frequency:
        return series, period
    calendar = pd.date_range(series.index[0], series.index[-1], freq=period.frequency)
    if not series.index.isin(calendar).all():
        raise UserError("The series' times are not whole hours apart. Add it up by hour, day or week first.")
    return series.reindex(calendar), period


def as_floats(values: object) -> np.ndarray:
    try:
        floats = pd.Series(values).to_numpy(dtype=float, na_value=np.nan)
    except (TypeError, ValueError) as error:
        raise UserError("The series must be a single column of numbers.") from error
    return np.where(np.isfinite(floats), floats, np.nan)
