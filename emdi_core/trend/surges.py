"""Surge alerts: periods whose load exceeds what the preceding ones predict, as in EARS and epitweetr."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

from emdi_core.messages import UserError
from emdi_core.periods import on_calendar
from emdi_core.trend.series import delayed, fold, ratio

FEWEST_POSTS = 8
# For each quiet day, or each quiet week of weekly data.
FALSE_ALARMS = 0.015
SMALLEST_SURGE = 1.25
LEAST_WANDER = 0.05**2


@dataclass(frozen=True)
class Baseline:
    """What a period is compared with. Lengths are in cycles: days for hourly data, otherwise periods."""

    cycle: int
    # The level skips this many of the latest cycles, so that a surge's first day does not hide its second.
    skip: int
    # The long baseline is the more precise; the short one takes over when the level is moving.
    level: tuple[int, int]
    noise: int
    # Noise is read from pairs of periods this far apart: near enough for a trend not to count as noise.
    pair_distances: tuple[int, ...]


BASELINES = {
    "hour": Baseline(cycle=24, skip=0, level=(7, 28), noise=28, pair_distances=(1,)),
    "day": Baseline(cycle=1, skip=1, level=(7, 28), noise=56, pair_distances=(1, 2, 3)),
    "week": Baseline(cycle=1, skip=0, level=(4, 12), noise=26, pair_distances=(1, 2)),
}


class Noise(NamedTuple):
    """The load's past relative variance, and what counting alone would give if all posts weighed alike."""

    total: np.ndarray
    counting: np.ndarray

    def variance(self, posts: np.ndarray, periods: np.ndarray | float = 1.0) -> np.ndarray:
        """The relative variance of a mean over `periods` that hold `posts` in all.

        Sampling noise shrinks as posts grow; the rest, a wander from period to period, does not. Unequal
        posts make sampling noise up to about twice the counting noise. Sums do not show by how much, so the
        split that is more cautious for this number of posts is used.
        """
        splits = (1.0, np.clip(self.total / self.counting, 1, 2))
        wanders = (np.maximum(self.total - split * self.counting, LEAST_WANDER) for split in splits)
        return np.maximum(
            *(ratio(w, periods) + split / posts for w, split in zip(wanders, splits, strict=True))
        )


class Past(NamedTuple):
    """Sums over each period's baseline. Exposure is the posts collected under "share", and otherwise 1."""

    periods: np.ndarray
    load: np.ndarray
    posts: np.ndarray
    exposure: np.ndarray

    @property
    def level(self) -> np.ndarray:
        return ratio(self.load, self.exposure)

    def variance(self, noise: Noise) -> np.ndarray:
        return noise.variance(self.posts + 1, self.periods)


def find_surges(load: pd.Series, posts: pd.Series, collected: pd.Series, measure: str) -> pd.DataFrame:
    """`expected`, `threshold` (loads; NaN until there is a past to go by) and `alert` for each period."""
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
    noise = _noise(load, seen * posts, baseline)
    past = _past([seen, seen * load * exposure, seen * posts, seen * exposure], noise, baseline)
    # One more post than was seen, because a run of zeros does not prove a rate of zero.
    one_post = np.where(past.posts > 0, ratio(past.load, past.posts), ratio(load * exposure, posts))
    level = ratio(past.load + np.nan_to_num(one_post), past.exposure)
    due_posts = ratio(past.posts + 1, past.exposure) * exposure
    factor = fdtri(2 / noise.variance(due_posts), 2 / past.variance(noise), 1 - FALSE_ALARMS / baseline.cycle)
    return past.level, level * np.maximum(factor, SMALLEST_SURGE)


def _past(terms: list[np.ndarray], noise: Noise, baseline: Baseline) -> Past:
    short, long = (
        Past(*(_past_sum(term, length, baseline.skip, baseline.cycle) for term in terms))
        for length in baseline.level
    )
    moving = np.abs(short.level - long.level) > 2 * long.level * np.sqrt(short.variance(noise))
    return Past(*np.where(moving & (short.periods >= 3), short, long))


def _noise(load: np.ndarray, posts: np.ndarray, baseline: Baseline) -> Noise:
    pairs, contrast, counting = np.zeros((3, len(load)))
    for distance in baseline.pair_distances:
        other_load, other_posts = (delayed(v, distance * baseline.cycle) for v in (load, posts))
        both = posts + other_posts
        # Bounded by 1, so a past surge cannot deafen the alarm; shrunk where one post would decide it.
        squared = (ratio(load - other_load, load + other_load) * both / (both + 0.5)) ** 2
        inverse_posts = (1 / (posts + 1) + 1 / (other_posts + 1)) / 2
        for total, values in ((pairs, 1.0), (contrast, squared), (counting, inverse_posts)):
            total += _past_sum(np.where(np.isnan(both), np.nan, values), baseline.noise * baseline.cycle)
    pairs[pairs < 3] = np.nan
    contrast, counting = contrast / pairs, counting / pairs
    # For two gamma values of relative variance v, the mean squared contrast is v / (2 + v).
    variance = 2 * contrast / (1 - contrast)
    # A short past may have looked calm by luck.
    variance *= 1 + 4 * len(baseline.pair_distances) / pairs
    return Noise(variance, counting)


def _past_sum(values: np.ndarray, length: int, skip: int = 0, cycle: int = 1) -> np.ndarray:
    """For each period, the sum over `length` earlier cycles at the same point of the cycle."""
    running = np.nancumsum(fold(values, cycle), axis=0).ravel()[-len(values) % cycle :]
    newest, oldest = (np.nan_to_num(delayed(running, (skip + 1 + n) * cycle)) for n in (0, length))
    return newest - oldest
