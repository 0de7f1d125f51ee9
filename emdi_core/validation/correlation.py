"""Correlations between series in which each period resembles the one before. NaN means "not observed"."""

import math
from dataclasses import dataclass

import numpy as np

from emdi_core.trend.series import observed_mean, ratio

Z_95 = 1.959964


@dataclass(frozen=True)
class Correlation:
    """Pearson's r with its 95% interval, and how many independent periods the data are worth."""

    r: float
    low: float
    high: float
    effective_periods: float


def standardised(*series: np.ndarray) -> list[np.ndarray] | None:
    """Each series with mean 0 and variance 1 where all are observed, and 0 elsewhere. None if one is flat."""
    common = np.isfinite(sum(series))
    if common.sum() < 3:
        return None
    kept = [values[common] for values in series]
    if any(np.ptp(values) <= 1e-10 * np.abs(values).max() for values in kept):
        return None
    return [np.where(common, (s - k.mean()) / k.std(), 0.0) for s, k in zip(series, kept, strict=True)]


def pearson(x: np.ndarray, y: np.ndarray) -> float | None:
    scores = standardised(x, y)
    return None if scores is None else float(np.clip(scores[0] @ scores[1] / overlap(x, y), -1, 1))


def overlap(*series: np.ndarray) -> int:
    return int(np.isfinite(sum(series)).sum())


def correlate(x: np.ndarray, y: np.ndarray) -> Correlation | None:
    """Fisher's interval, on the number of periods that Bartlett's formula leaves."""
    r, scores = pearson(x, y), standardised(x, y)
    if r is None or scores is None:
        return None
    effective = overlap(x, y) / variance_inflation(*scores)
    if effective <= 3:
        return Correlation(r, -1.0, 1.0, effective)
    centre, margin = math.atanh(r * (1 - 1e-12)), Z_95 / math.sqrt(effective - 3)
    return Correlation(r, min(r, math.tanh(centre - margin)), max(r, math.tanh(centre + margin)), effective)


def variance_inflation(x: np.ndarray, y: np.ndarray) -> float:
    """Bartlett's factor for two standardised series: the sum of their autocorrelations' products."""
    return max(1.0, 2 * float(_autocorrelation(x) @ _autocorrelation(y)) - 1)


def _autocorrelation(values: np.ndarray) -> np.ndarray:
    sums = np.fft.irfft(np.abs(np.fft.rfft(values, 2 * len(values))) ** 2)[: len(values)]
    return sums / sums[0]


def advantage(first: np.ndarray, second: np.ndarray, reference: np.ndarray) -> int:
    """1 if `first` correlates better with the reference than `second` beyond noise, −1 if worse, else 0."""
    scores = standardised(first, second, reference)
    if scores is None:
        return 0
    *rivals, y = scores
    periods = overlap(first, second, reference)
    r = [x @ y / periods for x in rivals]
    # Each period's influence on each r; the variance of their difference is Newey and West's.
    influence = [x * y - r_x * (x**2 + y**2) / 2 for x, r_x in zip(rivals, r, strict=True)]
    reach = max(2, round(math.sqrt(periods)))
    sums = np.convolve(influence[0] - influence[1], np.ones(reach))
    error = math.sqrt(sums @ sums / reach) / periods
    margin = max(Z_95 * (1 + 2 * reach / periods) * error, 0.01)
    return int(np.sign(r[0] - r[1])) if abs(r[0] - r[1]) > margin else 0


def correlations(x: np.ndarray, y: np.ndarray) -> np.ndarray:
    """Pearson's r for each column, over the rows that both have; 0 where either is flat."""
    common = np.where(np.isfinite(x + y), 1.0, np.nan)
    x, y = (_centred(common * values) for values in (x, y))
    r = ratio((x * y).sum(axis=0), np.linalg.norm(x, axis=0) * np.linalg.norm(y, axis=0))
    return np.nan_to_num(r).clip(-1, 1)


def _centred(columns: np.ndarray) -> np.ndarray:
    # Taking the lowest value off first leaves a flat column at exactly zero.
    columns = columns - np.fmin.reduce(columns, axis=0, initial=np.inf)
    return np.nan_to_num(columns - observed_mean(columns, axis=0))
