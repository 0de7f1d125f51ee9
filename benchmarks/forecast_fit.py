"""Fit the recommended forecast's pooled numbers: python -m benchmarks.forecast_fit CORPORA"""

import itertools
import json
import sys
from pathlib import Path

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.optimize import linprog

from benchmarks.forecast_cases import LEADS, Cases, attention_series, opening, thinned
from emdi_core.forecast.auto import (
    POOLED_FILE,
    TOTAL_QUANTILES,
    Pooled,
    Recommended,
    Shape,
    course,
    error_terms,
    running_mean,
)
from emdi_core.forecast.base import QUANTILES
from emdi_core.forecast.signs import Signs

SHAPES = [
    Shape(*values)
    for values in itertools.product((14, 21, 28, 35, 42), (3, 4, 6, 8), (1.0, 1.5, 2.0), (0.0, 0.5, 1.0))
]
SHAPE_LEADS = (7, 15, 30)
BAND_LEADS = np.array([1, 3, 7, 15, 30])
BEFORE_PEAK_LIMIT = 1.02  # of the last value's error; under the 1.05 aimed at, to leave room on new series
PENALTY = 5


class Sample:
    """The recommended model at every origin of some series, as columns."""

    def __init__(self, series: dict[str, pd.Series], first: int) -> None:
        self.cases = Cases.of(series, first)
        models = [Recommended(history) for history in self.cases.histories]
        self.signs = Signs(*np.array([model.signs for model in models]).T[..., None])
        self.season = np.array([model.season(LEADS) for model in models])

    def median(self, shape: Shape) -> np.ndarray:
        return self.season * course(self.signs, shape, LEADS, LEADS)

    def loss(self, shape: Shape) -> float:
        cases, total = self.cases, 0.0
        forecast = cases.index(self.median(shape))
        for lead in SHAPE_LEADS:
            before = cases.ratio(forecast, cases.last_value, lead, cases.before_peak)
            total += cases.ratio(forecast, cases.last_value, lead) + PENALTY * np.fmax(
                before - BEFORE_PEAK_LIMIT, 0
            )
        return total

    def quantiles(
        self, centre: np.ndarray, actual: np.ndarray, terms: np.ndarray, levels: tuple
    ) -> np.ndarray:
        """A quantile regression of the errors on their terms, for each level."""
        errors = np.log((actual + self.signs.grain) / (centre + self.signs.grain))[:, BAND_LEADS - 1]
        known = ~np.isnan(errors)
        terms = terms[:, BAND_LEADS - 1][known]
        return np.array([quantile_regression(terms, errors[known], q) for q in levels]).round(3) + 0.0


def quantile_regression(terms: np.ndarray, errors: np.ndarray, q: float) -> np.ndarray:
    """Weights of least pinball loss, signed so that no term moves a band's edge towards the median."""
    n, k = terms.shape
    sign = (0 if q > 0.5 else None, 0 if q < 0.5 else None)
    cost = np.r_[np.zeros(k), np.full(n, q), np.full(n, 1 - q)]
    equations = sparse.hstack([sparse.csr_array(terms), sparse.eye_array(n), -sparse.eye_array(n)])
    bounds = [sign] * k + [(0, None)] * 2 * n
    return linprog(cost, A_eq=equations, b_eq=errors, bounds=bounds, method="highs-ipm").x[:k]


def fit(series: dict[str, pd.Series]) -> Pooled:
    # Fourteen series cannot tell the best shapes apart, and their mean travels better than the winner.
    best = sorted(SHAPES, key=Sample(opening(series), first=14).loss)[: len(SHAPES) // 10]
    shape = Shape(*np.mean(best, axis=0).round(2).tolist())
    # Bands must also suit a week of history, a long quiet tail and the noise of a small crawl.
    sample = Sample(series | thinned(series, busiest=40, seed=0), first=7)
    signs, median, actual = sample.signs, sample.median(shape), sample.cases.actual
    bands = sample.quantiles(median, actual, error_terms(signs, shape, LEADS), tuple(QUANTILES[1:]))
    totals = sample.quantiles(
        running_mean(median) * signs.mean,
        running_mean(actual),
        error_terms(signs, shape, LEADS, LEADS),
        TOTAL_QUANTILES,
    )
    return Pooled(shape, bands, totals)


def main(corpora: Path) -> None:
    pooled = fit(attention_series(corpora))
    stored = {
        "made_by": "python -m benchmarks.forecast_fit CORPORA; see docs/forecasting.md for credit",
        "shape": pooled.shape._asdict(),
        "bands": pooled.bands.tolist(),
        "totals": pooled.totals.tolist(),
    }
    lines = ",\n".join(f"  {json.dumps(key)}: {json.dumps(value)}" for key, value in stored.items())
    POOLED_FILE.write_text(f"{{\n{lines}\n}}\n", encoding="utf-8")
    print(POOLED_FILE.read_text(encoding="utf-8"))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
