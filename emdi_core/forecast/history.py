"""What a forecaster may see: the loads up to an origin, and nothing after it."""

from dataclasses import dataclass
from numbers import Integral, Real

import numpy as np
import pandas as pd

from emdi_core.index.formulas import Scale, resolve_scale, to_index
from emdi_core.messages import UserError
from emdi_core.periods import Period, on_calendar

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
        return pd.date_range(
            self.origin, periods=checked_horizon(horizon) + 1, freq=self.period.frequency, name="period"
        )[1:]


def read_history(load: pd.Series, scale: Scale) -> History:
    return History.of(*checked_load(load), checked_scale(scale))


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


def checked_load(load: pd.Series) -> tuple[pd.Series, Period]:
    """As `on_calendar`, for a series that must hold at least one period, and only loads."""
    load = pd.Series(load)
    if load.empty:
        raise UserError("There are no periods to forecast from. Widen the date range or add posts.")
    wrong = load.notna() & ~pd.to_numeric(load, errors="coerce").between(0, np.inf, inclusive="left")
    if wrong.any():
        raise UserError(
            "The load of {period} is {value}. A load is a finite number, 0 or more; leave a gap empty.",
            period=str(wrong.idxmax()),
            value=load[wrong].iloc[0],
        )
    return on_calendar(load)
