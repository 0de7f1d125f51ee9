"""The two plainest forecasts: the last value, and a straight line through time."""

from typing import Self

import numpy as np

from emdi_core.forecast.base import NORMAL_SCORES, Forecaster, IndexForecaster, rms
from emdi_core.messages import Message


class LastValue(Forecaster):
    """Its bands are the size of past changes over the same lead, in the square root of the load."""

    label = Message("Last value")
    needs = 2

    def fit(self, earlier: Self | None) -> None:
        self.root = np.sqrt(self.history.filled)

    def load_paths(self, leads: np.ndarray) -> np.ndarray:
        lags = np.arange(1, min(len(self.root) // 2, leads[-1]) + 1)
        changes = np.maximum.accumulate([rms(self.root[lag:] - self.root[:-lag]) for lag in lags])
        measured = np.minimum(leads, lags[-1])
        reach = NORMAL_SCORES * changes[measured - 1] * np.sqrt(leads / measured)
        # (root + reach)², multiplied out so that the forecast is exactly the last value.
        moved = self.history.load[-1] + reach * (2 * self.root[-1] + reach)
        return np.where(reach < -self.root[-1], 0, np.maximum(moved, 0))


class LinearRegression(IndexForecaster):
    label = Message("Linear regression")
    needs = 3

    def fit(self, earlier: Self | None) -> None:
        self.times = np.flatnonzero(self.history.observed)
        index = self.history.index[self.times]
        self.line = np.polynomial.Polynomial.fit(self.times, index, 1)
        self.variance = np.sum((index - self.line(self.times)) ** 2) / (len(index) - 2)

    def predict(self, steps: int) -> tuple[np.ndarray, np.ndarray]:
        ahead = self.times[-1] + np.arange(1, steps + 1)
        leverage = (1 + (ahead - self.times.mean()) ** 2 / self.times.var()) / len(self.times)
        return self.line(ahead), np.sqrt(self.variance * (1 + leverage))
