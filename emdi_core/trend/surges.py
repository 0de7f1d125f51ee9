"""Surge alerts: periods whose load exceeds what the preceding ones predict, as in EARS and epitweetr."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from emdi_core.messages import UserError
from emdi_core.trend.series import delayed, fold, on_calendar, ratio

FEWEST_POSTS = 8
FALSE_ALARMS = 0.015


@dataclass(frozen=True)
class Baseline:
    """What a period is compared with. Lengths are in cycles: days for hourly data, otherwise periods."""

    cycle: int
    # The level skips this many of the latest cycles, so that a surge's first day does not hide its second.
    skip: int
    level: int
    noise: int
    # Noise is read from pairs of periods this far apart: near enough for a trend not to count as noise.
    pair_distances: tuple[int, ...]


BASELINES = {
    "hour": Baseline(cycle=24, skip=0, level=14, noise=28, pair_distances=(1,)),
    "day": Baseline(cycle=1, skip=1, level=14, noise=56, pair_distances=(1, 2, 3)),
    "week": Baseline(cycle=1, skip=0, level=6, noise=26, pair_distances=(1, 2)),
}


def find_surges(load: pd.Series, posts: pd.Series, collected: pd.Series, measure: str) -> pd.DataFrame:
    """`expected`, `threshold` (both loads; NaN until there is a past to go by) and `alert` for each period."""
    if measure not in ("share", "total"):
        raise UserError('Surge alerts need the measure "share" or "total", not "{measure}".', measure=measure)
    regular, period = on_calendar(load)
    values = regular.to_numpy()
    counts, crawl = (s.reindex(regular.index).to_numpy(dtype=float) for s in (posts, collected))
    exposure = np.where(crawl > 0, crawl, np.nan) if measure == "share" else np.ones(len(values))
    expected, threshold = _predict(values, counts, exposure, BASELINES[period.name])
    alert = (values > threshold) & (counts >= FEWEST_POSTS)
    columns = {"expected": expected, "threshold": threshold, "alert": alert}
    return pd.DataFrame(columns, regular.index).reindex(load.index)


def _predict(
    load: np.ndarray, posts: np.ndarray, exposure: np.ndarray, baseline: Baseline
) -> tuple[np.ndarray, np.ndarray]:
    """The load and its baseline are each taken as gamma, so their ratio has an F distribution."""
    from scipy.special import fdtri

    seen = np.where(np.isfinite(load + posts + exposure), 1.0, np.nan)
    periods, past_load, past_posts, past_exposure = (
        _past_sum(seen * values, baseline.level, baseline.skip, baseline.cycle)
        for values in (seen, load * exposure, posts, exposure)
    )
    expected = ratio(past_load, past_exposure)
    # One more post than was seen: a run of zeros does not prove a rate of zero.
    per_post = np.where(past_posts > 0, ratio(past_load, past_posts), ratio(load * exposure, posts))
    level = ratio(past_load + np.nan_to_num(per_post), past_exposure)
    due_posts = ratio(past_posts + 1, past_exposure) * exposure
    lumpiness, wander = _noise(load, seen * posts, baseline)
    own_variance = wander + ratio(lumpiness, due_posts)
    level_variance = ratio(wander, periods) + lumpiness / (past_posts + 1)
    return expected, level * fdtri(2 / own_variance, 2 / level_variance, 1 - FALSE_ALARMS / baseline.cycle)


def _noise(load: np.ndarray, posts: np.ndarray, baseline: Baseline) -> tuple[np.ndarray, np.ndarray]:
    """Splits the load's past relative variance into `lumpiness` / posts + `wander`.

    The first is the chance of which posts were caught, and grows as the crawl shrinks. The second does not.
    """
    pairs, contrast, chance = np.zeros((3, len(load)))
    for distance in baseline.pair_distances:
        other_load, other_posts = (delayed(v, distance * baseline.cycle) for v in (load, posts))
        both = posts + other_posts
        # Bounded by 1, so a past surge cannot deafen the alarm; shrunk where one post would decide it.
        squared = (ratio(load - other_load, load + other_load) * both / (both + 0.5)) ** 2
        inverse_posts = (1 / (posts + 1) + 1 / (other_posts + 1)) / 2
        for total, values in ((pairs, 1.0), (contrast, squared), (chance, inverse_posts)):
            total += _past_sum(np.where(np.isnan(both), np.nan, values), baseline.noise * baseline.cycle)
    pairs[pairs < 3] = np.nan
    contrast, chance = contrast / pairs, chance / pairs
    # For two gamma values of relative variance v, the mean squared contrast is v / (2 + v).
    variance = 2 * contrast / (1 - contrast)
    variance *= 1 + 4 * len(baseline.pair_distances) / pairs
    lumpiness = np.clip(variance / chance, 1, 2)
    return lumpiness, np.maximum(variance - lumpiness * chance, 0.05**2)


def _past_sum(values: np.ndarray, length: int, skip: int = 0, cycle: int = 1) -> np.ndarray:
    """For each period, the sum over `length` earlier cycles at the same point of the cycle."""
    running = np.nancumsum(fold(values, cycle), axis=0).ravel()[-len(values) :]
    newest, oldest = (np.nan_to_num(delayed(running, (skip + 1 + n) * cycle)) for n in (0, length))
    return newest - oldest
