"""The latest window's load against the window before, and the distance from the peak."""

from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
import pandas as pd

from emdi_core.messages import Message
from emdi_core.periods import Period, on_calendar
from emdi_core.trend.series import block_means, delayed, fold, observed_mean, ratio

Verdict = Literal["rising", "falling", "steady", "unknown"]

FEWEST_POSTS = 10
FEWEST_PAIRS = 3
# Stricter than 5%, because neighbouring days are alike and the test takes them to be independent.
SIGNIFICANCE = 0.02
LEAST_NOISE = 0.03
# The last 1, 2 or 3 days are climbing at this many times the days before; in a calm series, already at less.
CLIMB = {1: 1.5, 2: 1.4, 3: 1.3}
CALM_CLIMB = 1.15


@dataclass(frozen=True)
class RecentChange:
    """`recent` and `previous` are mean loads over observed periods; the recent window ends at `end`.

    `turning_up` marks a window that is lower on the whole while its last periods climb: it reads "steady".
    `reason` explains that case and every "unknown".
    """

    window: pd.Timedelta
    verdict: Verdict = "unknown"
    recent: float | None = None
    previous: float | None = None
    change: float | None = None
    end: pd.Timestamp | None = None
    peak_period: pd.Timestamp | None = None
    below_peak: float | None = None
    turning_up: bool = False
    reason: Message | None = None


def recent_change(load: pd.Series, posts: pd.Series | None = None) -> RecentChange:
    """Compares the window that ends at the last observed period with the one before it."""
    load, period = on_calendar(load)
    observed = np.flatnonzero(load.notna())
    if not len(observed):
        return RecentChange(pd.Timedelta(weeks=1), reason=_too_short())
    load = load.iloc[observed[0] : observed[-1] + 1]
    values = load.to_numpy()
    width = _window_width(period, len(values))
    result = _describe(load, width, period)
    counts = None if posts is None else posts.reindex(load.index).to_numpy(dtype=float)
    if _too_few_posts(values, counts, width):
        return replace(result, reason=Message("There are too few posts to say."))
    now, before = _like_periods(values, width)
    noise, freedom = _noise(_log_ratios(now, before))
    pairs = int(np.isfinite(now[-1]).sum())
    if pairs < min(FEWEST_PAIRS, width) or freedom < 2:
        return replace(result, reason=_too_short())
    growth = float(_log_ratios(now, before, pooled=True)[-1, 0])
    rising = result.change is None or result.change > 0
    beyond_noise = abs(growth) > _margin(noise, freedom, pairs) and _beyond_chance(values, counts, width)
    # Gaps can make the means of all observed periods point the other way from those of like periods.
    if not beyond_noise or rising != (growth > 0):
        return replace(result, verdict="steady")
    if not rising and _climbing(values, period, noise):
        reason = Message("The load is lower on the whole, but the latest periods are climbing again.")
        return replace(result, verdict="steady", turning_up=True, reason=reason)
    return replace(result, verdict="rising" if rising else "falling")


def _too_short() -> Message:
    return Message("There are too few periods with data to tell a change from noise.")


def _window_width(period: Period, length: int) -> int:
    week = pd.Timedelta(weeks=1) // period.step
    return 24 if period.name == "hour" and length < 2 * week else week


def _describe(load: pd.Series, width: int, period: Period) -> RecentChange:
    values = load.to_numpy()
    recent = float(observed_mean(values[-width:]))
    previous = float(observed_mean(values[-2 * width : -width]))
    peak = int(np.nanargmax(values))
    return RecentChange(
        window=width * period.step,
        recent=recent,
        previous=None if np.isnan(previous) else previous,
        change=recent / previous - 1 if previous > 0 else None,
        end=load.index[-1],
        peak_period=load.index[peak] if values[peak] > 0 else None,
        below_peak=float(1 - values[-1] / values[peak]) if values[peak] > 0 else None,
    )


def _too_few_posts(values: np.ndarray, counts: np.ndarray | None, width: int) -> bool:
    both = values[-2 * width :]
    if counts is None:
        return bool((both == 0).any() and (both > 0).sum() < min(FEWEST_PAIRS, width))
    return bool(np.nansum(counts[-2 * width :][np.isfinite(both)]) < FEWEST_POSTS)


