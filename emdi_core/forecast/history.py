"""What a forecaster may see: the loads up to an origin, and nothing after it."""

from dataclasses import dataclass
from numbers import Integral, Real

import numpy as np
import pandas as pd

from emdi_core.index.formulas import Scale, resolve_scale, to_index
from emdi_core.messages import UserError
from emdi_core.periods import Period, period_of

FREQUENCIES = {"hour": "h", "day": "D", "week": "7D"}
FULL_HISTORY = 14  # observed periods with which every model runs


@dataclass(frozen=True)
class History:
    load: np.ndarray  # from the first observed period to the last, NaN in the gaps between
    unseen: int  # periods between the last observed one and the origin
    origin: pd.Timestamp
    period: Period
    s: float

    @classmethod
    def of(cls, load: pd.Series, period: Period, scale: Scale) -> "History":
        values = load.to_numpy()
        seen = np.flatnonzero(~np.isnan(values))
        known = values[seen[0] : seen[-1] + 1] if len(seen) else values[:0]
        unseen = len(values) - 1 - int(seen[-1]) if len(seen) else len(values)
        return cls(known, unseen, load.index[-1], period, resolve_scale(known, scale))

    @property
    def observed(self) -> np.ndarray:
        return ~np.isnan(self.load)

    @property
    def days_per_period(self) -> float:
        return self.period.step / pd.Timedelta(days=1)

    @property
    def peak(self) -> float:
        return float(np.nanmax(self.load))

    @property
    def filled(self) -> np.ndarray:
        """The loads, with each gap given the last value before it."""
        return self.load[np.maximum.accumulate(np.arange(len(self.load)) * self.observed)]

    @property
    def index(self) -> np.ndarray:
        return to_index(self.filled, self.s)

    def leads(self, horizon: int) -> np.ndarray:
        """How far each of the `horizon` periods after the origin lies from the last observed one."""
        return self.unseen + np.arange(1, checked_horizon(horizon) + 1)

    def future(self, horizon: int) -> pd.DatetimeIndex:
        frequency = FREQUENCIES[self.period.name]
        return pd.date_range(
            self.origin, periods=checked_horizon(horizon) + 1, freq=frequency, name="period"
        )[1:]


def read_history(load: pd.Series, scale: Scale) -> History:
    return History.of(*fill_calendar(load), checked_scale(scale))


def checked_horizon(horizon: int) -> int:
    if isinstance(horizon, Integral) and horizon >= 1:
        return int(horizon)
    raise UserError("The horizon is {horizon}. Give a whole number of periods, 1 or more.", horizon=horizon)


def checked_scale(scale: Scale) -> Scale:
    if scale in ("auto", "paper") or (isinstance(scale, Real) and 0 < float(scale) < np.inf):
        return scale
    raise UserError(
        "A forecast cannot use the scale {scale}. Give auto, paper or a number above 0.", scale=scale
    )


def fill_calendar(load: pd.Series) -> tuple[pd.Series, Period]:
    """The loads in order, with NaN for each missing date, and their period."""
    load = _checked(load).sort_index()
    # Local clock time, so that a day stays a day when the clocks change.
    period = period_of(load.index.tz_localize(None))
    calendar = pd.date_range(load.index[0], load.index[-1], freq=FREQUENCIES[period.name])
    if not load.index.isin(calendar).all():
        raise UserError("The loads are not whole hours apart. Sum them by hour, day or week first.")
    return load.reindex(calendar), period


def _checked(load: pd.Series) -> pd.Series:
    if not isinstance(load, pd.Series) or not isinstance(load.index, pd.DatetimeIndex) or load.index.hasnans:
        raise UserError("A forecast needs a pandas Series of loads with a date for each (a DatetimeIndex).")
    if load.empty:
        raise UserError("There are no periods to forecast from. Widen the date range or add posts.")
    if load.index.has_duplicates:
        raise UserError(
            "The period {period} has more than one load. Sum them first.",
            period=str(load.index[load.index.duplicated()][0]),
        )
    numbers = pd.to_numeric(load, errors="coerce").astype(float)
    wrong = load.notna() & ~numbers.between(0, np.inf, inclusive="left")
    if wrong.any():
        raise UserError(
            "The load of {period} is {value}. A load is a finite number, 0 or more; leave a gap empty.",
            period=str(wrong.idxmax()),
            value=load[wrong].iloc[0],
        )
    return numbers
