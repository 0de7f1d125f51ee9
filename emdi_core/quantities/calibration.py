"""Units for each unit of load, trusted only when they beat the ledger's own recent mean out of sample."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from emdi_core.forecast.history import fill_calendar
from emdi_core.messages import Message
from emdi_core.quantities.ledger import beside

LAGS = range(15)
# Each weight that the load may have, with a handicap on its misses. The load of a small crawl is largely
# noise, and full trust passes on the whole of a rumour, so it must win clearly.
TRUSTS = {0.4: 1.0, 1.0: 1.25}
RECENT = 7  # entries in the mean to beat
WINDOW = 28  # periods behind the ratio, and the shortest overlap
LEAST_RATIOS = 3
LEAST_CHECKS = 14
LEAST_GAIN = 0.05
LEAST_SCORE = 1.28  # standard errors; luck reaches it one time in ten

SHORT_OVERLAP = Message(
    "Too few periods have both mentions and a ledger entry to check one against the other. "
    "Fill the ledger's gaps, add posts or choose a longer period."
)
OUT_OF_DATE = Message(
    "Lately too few periods have both mentions and a ledger entry above 0, so load cannot be turned into "
    "units. Bring the posts and the ledger up to date."
)
NO_SKILL = Message(
    "The posts did not predict this ledger clearly better than the mean of its own last seven entries, "
    "so they cannot support a quantity. Plan from the ledger itself."
)


@dataclass(frozen=True)
class Refusal:
    """Why no quantity can be given."""

    refusal: Message


@dataclass(frozen=True)
class Calibration:
    """A period's units: `trust` × `units_per_load` × the load `lag` periods before, and the rest recent mean."""

    units_per_load: float
    lag: int
    trust: float
    error: float  # mean absolute error out of sample, in units a period
    baseline_error: float  # the same for the mean of the ledger's last seven entries
    checks: pd.DataFrame = field(repr=False)  # ledger, calibrated and recent_mean, in each period checked
    load: pd.Series = field(repr=False)
    ledger: pd.Series = field(repr=False)  # the entries used, on the load's periods


def calibrate(load: pd.Series, ledger: pd.Series) -> Calibration | Refusal:
    load, _ = fill_calendar(load)
    units = beside(ledger, pd.DatetimeIndex(load.index))
    if (shared := int((load + units).count())) < WINDOW:
        return Refusal(
            Message(
                "The ledger and the posts have {count} periods in common, and a quantity needs {least}. "
                "Add ledger entries or widen the date range.",
                count=shared,
                least=WINDOW,
            )
        )
    lagged = pd.DataFrame({lag: load.shift(lag) for lag in LAGS})
    ratios = _ratios(lagged, units)
    checks, trust, lag = _walk_forward(ratios.shift() * lagged, units)
    misses = checks.sub(checks["ledger"], axis=0).abs()
    if len(checks) < LEAST_CHECKS:
        return Refusal(SHORT_OVERLAP)
    if not _clearly_smaller(misses["calibrated"].to_numpy(), misses["recent_mean"].to_numpy()):
        return Refusal(NO_SKILL)
    if not (ratio := float(ratios[lag].iloc[-1])) > 0:
        return Refusal(OUT_OF_DATE)
    error, baseline_error = misses[["calibrated", "recent_mean"]].mean().tolist()
    return Calibration(ratio, lag, trust, error, baseline_error, checks, load, units)


def blend(from_load: Any, recent_mean: Any, trust: float) -> Any:
    return trust * from_load + (1 - trust) * recent_mean


def _ratios(lagged: pd.DataFrame, units: pd.Series) -> pd.DataFrame:
    """Units per load up to each period, for each lag.

    Sums of three periods even out zeros, and a median passes over a rumour, which lifts only the load.
    """
    paired = (0 * lagged).add(units, axis=0)
    loads, entries = (values.where(paired.notna()).rolling(3, 1).sum() for values in (lagged, paired))
    ratios = (entries / loads).where(paired.notna() & (loads > 0))
    return ratios.rolling(WINDOW, LEAST_RATIOS).median()


def _walk_forward(from_load: pd.DataFrame, units: pd.Series) -> tuple[pd.DataFrame, float, int]:
    """Each entry's estimate by the trust and lag that had done best before it, and the best in the end."""
    recent_mean = units.dropna().rolling(RECENT).mean().shift().reindex(units.index)
    means = pd.DataFrame(dict.fromkeys(LAGS, recent_mean))
    estimates = pd.concat({trust: blend(from_load, means, trust) for trust in TRUSTS}, axis=1)
    misses = estimates.sub(units, axis=0).abs() * [TRUSTS[trust] for trust, _ in estimates.columns]
    gains = misses.rsub((recent_mean - units).abs(), axis=0).fillna(0).cumsum()
    best = gains.to_numpy().argmax(axis=1)
    calibrated = estimates.to_numpy()[np.arange(len(best)), np.r_[0, best[:-1]]]
    checks = pd.DataFrame({"ledger": units, "calibrated": calibrated, "recent_mean": recent_mean})
    trust, lag = estimates.columns[best[-1]]
    return checks.dropna(), float(trust), int(lag)


def _clearly_smaller(misses: np.ndarray, baseline_misses: np.ndarray) -> bool:
    """A one-sided Diebold-Mariano test, in which neither a lucky day nor a rumour decides."""
    gains = baseline_misses - misses
    gains = gains.clip(*np.quantile(gains, [0.05, 0.95]))
    # Newey-West over four periods, so that one good stretch is not counted as many separate successes.
    error = np.linalg.norm(np.convolve(gains - gains.mean(), np.ones(4))) / 2
    return bool(misses.sum() < (1 - LEAST_GAIN) * baseline_misses.sum() and gains.sum() > LEAST_SCORE * error)
