"""Whether two series move together at some lag. Levels alone cannot tell: any two surges look alike."""

from dataclasses import dataclass
from statistics import NormalDist

import numpy as np

from emdi_core.trend.series import at_lags, delayed, observed_mean, ranks, ratio, without_cycle
from emdi_core.validation.correlation import correlations, overlap, standardised, variance_inflation

SIGNIFICANCE = 0.025
SWING_PERIODS = 5
# The most favourable stretch is left out, so that one coincidence cannot decide: this share of the periods.
LEFT_OUT_OF_SURPRISES = 0.05
LEFT_OUT_OF_SWINGS = 0.25


@dataclass(frozen=True)
class Movements:
    """`lag` is None unless it is established. `levels` and `surprises` are correlations at each lag."""

    together: bool
    lag: int | None
    levels: np.ndarray
    surprises: np.ndarray


def compare_movements(x: np.ndarray, y: np.ndarray, season: int | None, lags: np.ndarray) -> Movements:
    dx, dy = changes(x, season), changes(y, season)
    levels, steps = (correlations(a[:, None], at_lags(b, lags)) for a, b in ((x, y), (dx, dy)))
    quick, slow = ((ranks(move(dx)), ranks(move(dy))) for move in (_surprises, _swings))
    r = correlations(quick[0][:, None], at_lags(quick[1], lags))
    # A smooth curve is worth too few independent periods for any test, even against its own copy.
    copies = (levels > 0.9995) & (steps > 0.95)
    if copies.any():
        return Movements(True, _clear_peak(2.0 * (levels > levels[copies].max() - 1e-9), lags), levels, r)
    robust = np.maximum(
        _strength(*quick, lags, LEFT_OUT_OF_SURPRISES), _strength(*slow, lags, LEFT_OUT_OF_SWINGS)
    )
    # Moving together counts only at a lag where the levels lean the same way.
    together = bool((robust[levels > 0] > 1).any())
    lag = _clear_peak(_strength(*quick, lags) * (levels > 0), lags) if together else None
    return Movements(together, lag, levels, r)


def changes(values: np.ndarray, season: int | None) -> np.ndarray:
    """Relative changes from one period to the next, less what is usual for that weekday or hour."""
    above_zero = values - np.fmin.reduce(values, initial=0.0)
    logs = np.log(ratio(above_zero, observed_mean(above_zero)) + 0.1)
    steps = logs - delayed(logs, 1)
    # Rounded, so that floating-point dust in a steady series is not ranked as movement.
    return (without_cycle(steps, season) if season else steps).round(10)


def _surprises(steps: np.ndarray) -> np.ndarray:
    """What the last three changes did not predict of each change (pre-whitening), which sharpens the lag."""
    known = np.isfinite(steps)
    centred = steps - observed_mean(steps)
    past = np.nan_to_num(at_lags(centred, -np.arange(1, 4)))
    return (centred - past @ np.linalg.lstsq(past[known], centred[known])[0]).round(10)


def _swings(steps: np.ndarray) -> np.ndarray:
    """The last few periods against the few before, in which period-to-period noise averages out."""
    kernel = np.convolve(np.ones(SWING_PERIODS), np.ones(SWING_PERIODS))
    swings = np.nan_to_num(at_lags(steps, -np.arange(len(kernel)))) @ kernel
    return np.where(np.isfinite(steps), swings, np.nan).round(10)


def _strength(x: np.ndarray, y: np.ndarray, lags: np.ndarray, left_out: float = 0.0) -> np.ndarray:
    """Each lag's z as a multiple of what the best of that many lags needs (Bonferroni)."""
    scores = standardised(x, y)
    if scores is None:
        return np.zeros(len(lags))
    x, later = (x - observed_mean(x))[:, None], at_lags(y - observed_mean(y), lags)
    if left_out:
        later = _without_best_stretch(later, x * later, max(1, int(left_out * overlap(x[:, 0], y))))
    sizes = np.abs(x * later)
    # Where mostly tied values leave a few periods to carry the result, only those count (Kish's formula,
    # scaled so that untied ranks count in full).
    carrying = np.nan_to_num(ratio(np.nansum(sizes, axis=0) ** 2, np.nansum(sizes**2, axis=0))) * 16 / 9
    effective = np.minimum(carrying, np.isfinite(sizes).sum(axis=0)) / variance_inflation(*scores)
    z = np.arctanh(0.999 * correlations(x, later)) * np.sqrt(np.maximum(effective - 3, 0))
    return z / NormalDist().inv_cdf(1 - SIGNIFICANCE / len(lags))


def _without_best_stretch(columns: np.ndarray, products: np.ndarray, length: int) -> np.ndarray:
    running = np.nancumsum(products, axis=0)
    start = (running[length:] - running[:-length]).argmax(axis=0) + 1
    rows = np.arange(len(columns))[:, None]
    return np.where((rows >= start) & (rows < start + length), np.nan, columns)


def _clear_peak(strength: np.ndarray, lags: np.ndarray) -> int | None:
    """The best lag, if it is beyond chance and stands clear of every lag but its neighbours."""
    best = strength.argmax()
    rivals = strength[np.abs(lags - lags[best]) > 1]
    return int(lags[best]) if strength[best] > max(1, rivals.max(initial=0) + 0.3) else None
