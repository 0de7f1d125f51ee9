"""The latest window's load against the window before, and the distance from the peak."""

from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
import pandas as pd

from emdi_core.messages import Message
from emdi_core.periods import Period
from emdi_core.trend.series import delayed, fold, observed_mean, on_calendar, ratio

Verdict = Literal["rising", "falling", "steady", "unknown"]

FEWEST_POSTS = 10
FEWEST_PAIRS = 3
# Stricter than 5%, because neighbouring days are alike and the test takes them to be independent.
SIGNIFICANCE = 0.01
LEAST_NOISE = 0.03
SHOOTING_UP = 1.25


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
    verdict = _verdict(values, counts, width, result.change)
    if verdict == "unknown":
        return replace(result, reason=_too_short())
    if verdict == "falling" and _shooting_up(values, period):
        reason = Message("The load is lower on the whole, but the latest periods are climbing again.")
        return replace(result, verdict="steady", turning_up=True, reason=reason)
    return replace(result, verdict=verdict)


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


def _verdict(values: np.ndarray, counts: np.ndarray | None, width: int, change: float | None) -> Verdict:
    """A t-test on log ratios of like periods (Monday to Monday), in which weekly and daily cycles cancel."""
    from scipy.special import stdtrit

    growth = _growth(values, width)
    pairs = int(np.isfinite(growth[-1]).sum())
    noise, freedom = _noise(growth)
    if pairs < min(FEWEST_PAIRS, width) or freedom < FEWEST_PAIRS - 1:
        return "unknown"
    margin = stdtrit(freedom, 1 - SIGNIFICANCE / 2) * max(noise, LEAST_NOISE) / np.sqrt(pairs)
    mean = observed_mean(growth[-1])
    if abs(mean) <= margin or not _beyond_counting_noise(values, counts, width):
        return "steady"
    if mean > 0:
        return "rising" if change is None or change > 0 else "steady"
    return "falling" if change is not None and change < 0 else "steady"


def _growth(values: np.ndarray, width: int) -> np.ndarray:
    """Log ratios to one window earlier: a row for each window, a column for each day (or 3 hours of 24)."""
    block = {168: 24, 24: 3}.get(width, 1)
    now, before = values, delayed(values, width)
    unpaired = np.isnan(now + before)
    now, before = (observed_mean(fold(np.where(unpaired, np.nan, v), block), axis=1) for v in (now, before))
    # The offset keeps zeros finite. It follows the level, so that a long-past peak does not flatten today.
    now, before = fold(now, width // block), fold(before, width // block)
    offset = np.fmax(0.1 * observed_mean(now + before, axis=1), 1e-300)[:, None]
    return np.log(now + offset) - np.log(before + offset)


def _noise(growth: np.ndarray) -> tuple[float, int]:
    """The standard deviation of one log ratio, and its degrees of freedom."""
    if growth.shape[1] == 1:
        return _scatter(growth[-13:-1].T)
    # A surge inflates the scatter of the windows that it touches, so the calmer estimate is the noise.
    estimates = [_scatter(growth[-1:]), _scatter(growth[-5:-1])]
    usable = [estimate for estimate in estimates if estimate[1] >= 6] or [_scatter(growth[-5:])]
    return min(usable, key=lambda estimate: estimate[0] * (1 + 3 / max(estimate[1], 1)))


def _scatter(rows: np.ndarray) -> tuple[float, int]:
    freedom = int(np.maximum(np.isfinite(rows).sum(axis=1) - 1, 0).sum())
    squares = np.nansum((rows - observed_mean(rows, axis=1)[:, None]) ** 2)
    return float(np.sqrt(ratio(squares, freedom))), freedom


def _beyond_counting_noise(values: np.ndarray, counts: np.ndarray | None, width: int) -> bool:
    """Whether the change exceeds what chance alone does to so few posts, however regular they look."""
    if counts is None:
        return True
    recent, previous = observed_mean(values[-width:]), observed_mean(values[-2 * width : -width])
    posts = np.nansum(counts[-2 * width :][np.isfinite(values[-2 * width :])])
    return bool(abs(recent - previous) / (recent + previous) * np.sqrt(posts) > 2)


def _shooting_up(values: np.ndarray, period: Period) -> bool:
    if period.name == "hour":
        days = fold(values, 24)
        return any(_ends_high(observed_mean(days[:, -hours:], axis=1)) for hours in (3, 24))
    return period.name == "day" and _ends_high(values)


def _ends_high(days: np.ndarray) -> bool:
    """Whether the last one, two or three days stand well above the three before them."""
    return any(
        observed_mean(days[-last:]) > SHOOTING_UP * observed_mean(days[-last - 3 : -last])
        for last in (1, 2, 3)
    )
