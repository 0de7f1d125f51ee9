"""The paper's LSTM comparator: ten periods of D in, the next one out, applied recursively."""

from typing import Self

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from emdi_core.forecast import network
from emdi_core.forecast.base import IndexForecaster, accumulated_deviation, rms
from emdi_core.messages import Message

SEED = 0
FIRST_RATES = np.linspace(0.01, 0.001, 300)
UPDATE_RATES = np.linspace(0.002, 0.0002, 10)
RETRAIN_GROWTH = 1.5  # start afresh once the history is this many times what the first training saw
LATEST_EXAMPLES = 480
NUDGE = 0.05  # in standard deviations of D


class Lstm(IndexForecaster):
    label = Message("LSTM")
    needs = network.WINDOW + 4
    weights: np.ndarray
    centre: float
    spread: float
    trained_at: int

    def fit(self, earlier: Self | None) -> None:
        index, random = self.history.index, np.random.default_rng([SEED, len(self.history.load)])
        if earlier and earlier._serves(self):
            self.centre, self.spread, self.trained_at = earlier.centre, earlier.spread, earlier.trained_at
            start, rates = earlier.weights, UPDATE_RATES
        else:
            self.centre, self.spread, self.trained_at = index.mean(), index.std(), len(index)
            start, rates = network.initial_weights(np.random.default_rng(SEED)), FIRST_RATES
        self.values = ((index - self.centre) / max(self.spread, 1e-12)).astype(np.float32)
        examples = sliding_window_view(self.values, network.WINDOW + 1)
        examples = examples[self.history.observed[network.WINDOW :]][-LATEST_EXAMPLES:]
        self.weights = network.train(start, examples, rates, random)
        self.error = rms(network.next_values(self.weights, examples[:, :-1]) - examples[:, -1])

    def _serves(self, later: Self) -> bool:
        """Whether a few more steps will do at a later origin, or the series has outgrown this training."""
        index = later.history.index
        alike = self.spread / RETRAIN_GROWTH <= index.std() <= self.spread * RETRAIN_GROWTH
        return alike and len(index) <= RETRAIN_GROWTH * self.trained_at

    def predict(self, steps: int) -> tuple[np.ndarray, np.ndarray]:
        windows = np.tile(self.values[-network.WINDOW :], (2, 1))
        windows[1, -1] += NUDGE  # how far a surprise carries sets the width of the bands
        path, nudged = network.continue_windows(self.weights, windows, steps).astype(float)
        echoes = np.r_[1, (nudged - path)[:-1] / NUDGE]
        return self.centre + self.spread * path, accumulated_deviation(self.spread * self.error, echoes)
