"""Units for each unit of load, trusted only when they beat the ledger's own recent mean out of sample."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from emdi_core.forecast.history import checked_load
from emdi_core.messages import Message
from emdi_core.quantities.ledger import beside

LAGS = range(15)
# Each weight that the load may have, with a handicap on its misses. The load of a small crawl is largely
# noise, and full trust passes on the whole of a rumour, so it must win clearly.
TRUSTS = {0.35: 1.0, 1.0: 1.25}
RECENT = 7  # entries in the mean to beat
WINDOW = 28  # periods behind the ratio, and the shortest overlap
LEAST_RATIOS = 3
LEEWAY = 1.2  # how far the load may run ahead of the ledger before it is doubted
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
    "The posts did not predict this ledger clearly better than the mean of its own last 7 or 28 entries, "
    "so they cannot support a quantity. Plan from the ledger itself."
)


@dataclass(frozen=True)
class Refusal:
    """Why no quantity can be given."""

    refusal: Message


@dataclass(frozen=True)
class Calibration:
    """How load turns into units. A period's estimate is `blend` of `from_load` and the recent mean."""

    units_per_load: float
    lag: int  # periods by which the ledger follows the load
    trust: float  # the load's weight in an estimate
    error: float  # mean absolute error out of sample, in units a period
    baseline_error: float  # the same for the mean of the ledger's last seven entries
    checks: pd.DataFrame = field(repr=False)  # ledger, calibrated, recent_mean and longer_mean
    from_load: pd.Series = field(repr=False)  # the load in units, until `lag` periods after its end
    ledger: pd.Series = field(repr=False)  # the entries used, on the load's periods


def calibrate(load: pd.Series, ledger: pd.Series) -> Calibration | Refusal:
    load, _ = checked_load(load)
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
    calendar = pd.date_range(load.index[0], periods=len(load) + LAGS[-1], freq=load.index.freq)
    lagged = pd.DataFrame({lag: load.reindex(calendar).shift(lag) for lag in LAGS})
    latest = _latest_ratios(lagged, units)
    # A median passes over a rumour, which lifts the load and not the ledger.
    usual = latest.rolling(WINDOW, LEAST_RATIOS).median()
    ratios = usual.where(latest.notna()).ffill()
    from_load = ratios.shift() * _credible(lagged, latest / usual)
    checks, trust, lag = _walk_forward(from_load.loc[load.index], units)
    if len(checks) < LEAST_CHECKS:
        return Refusal(SHORT_OVERLAP)
    misses = checks.sub(checks["ledger"], axis=0).abs()
    if not _clearly_better(misses):
        return Refusal(NO_SKILL)
    if not usual.at[load.index[-1], lag] > 0:
        return Refusal(OUT_OF_DATE)
    error, baseline_error = misses[["calibrated", "recent_mean"]].mean().tolist()
    in_units = from_load[lag].iloc[: len(load) + lag]
    return Calibration(
        float(ratios[lag].iloc[-1]), lag, trust, error, baseline_error, checks, in_units, units
    )


def blend(from_load: Any, recent_mean: Any, trust: float) -> Any:
    return trust * from_load + (1 - trust) * recent_mean


def _latest_ratios(lagged: pd.DataFrame, units: pd.Series) -> pd.DataFrame:
    """Units per load for each lag, over three periods so as to even out zeros."""
    paired = (0 * lagged).add(units, axis=0)
    loads, entries = (values.where(paired.notna()).rolling(3, 1).sum() for values in (lagged, paired))
    return (entries / loads).where(paired.notna() & (loads > 0))


def _credible(lagged: pd.DataFrame, borne_out: pd.DataFrame) -> pd.DataFrame:
    """The loads, with high ones cut back while the ledger is failing to bear them out."""
    discount = (LEEWAY * borne_out).ffill(limit=RECENT).shift().fillna(1).clip(upper=1)
    ordinary = lagged.rolling(WINDOW, 1).median()
    return np.minimum(lagged, np.maximum(ordinary, discount * lagged))


def _walk_forward(from_load: pd.DataFrame, units: pd.Series) -> tuple[pd.DataFrame, float, int]:
    """Each entry's estimate by the trust and lag that had done best before it, and the best in the end."""
    recent_mean, longer_mean = (
        units.dropna().rolling(count, RECENT).mean().shift().reindex(units.index)
        for count in (RECENT, WINDOW)
    )
    means = pd.DataFrame(dict.fromkeys(LAGS, recent_mean))
    estimates = pd.concat({trust: blend(from_load, means, trust) for trust in TRUSTS}, axis=1)
    misses = estimates.sub(units, axis=0).abs() * [TRUSTS[trust] for trust, _ in estimates.columns]
    gains = misses.rsub((recent_mean - units).abs(), axis=0).fillna(0).cumsum()
    best = gains.to_numpy().argmax(axis=1)
    calibrated = estimates.to_numpy()[np.arange(len(best)), np.r_[0, best[:-1]]]
    checks = pd.DataFrame(
        {"ledger": units, "calibrated": calibrated, "recent_mean": recent_mean, "longer_mean": longer_mean}
    )
    trust, lag = estimates.columns[best[-1]]
    return checks.dropna(), float(trust), int(lag)


def _clearly_better(misses: pd.DataFrame) -> bool:
    """A smaller error, and a one-sided Diebold-Mariano test in which no lucky day or rumour decides."""
    # On a ledger of pure noise any longer average beats the recent mean, with no help from the posts.
    if misses["calibrated"].sum() >= (1 - LEAST_GAIN) * misses[["recent_mean", "longer_mean"]].sum().min():
        return False
    gains = (misses["recent_mean"] - misses["calibrated"]).to_numpy()
    gains = gains.clip(*np.quantile(gains, [0.05, 0.95]))
    # Newey-West over four periods, so that one good stretch is not counted as many separate successes.
    error = np.linalg.norm(np.convolve(gains - gains.mean(), np.ones(4))) / 2
    return bool(gains.sum() > LEAST_SCORE * error)
