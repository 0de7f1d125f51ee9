"""The three lengths of period. A period is named by its start; weeks start on Monday."""

from dataclasses import dataclass

import pandas as pd


@dataclass(frozen=True)
class Period:
    name: str
    step: pd.Timedelta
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
        Period("hour", pd.Timedelta(hours=1), 24, "%Y-%m-%d %H:%M"),
        Period("day", pd.Timedelta(days=1), 7, "%Y-%m-%d"),
        Period("week", pd.Timedelta(weeks=1), None, "%Y-%m-%d"),
    )
}


def period_of(times: pd.DatetimeIndex) -> Period:
    """The longest period that divides every distance between the times; a day for a single time."""
    if len(times) < 2:
        return PERIODS["day"]
    distances = times[1:] - times[0]
    for name in ("week", "day"):
        if (distances % PERIODS[name].step == pd.Timedelta(0)).all():
            return PERIODS[name]
    return PERIODS["hour"]
