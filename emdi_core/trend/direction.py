"""Whether a series rises or falls, given that each period resembles the one before."""

import math
from typing import Literal

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from emdi_core.messages import UserError
from emdi_core.trend.series import as_floats, fold, observed_mean, on_calendar, ranks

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
    values = _coarsen(ranks(in_time_order(series)), _points_per_day(series))
    times = np.flatnonzero(np.isfinite(values))
    values = values[times]
    if len(values) < FEWEST_PERIODS or np.ptp(values) == 0:
        return "none"
    sign = np.sign(np.cov(times, values)[0, 1])
    values = sign * values
    if sign == 0 or 2 * min(_slope_p_value(times, values), _steps_p_value(values)) >= significance:
        return "none"
    return "rising" if sign > 0 else "falling"


def in_time_order(series: pd.Series | ArrayLike) -> np.ndarray:
    return on_calendar(series)[0].to_numpy() if _is_dated(series) else as_floats(series)


def _is_dated(series: object) -> bool:
    return isinstance(series, pd.Series) and isinstance(series.index, pd.DatetimeIndex)


def _points_per_day(series: pd.Series | ArrayLike) -> int:
    return 24 if _is_dated(series) and on_calendar(series)[1].name == "hour" else 1


def _coarsen(values: np.ndarray, per_day: int) -> np.ndarray:
    """Averages a long series in blocks, so that period-to-period noise does not hide a slow wander."""
    if per_day > 1 and len(values) >= 3 * per_day:
        days = fold(values, per_day)
        values = (days - observed_mean(days, axis=0)).ravel()
    width = math.ceil(len(values) / MOST_POINTS)
    return observed_mean(fold(values, width), axis=1) if width > 1 else values


def _slope_p_value(times: np.ndarray, values: np.ndarray) -> float:
    """One-sided p for a rising line with AR(1) errors.

    Plugging in one estimate of the autocorrelation fires far too often on short series, so the p-values
    of all candidates are averaged, each weighted by its restricted likelihood.
    """
    from scipy.special import stdtr

    carried = np.hstack([np.zeros_like(PERSISTENCE), PERSISTENCE ** np.diff(times)])
    spread = np.sqrt(1 - carried**2)
    one, t, y = ((v - carried * np.roll(v, 1)) / spread for v in (np.ones(len(times)), times, values))
    t, y = _without(t, one), _without(y, one)
    freedom = len(times) - 2
    squares = _dot(*[_without(y, t)] * 2) + 1e-12
    statistic = _dot(t, y) / np.sqrt(_dot(t, t) * squares / freedom)
    log_weight = -np.log(spread).sum(axis=1, keepdims=True) - 0.5 * (
        np.log(_dot(one, one) * _dot(t, t)) + freedom * np.log(squares)
    )
    return float(np.average(stdtr(freedom, -statistic), weights=np.exp(log_weight - log_weight.max())))


def _steps_p_value(values: np.ndarray) -> float:
    """One-sided sign test on the steps. It finds a smooth rise that ends in a long flat, which fits no line."""
    from scipy.special import bdtr

    steps = np.diff(values)
    return float(bdtr((steps < 0).sum(), (steps != 0).sum(), 0.5))


def _dot(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    return (a * b).sum(axis=1, keepdims=True)


def _without(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    """Each row of `a`, less its projection on that row of `b`."""
    return a - b * _dot(a, b) / _dot(b, b)