def _like_periods(values: np.ndarray, width: int) -> tuple[np.ndarray, np.ndarray]:
    """Each day beside the same day a window earlier, so that weekly and daily cycles cancel.

    A row is a window and a column a day (three hours, in a 24-hour window). Only pairs seen twice are kept.
    """
    block = {168: 24, 24: 3}.get(width, 1)
    earlier = delayed(values, width)
    paired = np.where(np.isnan(values + earlier), np.nan, 1.0)
    now, before = (fold(block_means(paired * v, block), width // block) for v in (values, earlier))
    return now, before


def _log_ratios(now: np.ndarray, before: np.ndarray, pooled: bool = False) -> np.ndarray:
    """For each pair, or for each window's means. A tenth of the window's level keeps zeros finite."""
    means = [observed_mean(side, axis=1)[:, None] for side in (now, before)]
    offset = np.fmax(0.05 * (means[0] + means[1]), 1e-300)
    top, bottom = means if pooled else (now, before)
    return np.log((top + offset) / (bottom + offset))


def _margin(noise: float, freedom: int, pairs: int = 1) -> float:
    from scipy.special import stdtrit

    return float(stdtrit(freedom, 1 - SIGNIFICANCE / 2) * max(noise, LEAST_NOISE) / np.sqrt(pairs))


def _noise(growth: np.ndarray) -> tuple[float, int]:
    """The standard deviation of one log ratio, and its degrees of freedom."""
    if growth.shape[1] == 1:
        return _scatter(growth[-13:-1].T)
    # A surge inflates the scatter of the windows that it touches, so the calmest estimate is the noise.
    estimates = [_scatter(rows) for rows in (growth[-1:], growth[-5:-1], growth[-5:])]
    usable = [estimate for estimate in estimates if estimate[1] >= 2]
    return min(usable, key=lambda estimate: _margin(*estimate), default=(0.0, 0))


def _scatter(rows: np.ndarray) -> tuple[float, int]:
    freedom = int(np.maximum(np.isfinite(rows).sum(axis=1) - 1, 0).sum())
    squares = np.nansum((rows - observed_mean(rows, axis=1)[:, None]) ** 2)
    return float(np.sqrt(ratio(squares, freedom))), freedom


def _beyond_chance(values: np.ndarray, counts: np.ndarray | None, width: int) -> bool:
    """Whether the change exceeds what chance alone does to so few posts, however regular they look."""
    if counts is None:
        return True
    recent, previous = observed_mean(values[-width:]), observed_mean(values[-2 * width : -width])
    posts = np.nansum(counts[-2 * width :][np.isfinite(values[-2 * width :])])
    return bool(abs(recent - previous) / (recent + previous) * np.sqrt(posts) > 2)


def _climbing(values: np.ndarray, period: Period, noise: float) -> bool:
    if period.name != "hour":
        return period.name == "day" and _ends_high(values, noise)
    days = fold(values, 24)
    same_hours = observed_mean(days[:, -3:], axis=1)
    return _ends_high(observed_mean(days, axis=1), noise) or _step_up(same_hours, 1) > CLIMB[1]


def _ends_high(days: np.ndarray, noise: float) -> bool:
    """Whether the last day tops the week, or the last one to three stand well above the three before."""
    week = days[-8:-1]
    if days[-1] > min(np.nanmax(week, initial=0), CLIMB[1] * observed_mean(week)):
        return True
    for last, climb in CLIMB.items():
        factor = np.clip(np.exp(1.2 * noise), CALM_CLIMB, climb)
        # A step that came on this weekday in each of the last three weeks is only the weekly cycle.
        usual = np.min([_step_up(days[:-back], last) for back in (7, 14, 21)])
        if _step_up(days, last) > factor * (usual if 1 < usual < np.inf else 1):
            return True
    return False


def _step_up(days: np.ndarray, last: int) -> float:
    """The mean of the `last` days over that of the three observed before them."""
    days = days[np.isfinite(days)]
    latest, before = observed_mean(days[-last:]), observed_mean(days[-last - 3 : -last])
    return np.inf if latest > before == 0 else float(ratio(latest, before))
