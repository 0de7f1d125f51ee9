"""Holt-Winters on D (eq. 5 and 6), through statsmodels."""

import warnings
from typing import Any, ClassVar, Self

import numpy as np

from emdi_core.forecast.base import IndexForecaster, accumulated_deviation, rms
from emdi_core.messages import Message

LONGEST = 480  # periods fitted; smoothing has long forgotten older ones
REFIT_AFTER = 7  # periods, or one season if that is longer
REFIT_GROWTH = 1.25  # of the scale
SMOOTHING = ("smoothing_level", "smoothing_trend", "smoothing_seasonal")


class Variant(IndexForecaster):
    """Without a season the two variants are one model, Holt's linear trend."""

    needs = 7
    seasonal: ClassVar[str]
    start: int  # where the fitted stretch begins
    estimated_at: int  # the length of the history that gave the parameters
    estimated_s: float
    result: Any

    def fit(self, earlier: Self | None) -> None:
        index, season = self.history.index, self.history.period.season
        self.season = season if season and len(index) >= 2 * season else None
        if earlier and earlier._serves(self):
            self.start, self.estimated_at, self.estimated_s = (
                earlier.start,
                earlier.estimated_at,
                earlier.estimated_s,
            )
            self.result = self._smooth(index[self.start :], earlier.result.params)
        else:
            self.start = max(len(index) - LONGEST, 0)
            self.estimated_at, self.estimated_s = len(index), self.history.s
            self.result = self._smooth(index[self.start :], None)
        self.rmse = rms(self.result.resid[self.history.observed[self.start :]])

    def _serves(self, later: Self) -> bool:
        """Whether these parameters will do at a later origin. A new peak rescales all of D."""
        recent = len(later.history.load) - self.estimated_at < max(REFIT_AFTER, self.season or 0)
        return recent and self.season == later.season and later.history.s <= REFIT_GROWTH * self.estimated_s

    def _smooth(self, index: np.ndarray, known: dict[str, Any] | None) -> Any:
        from statsmodels.tsa.holtwinters import ExponentialSmoothing

        form = {
            "trend": "add",
            "seasonal": self.seasonal if self.season else None,
            "seasonal_periods": self.season,
        }
        # A perfect fit takes the logarithm of 0, and a flat optimum is reported as no convergence.
        with warnings.catch_warnings(action="ignore"):
            if known is None:
                return ExponentialSmoothing(index, **form).fit()
            model = ExponentialSmoothing(
                index,
                **form,
                initialization_method="known",
                initial_level=known["initial_level"],
                initial_trend=known["initial_trend"],
                initial_seasonal=known["initial_seasons"] if self.season else None,
            )
            return model.fit(
                **{name: known[name] for name in SMOOTHING[: 3 if self.season else 2]}, optimized=False
            )

    def predict(self, steps: int) -> tuple[np.ndarray, np.ndarray]:
        level, trend, seasonal = (self.result.params[name] for name in SMOOTHING)
        lags = np.arange(steps)
        # Exact for the additive form, and close for the multiplicative, whose factors on D stay near 1.
        echoes = level * (1 + lags * trend) + (seasonal * (lags % self.season == 0) if self.season else 0)
        echoes[0] = 1
        periods = len(self.result.resid)
        one_step = self.rmse * np.sqrt(periods / (periods - self.result.k))  # k estimates flatter the fit
        with np.errstate(divide="ignore", invalid="ignore"):
            return self.result.forecast(steps), accumulated_deviation(one_step, echoes)


class Additive(Variant):
    label = Message("Holt-Winters, additive")
    seasonal = "add"


class Multiplicative(Variant):
    label = Message("Holt-Winters, multiplicative")
    seasonal = "mul"


class HoltWinters(IndexForecaster):
    """Step 3 of Algorithm 2: the variant with the lower in-sample RMSE."""

    label = Message("Holt-Winters")
    needs = Variant.needs
    additive: Additive
    multiplicative: Multiplicative

    def fit(self, earlier: Self | None) -> None:
        self.additive = Additive(self.history, earlier.additive if earlier else None)
        self.multiplicative = Multiplicative(self.history, earlier.multiplicative if earlier else None)
        self.chosen = self.multiplicative if self.multiplicative.rmse < self.additive.rmse else self.additive

    def predict(self, steps: int) -> tuple[np.ndarray, np.ndarray]:
        return self.chosen.predict(steps)
