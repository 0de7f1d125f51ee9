"""The units needed from the end of the load onwards, as a running total with its quantiles."""

from collections.abc import Callable
from statistics import NormalDist

import numpy as np
import pandas as pd

from emdi_core.forecast import forecast_total
from emdi_core.quantities.calibration import RECENT, Calibration, blend


def running_total(calibration: Calibration, lead_time: int) -> Callable[[float], pd.Series]:
    """A function from a probability to that quantile of the units summed up to each period."""
    units = _carried_on(calibration)
    ahead = units.ffill().iloc[len(calibration.ledger) :]
    known = np.r_[0, ahead.cumsum()]
    forecast = forecast_total(units, lead_time)
    periods = ahead.index.append(forecast.periods)[:lead_time].rename("period")

    def totals(q: float) -> np.ndarray:
        return np.r_[known[1:], known[-1] + forecast.quantile(q)][:lead_time]

    middle, leads = totals(0.5), np.arange(1, lead_time + 1)
    calibrated = np.minimum(middle, known[-1])  # the part that the forecast's own band does not cover
    spread = _relative_error(calibration.checks) / np.sqrt(np.minimum(leads, RECENT))
    # A move that the ledger has not shown yet may never come, so the band reaches back towards its pace.
    to_ledger = leads * recent_mean(calibration.ledger) - middle

    def quantile(q: float) -> pd.Series:
        z = NormalDist().inv_cdf(q)
        errors = [totals(q) - middle, calibrated * np.expm1(z * spread), np.maximum(z * to_ledger, 0)]
        reach = np.sign(z) * np.linalg.norm(errors, axis=0)
        return pd.Series(np.maximum(middle + reach, 0), periods).cummax()

    return quantile


def recent_mean(units: pd.Series) -> float:
    return float(units.dropna().tail(RECENT).mean())


def _carried_on(calibration: Calibration) -> pd.Series:
    """The ledger, continued from its last entry by the calibrated load."""
    from_load = calibration.from_load
    units = calibration.ledger.reindex(from_load.index)
    for period, value in from_load[from_load.index > units.last_valid_index()].dropna().items():
        units[period] = blend(value, recent_mean(units), calibration.trust)
    return units


def _relative_error(checks: pd.DataFrame) -> float:
    """Weighted by volume, since the quiet periods before an emergency say little about it."""
    return float(np.linalg.norm(checks["calibrated"] - checks["ledger"]) / np.linalg.norm(checks["ledger"]))
