"""The units needed from the end of the load onwards, as a running total with its quantiles."""

from collections.abc import Callable
from statistics import NormalDist

import numpy as np
import pandas as pd

from emdi_core.forecast import forecast_total
from emdi_core.quantities.calibration import RECENT, Calibration, blend


def running_total(calibration: Calibration, lead_time: int) -> Callable[[float], pd.Series]:
    """A function from a probability to that quantile of the units summed up to each period."""
    units, lag = _in_units(calibration), calibration.lag
    forecast = forecast_total(units, lead_time)
    periods = units.index.append(forecast.periods)[len(units) - lag :][:lead_time]
    ahead = np.r_[0, units.ffill().to_numpy()[len(units) - lag :].cumsum()]
    spread = _relative_error(calibration.checks) / np.sqrt(np.minimum(np.arange(1, lead_time + 1), RECENT))

    def totals(q: float) -> np.ndarray:
        return np.r_[ahead[1:], ahead[-1] + forecast.quantile(q)][:lead_time]

    middle = totals(0.5)

    def quantile(q: float) -> pd.Series:
        z = NormalDist().inv_cdf(q)
        # The forecast's error and the calibration's are taken as independent.
        reach = np.sign(z) * np.hypot(totals(q) - middle, middle * np.expm1(z * spread))
        return pd.Series(np.maximum(middle + reach, 0), periods.rename("period")).cummax()

    return quantile


def _in_units(calibration: Calibration) -> pd.Series:
    """The ledger, carried on by the calibrated load until `lag` periods after the last post."""
    load, ledger, lag = calibration.load, calibration.ledger, calibration.lag
    calendar = pd.date_range(load.index[0], periods=len(load) + lag, freq=load.index.freq)
    from_load = calibration.units_per_load * load.reindex(calendar).shift(lag)
    units = ledger.reindex(calendar)
    for period in from_load[calendar > ledger.last_valid_index()].dropna().index:
        units[period] = blend(from_load[period], units.dropna().tail(RECENT).mean(), calibration.trust)
    return units


def _relative_error(checks: pd.DataFrame) -> float:
    """Weighted by volume, since the quiet periods before an emergency say little about it."""
    return float(np.linalg.norm(checks["calibrated"] - checks["ledger"]) / np.linalg.norm(checks["ledger"]))
