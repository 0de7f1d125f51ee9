"""Does the index track a reference series, and does it do so better than a plain count of posts?"""

from dataclasses import dataclass
from statistics import NormalDist
from typing import Literal

import numpy as np
import pandas as pd

from emdi_core.index.formulas import Scale, resolve_scale, to_index
from emdi_core.periods import Period
from emdi_core.trend.series import delayed, on_calendar
from emdi_core.validation.correlation import (
    Correlation,
    advantage,
    changes,
    correlate,
    overlap,
    pearson,
    standardised,
    surprises,
    variance_inflation,
)
from emdi_core.validation.reference import align

Verdict = Literal["agrees", "disagrees", "no evidence", "too few days"]
Comparison = Literal["better", "worse", "no different"]

FEWEST_PERIODS = {"hour": 72, "day": 28, "week": 20}
LONGEST_LAG = {"hour": 24, "day": 14, "week": 4}
COMPARISONS: dict[int, Comparison] = {1: "better", -1: "worse", 0: "no different"}


@dataclass(frozen=True)
class Agreement:
    verdict: Verdict
    levels: Correlation | None
    changes: Correlation | None
    lag: int | None
    by_lag: pd.DataFrame


@dataclass(frozen=True)
class Validation:
    normalised: pd.DataFrame
    periods: int
    periods_needed: int
    correlation: float | None
    index: Agreement
    count: Agreement | None
    index_against_count: Comparison | None


def validate(
    load: pd.Series, reference: pd.Series, counts: pd.Series | None = None, scale: Scale = "auto"
) -> Validation:
    load, period = on_calendar(load)
    x, y = load.to_numpy(), align(reference, load.index).to_numpy()
    both = pd.DataFrame({"index": to_index(load, resolve_scale(load, scale)), "reference": y}).dropna()
    normalised = (both - both.min()) / (both.max() - both.min()).replace(0, 1)
    index, count, comparison = agreement(x, y, period), None, None
    if counts is not None:
        plain = counts.reindex(load.index).where(load.notna()).to_numpy(dtype=float)
        count = agreement(plain, y, period)
        lag = index.lag or count.lag or 0
        comparison = COMPARISONS[advantage(x, plain, delayed(y, -lag))]
    return Validation(
        normalised,
        len(both),
        FEWEST_PERIODS[period.name],
        pearson(*both.to_numpy().T),
        index,
        count,
        comparison,
    )


def agreement(x: np.ndarray, y: np.ndarray, period: Period) -> Agreement:
    dx, dy = changes(x, period.season), changes(y, period.season)
    longest = min(LONGEST_LAG[period.name], overlap(x, y) // 5)
    lags = range(-longest, longest + 1)
    ex, ey = surprises(dx), surprises(dy)
    by_lag = pd.DataFrame(
        [[pearson(a, delayed(b, -lag)) for a, b in ((x, y), (ex, ey))] for lag in lags],
        pd.Index(lags, name="lag"),
        ["levels", "changes"],
        dtype=float,
    )
    verdict: Verdict = "too few days"
    lag = None
    if overlap(x, y) >= FEWEST_PERIODS[period.name]:
        verdict = "no evidence"
        scores = standardised(ex, ey)
        if scores is not None:
            z = np.arctanh(by_lag["changes"] * 0.999999) * np.sqrt(
                overlap(ex, ey) / variance_inflation(*scores)
            )
            if z.max() > NormalDist().inv_cdf(1 - 0.025 / len(lags)):
                verdict, lag = "agrees", int(z.idxmax())
    return Agreement(verdict, correlate(x, y), correlate(dx, dy), lag, by_lag)
