"""Units for each unit of load, trusted only when they beat the ledger's own recent mean out of sample."""

from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from emdi_core.forecast.history import fill_calendar
from emdi_core.messages import Message
from emdi_core.quantities.ledger import beside, ledger_notes

LAGS = range(15)
RECENT = 7  # periods in the mean to beat
WINDOW = 10  # periods behind the ratio; few, because attention drifts against demand
USUAL = 28  # periods that say what is usual; also the shortest overlap and the oldest ledger
UNSUPPORTED = 1.3  # a load this many times what the ledger implies is talk, not demand
# The weight of a period's own load against the window's mean. A small crawl's load is half noise.
TRUST = (0.5, 1.0)
LEAST_CHECKS = 14
LEAST_GAIN = 0.05
LEAST_SCORE = 1.28  # standard errors; luck reaches it one time in ten


@dataclass(frozen=True)
class Refusal:
    """Why no quantity can be given."""

    refusal: Message


@dataclass(frozen=True)
class Calibration:
    """Units in a period = `units_per_load` × the load `lag` periods before."""

    units_per_load: float
    lag: int
    error: float  # mean absolute error out of sample, in units a period
    baseline_error: float  # the same for the mean of the ledger's last seven periods
    checks: pd.DataFrame = field(repr=False)  # ledger, calibrated and recent_mean, in each period checked
    load: pd.Series = field(repr=False)  # without the spikes that the ledger did not bear out
    noise: float  # the ratio's relative error in one period
    drift: float  # its relative change from one window to the next
    age: int  # periods since the last entry used
    notes: tuple[Message, ...]

    def spread(self, leads: np.ndarray) -> np.ndarray:
        """The relative error of a total over each of `leads`, even if every load were known."""
        windows_apart = (self.age + (leads + WINDOW) / 2) / WINDOW
        return np.sqrt(np.maximum(self.noise**2 * (1 / leads + 1 / WINDOW), self.drift**2 * windows_apart))


def calibrate(load: pd.Series, ledger: pd.Series) -> Calibration | Refusal:
    load, _ = fill_calendar(load)
    units = beside(ledger, pd.DatetimeIndex(load.index))
    if refusal := _overlap_refusal((load + units).notna().to_numpy()):
        return refusal
    lagged = pd.DataFrame({lag: load.shift(lag) for lag in LAGS})
    borne_out = _borne_out(lagged, units)
    mean_load = _window_mean(borne_out)
    ratios = _window_mean(_paired(units, lagged)) / mean_load.where(mean_load > 0)
    estimates = pd.concat(
        {trust: ratios.shift() * (trust * lagged + (1 - trust) * mean_load.shift()) for trust in TRUST},
        axis=1,
    )
    checks, (_, lag) = _walk_forward(estimates, units)
    error, baseline_error = (
        float((checks[name] - checks["ledger"]).abs().mean()) for name in ("calibrated", "recent_mean")
    )
    if refusal := _skill_refusal(checks, error, baseline_error):
        return refusal
    ratio = ratios[lag].where(borne_out[lag].notna()).dropna()
    age = int((load.index > ratio.index[-1]).sum())
    if age > USUAL or ratio.iloc[-1] == 0:
        return Refusal(
            Message(
                "The latest ledger entries are all 0, or no post mentioned the material before them, "
                "so load cannot be turned into units. Add recent entries and posts."
            )
        )
    return Calibration(
        units_per_load=float(ratio.iloc[-1]),
        lag=lag,
        error=error,
        baseline_error=baseline_error,
        checks=checks,
        load=borne_out[lag].shift(-lag).fillna(load),
        noise=_relative_error(ratios[lag].shift() * borne_out[lag], units),
        drift=_relative_error(ratios[lag].shift(WINDOW) * mean_load[lag], ratios[lag] * mean_load[lag]),
        age=age,
        notes=ledger_notes(ledger, units),
    )


def _paired(units: pd.Series, lagged: pd.DataFrame) -> pd.DataFrame:
    """The ledger once for each lag, wherever that lag has a load."""
    return (0 * lagged).add(units, axis=0)


def _window_mean(values: pd.DataFrame) -> pd.DataFrame:
    return values.rolling(WINDOW, min_periods=WINDOW // 2).mean()


def _borne_out(lagged: pd.DataFrame, units: pd.Series) -> pd.DataFrame:
    """The loads that have a ledger entry, cut back where, as in a rumour, they are high and it is not."""
    paired = _paired(units, lagged)
    lagged = lagged.where(paired.notna())
    usual_load, usual_units = (values.rolling(USUAL, min_periods=1).median() for values in (lagged, paired))
    ceiling = usual_load * (UNSUPPORTED * paired / usual_units).clip(lower=1)
    return lagged.mask((lagged > ceiling) & (ceiling > 0), ceiling)


def _walk_forward(estimates: pd.DataFrame, units: pd.Series) -> tuple[pd.DataFrame, tuple[float, int]]:
    """Each period's estimate by the candidate that had done best before it, and the best in the end."""
    recent_mean = units.rolling(RECENT, min_periods=3).mean().shift()
    misses = estimates.sub(units, axis=0).abs()
    gains = misses.rsub((recent_mean - units).abs(), axis=0).fillna(0).cumsum()
    best = gains.to_numpy().argmax(axis=1)
    calibrated = estimates.to_numpy()[np.arange(len(best)), np.r_[0, best[:-1]]]
    checks = pd.DataFrame({"ledger": units, "calibrated": calibrated, "recent_mean": recent_mean})
    return checks.dropna(), estimates.columns[best[-1]]


def _relative_error(estimate: pd.Series, actual: pd.Series) -> float:
    """Weighted by volume, since the quiet periods before an emergency say little about it."""
    misses = (estimate - actual).dropna()
    size = np.linalg.norm(actual[misses.index])
    return float(np.linalg.norm(misses) / size) if size else 0.0


def _overlap_refusal(shared: np.ndarray) -> Refusal | None:
    if shared.sum() < USUAL:
        return Refusal(
            Message(
                "The ledger and the posts have {count} periods in common, and a quantity needs {least}. "
                "Add ledger entries or widen the date range.",
                count=int(shared.sum()),
                least=USUAL,
            )
        )
    if shared[-USUAL:].sum() < WINDOW // 2:
        return Refusal(
            Message(
                "Too few of the last {count} periods have both posts and a ledger entry. Bring both up to date.",
                count=USUAL,
            )
        )
    return None


def _skill_refusal(checks: pd.DataFrame, error: float, baseline_error: float) -> Refusal | None:
    misses = checks.sub(checks["ledger"], axis=0).abs()
    gains = (misses["recent_mean"] - misses["calibrated"]).to_numpy()
    if len(gains) < LEAST_CHECKS:
        return Refusal(
            Message(
                "Too few periods have both mentions and a ledger entry to check one against the other. "
                "Fill the ledger's gaps, add posts or choose a longer period."
            )
        )
    if error < (1 - LEAST_GAIN) * baseline_error and gains.sum() > LEAST_SCORE * _error_of_sum(gains):
        return None
    return Refusal(
        Message(
            "The posts did not predict this ledger clearly better than the mean of its own last seven "
            "periods, so they cannot support a quantity. Plan from the ledger itself."
        )
    )


def _error_of_sum(values: np.ndarray) -> float:
    """Newey-West, so that one lucky stretch does not count as many separate successes."""
    blocks = np.convolve(values - values.mean(), np.ones(4))
    return float(np.linalg.norm(blocks) / 2)
