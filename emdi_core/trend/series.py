"""Array helpers that treat NaN as "not observed"."""

import numpy as np
import pandas as pd

from emdi_core.messages import UserError
from emdi_core.periods import PERIODS, Period, period_of


def on_calendar(series: pd.Series) -> tuple[pd.Series, Period]:
    """The series as floats in time order, with NaN for every missing period, and its length of period."""
    if not isinstance(series.index, pd.DatetimeIndex) or series.index.hasnans:
        raise UserError("Every value needs a date. Pass a pandas Series on a DatetimeIndex.")
    if series.index.has_duplicates:
        raise UserError(
            "{date} appears more than once in the series. Add up its values first.",
            date=str(series.index[series.index.duplicated()][0]),
        )
    series = pd.Series(as_floats(series), series.index)
    steps = np.diff(series.index.tz_localize(None).to_numpy())
    for period in PERIODS.values():
        if len(steps) and (steps == period.step.to_timedelta64()).all():
            return series, period
    return _fill_calendar(series.sort_index())


def _fill_calendar(series: pd.Series) -> tuple[pd.Series, Period]:
    times = pd.DatetimeIndex(series.index)
    period = period_of(times.tz_localize(None))
    if len(times) < 2:
        return series, period
    calendar = pd.date_range(
        times[0], times[-1], freq="h" if period.name == "hour" else f"{period.step.days}D"
    )
    if not times.isin(calendar).all():
        raise UserError("The series' times are not whole hours apart. Add it up by hour, day or week first.")
    return series.reindex(calendar), period


def as_floats(values: object) -> np.ndarray:
    try:
        floats = pd.Series(values).to_numpy(dtype=float, na_value=np.nan)
    except (TypeError, ValueError) as error:
        raise UserError("The series must be a single column of numbers.") from error
    return np.where(np.isfinite(floats), floats, np.nan)


def ratio(top: np.ndarray | float, bottom: np.ndarray | float) -> np.ndarray:
    """top / bottom, and NaN without a warning where bottom is zero."""
    return top / np.where(bottom == 0, np.nan, bottom)


def observed_mean(values: np.ndarray, axis: int | None = None) -> np.ndarray:
    observed = np.isfinite(values)
    return ratio(values.sum(axis=axis, where=observed), observed.sum(axis=axis))


def fold(values: np.ndarray, width: int) -> np.ndarray:
    """Rows of `width` periods. The last row ends with the last value; NaN pads the start of the first."""
    return np.concatenate([np.full(-len(values) % width, np.nan), values]).reshape(-1, width)


def block_means(values: np.ndarray, width: int) -> np.ndarray:
    return observed_mean(fold(values, width), axis=1)


def without_cycle(values: np.ndarray, season: int) -> np.ndarray:
    """The values less their mean at that point of the cycle, if three or more cycles show a pattern."""
    observed = np.isfinite(values).sum()
    if observed < 3 * season:
        return values
    cycles = fold(values, season)
    rest = (cycles - observed_mean(cycles, axis=0)).ravel()[-len(values) % season :]
    return rest if np.nanvar(rest) / (observed - season) < np.nanvar(values) / (observed - 1) else values


def delayed(values: np.ndarray, periods: int) -> np.ndarray:
    """What each period's value was `periods` earlier (later, if negative)."""
    padding = np.full(abs(periods), np.nan)
    if periods >= 0:
        return np.concatenate([padding, values])[: len(values)]
    return np.concatenate([values, padding])[-periods:]


def at_lags(values: np.ndarray, lags: np.ndarray) -> np.ndarray:
    """A column for each lag, holding the value that many periods later."""
    reach = int(np.abs(lags).max())
    padding = np.full(reach, np.nan)
    return np.concatenate([padding, values, padding])[np.arange(len(values))[:, None] + lags + reach]


def ranks(values: np.ndarray) -> np.ndarray:
    """Ranks, with ties averaged and NaN kept."""
    return pd.Series(values).rank().to_numpy()
