"""Whether a series rises or falls, given that each period resembles the one before."""

import math
from typing import Literal

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from emdi_core.messages import UserError
from emdi_core.periods import PERIODS, Period, as_floats, on_calendar
from emdi_core.trend.series import block_means, ranks, without_cycle

Direction = Literal["rising", "falling", "none"]

FEWEST_PERIODS = 5
MOST_POINTS = 200
# Candidate autocorrelations, evenly spaced in arcsin: the reference prior, which is densest near 1.
PERSISTENCE = np.sin((np.arange(24) + 0.5) / 24 * np.pi / 2)[:, None]


def direction_of(series: pd.Series | ArrayLike, significance: float = 0.05) -> Direction:
    """The trend of the whole series. It uses ranks, so the load and the index give the same answer."""
    if not 0 < significance < 1:
        raise UserError(
            "The significance level must be between 0 and 1, such as 0.05, not {value}.", value=significance
        )
    values, period = in_time_order(series)
    values = _coarsen(ranks(values), period)
    times = np.flatnonzero(np.isfinite(values))
    if len(times) < FEWEST_PERIODS or np.ptp(values[times]) < 1e-9:
        return "none"
    sign = np.sign((times - times.mean()) @ (values[times] - values[times].mean()))
    if sign == 0 or 2 * _rise_p_value(sign * values) >= significance:
        return "none"
    return "rising" if sign > 0 else "falling"


def in_time_order(series: pd.Series | ArrayLike) -> tuple[np.ndarray, Period]:
    """Values without dates are taken as days, in the order given."""
    if isinstance(series, pd.Series) and isinstance(series.index, pd.DatetimeIndex):
        regular, period = on_calendar(series)
        return regular.to_numpy(), period
    return as_floats(series), PERIODS["day"]


def _coarsen(values: np.ndarray, period: Period) -> np.ndarray:
    """Removes an hourly series' daily cycle, and averages a long series in blocks."""
    if period.name == "hour":
        values = without_cycle(values, 24)
    return block_means(values, max(1, math.ceil(len(values) / MOST_POINTS)))


def _rise_p_value(values: np.ndarray) -> float:
    slope = _slope_p_value(values)
    blocks = block_means(values, 3)
    if np.isfinite(blocks).sum() >= 2 * FEWEST_PERIODS:
        # Noise from period to period can disguise a slow wander as a trend; block means unmask it.
        slope = math.sqrt(slope * _slope_p_value(blocks))
    return min(slope, _steps_p_value(values))


def _slope_p_value(values: np.ndarray) -> float:
    """One-sided p for a rising line with AR(1) errors.

    Plugging in one estimate of the autocorrelation fires far too often on short series, so the p-values
    of all candidates are averaged, each weighted by its restricted likelihood.
    """
    from scipy.special import stdtr

    times = np.flatnonzero(np.isfinite(values))
    carried = np.hstack([np.zeros_like(PERSISTENCE), PERSISTENCE ** np.diff(times)])
    spread = np.sqrt(1 - carried**2)
    one, t, y = ((v - carried * np.roll(v, 1)) / spread for v in (np.ones(len(times)), times, values[times]))
    t, y = _without(t, one), _without(y, one)
    freedom = len(times) - 2
    squares = _dot(*[_without(y, t)] * 2) + 1e-12
    statistic = _dot(t, y) / np.sqrt(_dot(t, t) * squares / freedom)
    log_weight = -np.log(spread).sum(axis=1, keepdims=True) - 0.5 * (
        np.log(_dot(one, one) * _dot(t, t)) + freedom * np.log(squares)
    )
    return float(np.average(stdtr(freedom, -statistic), weights=np.exp(log_weight - log_weight.max())))


def _steps_p_value(values: np.ndarray) -> float:
    """One-sided sign test on the steps, for a smooth rise that ends in a long flat and so fits no line."""
    from scipy.special import bdtr

    steps = np.diff(values[np.isfinite(values)])
    return float(bdtr((steps < 0).sum(), (steps != 0).sum(), 0.5))


def _dot(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    return (a * b).sum(axis=1, keepdims=True)


def _without(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    """Each row of `a`, less its projection on that row of `b`."""
    return a - b * _dot(a, b) / _dot(b, b)
