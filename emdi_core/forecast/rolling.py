"""The backtest: forecast from each origin with only its past, and score against what came."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from emdi_core.forecast.base import BANDS, rms
from emdi_core.forecast.demand import LOAD_COLUMNS
from emdi_core.forecast.history import FULL_HISTORY, History, checked_horizon, checked_load, checked_scale
from emdi_core.forecast.models import model_named
from emdi_core.index.formulas import Scale, resolve_scale, to_index
from emdi_core.messages import Message, UserError

PAPER_ORIGINS = pd.date_range("2020-03-17", "2020-04-15")
MOST_ORIGINS = 30
ENOUGH_ORIGINS = 5
LEAST_HISTORY = 7
ROUNDING = 1e-9


def scores(forecasts: pd.DataFrame) -> dict[str, float]:
    """Eq. 7, with MAPE as a fraction; the share of the last value's MAE saved; each band's coverage."""
    actual = forecasts["actual"]
    error = (forecasts["forecast"] - actual).abs()
    flat_error = (forecasts["last_value"] - actual).abs()
    return {
        "rmse": rms(error.to_numpy()),
        "mae": float(error.mean()),
        "mape": float((error / actual).mean()),
        "skill": float(1 - max(error.mean(), ROUNDING) / max(flat_error.mean(), ROUNDING)),
        **{
            f"coverage_{level}": float(
                actual.between(
                    forecasts[f"lower_{level}"] - ROUNDING, forecasts[f"upper_{level}"] + ROUNDING
                ).mean()
            )
            for level in (80, 95)
        },
    }


@dataclass(frozen=True)
class Backtest:
    """If the model could run from no origin, `reason` says why, and asking for a score raises it."""

    model: str
    horizon: int
    scale: float  # s of every index value here
    forecasts: pd.DataFrame
    mae_by_horizon: pd.Series
    reason: Message | None = None

    def score(self, name: str) -> float:
        if self.reason:
            raise UserError("This model has no scores. {reason}", reason=self.reason)
        return scores(self.forecasts)[name]

    rmse = property(lambda self: self.score("rmse"))
    mae = property(lambda self: self.score("mae"))
    mape = property(lambda self: self.score("mape"))
    coverage_80 = property(lambda self: self.score("coverage_80"))
    coverage_95 = property(lambda self: self.score("coverage_95"))


def backtest(
    load: pd.Series, model: str, horizon: int = 15, scale: Scale = "auto", origins: Iterable | None = None
) -> Backtest:
    """An origin is the last period that the model sees. Results are at the scale of the whole series."""
    forecaster, scale = model_named(model), checked_scale(scale)
    load, period = checked_load(load)
    s = resolve_scale(load, scale)
    fitted, reason, paths = None, None, {}
    for origin in _origins(load, checked_horizon(horizon), origins):
        history = History.of(load.iloc[: origin + 1], period, scale)
        try:
            fitted = forecaster(history, fitted)
        except UserError as error:
            reason = error.message
            continue
        index, loads = fitted.paths(history.leads(horizon))
        paths[origin] = np.vstack([index if history.s == s else to_index(loads, s), loads])
    if not paths:
        return Backtest(model, horizon, s, pd.DataFrame(), pd.Series(dtype=float), reason)
    positions, stacked = np.array(list(paths)), np.array(list(paths.values()))
    return Backtest(
        model,
        horizon,
        s,
        _by_target(load, s, positions, stacked),
        _mae_by_horizon(to_index(load.to_numpy(), s), positions, stacked[:, 0]),
    )


def _origins(load: pd.Series, horizon: int, asked: Iterable | None) -> np.ndarray:
    """Positions of the origins whose target was observed."""
    scorable, seen = load.shift(-horizon).notna().to_numpy(), load.notna().cumsum().to_numpy()
    if asked is not None:
        times = pd.DatetimeIndex(list(asked))
        if times.tz is None:
            times = times.tz_localize(load.index.tz)
        found = np.flatnonzero(scorable & (seen > 0) & load.index.isin(times))
        if not len(found):
            raise UserError(
                "None of these dates has data both up to it and {horizon} periods later. "
                "Choose other dates or a shorter horizon.",
                horizon=horizon,
            )
        return found
    found = np.flatnonzero(scorable & (seen >= FULL_HISTORY))
    if len(found) < ENOUGH_ORIGINS:
        found = np.flatnonzero(scorable & (seen >= LEAST_HISTORY))
    if not len(found):
        raise UserError(
            "Checking a forecast needs {least} observed periods, then another {horizon} periods later. "
            "Shorten the horizon or widen the date range.",
            least=LEAST_HISTORY,
            horizon=horizon,
        )
    return found[-MOST_ORIGINS:]


def _by_target(load: pd.Series, s: float, origins: np.ndarray, paths: np.ndarray) -> pd.DataFrame:
    actual = load.iloc[origins + paths.shape[-1]].rename_axis("period")
    facts = {
        "origin": load.index[origins],
        "actual": to_index(actual, s),
        "last_value": to_index(load.ffill().to_numpy()[origins], s),
        "actual_load": actual,
    }
    return pd.DataFrame(facts | dict(zip(["forecast", *BANDS, *LOAD_COLUMNS], paths[..., -1].T, strict=True)))


def _mae_by_horizon(index: np.ndarray, origins: np.ndarray, forecasts: np.ndarray) -> pd.Series:
    leads = np.arange(1, forecasts.shape[1] + 1)
    errors = pd.DataFrame(np.abs(forecasts - index[origins[:, None] + leads]), columns=leads)
    return errors.mean().dropna().rename_axis("horizon").rename("mae")
