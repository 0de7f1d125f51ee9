"""Array helpers that treat NaN as "not observed"."""

import numpy as np
import pandas as pd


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
