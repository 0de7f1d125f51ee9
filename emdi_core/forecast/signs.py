"""What the recommended forecast reads from a history. Loads are in peaks, so their unit cannot matter."""

from typing import Any, NamedTuple

import numpy as np

from emdi_core.forecast.history import History

SPEEDS = np.array([1, 0.8, 0.6, 0.45, 0.3, 0.2, 0.12, 0.07])
KERNELS = (1 - SPEEDS[:, None]) ** np.arange(128)
MEMORY = 0.98  # the weight of a past error, per period
CYCLES = 8  # latest seasons that give the seasonal factors
TINY = 1e-12


class Signs(NamedTuple):
    """Numbers for one history, or columns of them for many."""

    level: Any  # now, following a rise faster than a fall
    calm: Any  # the level without a recent spike
    mean: Any  # the mean load over the typical one: above 1 for sparse or spiky series
    age: Any  # days since the smoothed peak
    depth: Any  # log of that peak over the smoothed level
    growth: Any  # log rise over three periods, discounted for noise
    rebound: Any  # log of the last three periods' lowest level over the usual recent one
    grain: Any  # the size of load below which counting noise dominates
    noise: Any  # typical one-step error in log(load + grain)
    unrest: Any  # typical seven-period change of the level, in the same units


def read_signs(history: History, factors: np.ndarray) -> Signs:
    times = np.flatnonzero(history.observed)
    load = history.load[times] / factors[times % len(factors)] / (history.peak or 1)
    levels, speed = smooth(load)
    smoothed, jump = levels[-1], load[-1] - levels[-1]
    top = np.flatnonzero(levels >= levels.max() * (1 - 1e-9))[-1]
    # Added before each ratio, so that a change among loads near zero does not read as a large one.
    small = 0.02 * load.mean() + TINY
    grain = 4 * _recent((np.sqrt(load[1:]) - np.sqrt(levels[:-1])) ** 2) + small / 10
    logs = np.log(levels + grain)
    lag = min(7, len(load) // 2)
    return Signs(
        level=smoothed + jump * min(1, 2 * speed if jump > 0 else speed),
        calm=min(smoothed, np.median(levels[-7:])),
        mean=(load[-28:].mean() + small) / (levels[-28:].mean() + small),
        age=(times[-1] - times[top]) * history.days_per_period,
        depth=np.log((levels[top] + small) / (smoothed + small)),
        growth=speed * np.clip(np.log((smoothed + 0.02) / (levels[-4] + 0.02)), 0, np.log(2)),
        rebound=np.log((levels[-3:].min() + small) / (np.median(levels[-21:]) + small)),
        grain=grain,
        noise=_recent(np.abs(np.log(load[1:] + grain) - logs[:-1])),
        # A quiet past proves little, and a short one less.
        unrest=_recent(np.abs(logs[lag:] - logs[:-lag])) + 0.02 + 4 / len(load),
    )


def smooth(load: np.ndarray) -> tuple[np.ndarray, float]:
    """Exponential smoothing of √load, averaged over SPEEDS by how well each foresaw the next period."""
    root, n = np.sqrt(load), len(load)
    levels = np.array([np.convolve(root, k)[:n] / np.convolve(np.ones(n), k)[:n] for k in KERNELS])
    weights = MEMORY ** np.arange(n - 1)[::-1]
    errors = np.abs(root[1:] - levels[:, :-1]) @ weights + TINY
    likelihood = (errors.min() / errors) ** weights.sum()
    likelihood /= likelihood.sum()
    return (likelihood @ levels) ** 2, float(likelihood @ SPEEDS)


def _recent(values: np.ndarray) -> float:
    return float(np.average(values, weights=0.95 ** np.arange(len(values))[::-1]))


def seasonal_factors(history: History) -> np.ndarray:
    """Element i multiplies periods i, i + season, ...; a pattern no larger than its noise shrinks to 1."""
    season, filled = history.period.season, history.filled
    if not season or history.observed[-CYCLES * season :].sum() < 3 * season:
        return np.ones(1)
    trend = np.convolve(filled, np.ones(season) / season, "valid")[-CYCLES * season :]
    times = np.arange(len(filled) - len(trend), len(filled)) - season // 2
    usable = history.observed[times] & (trend > 0)
    ratios, slots = filled[times[usable]] / trend[usable], times[usable] % season
    counts = np.bincount(slots, minlength=season)
    if len(ratios) < 2 * season or not ratios.any():
        return np.ones(1)
    ratios /= ratios.mean()
    means = np.bincount(slots, ratios - 1, season) / np.maximum(counts, 1)
    between = counts @ means**2 / (season - 1)
    within = np.sum((ratios - 1 - means[slots]) ** 2) / (len(ratios) - season)
    trust = max(1 - 2 * within / (between + TINY), 0)
    return np.maximum(1 + trust * means, 0.1)
