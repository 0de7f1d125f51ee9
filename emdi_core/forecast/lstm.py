"""The paper's LSTM comparator: ten periods of D in, the next one out, applied recursively."""

from typing import Self

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from emdi_core.forecast import network
from emdi_core.forecast.base import IndexForecaster, accumulated_deviation, rms
from emdi_core.messages import Message

SEED = 0
FIRST_RATES = np.linspace(0.01, 0.001, 200)
UPDATE_RATES = np.linspace(0.002, 0.0002, 6)
RETRAIN_GROWTH = 1.5  # of the history's length or spread
RETRAIN_AFTER = 15  # periods at least, which bounds a backtest's time
LATEST_EXAMPLES = 480
NUDGE = 0.05  # in standard deviations of D


class Lstm(IndexForecaster):
    label = Message("LSTM")
    needs = network.WINDOW + 4
    weights: np.ndarray
    trained_at: int  # the length of the history at the last full training
    trained_spread: float

    def fit(self, earlier: Self | None) -> None:
        index, random = self.history.index, np.random.default_rng([SEED, len(self.history.load)])
        self.centre, self.spread = index.mean(), index.std()
        if earlier and earlier._serves(len(index), self.spread):
            self.trained_at, self.trained_spread = earlier.trained_at, earlier.trained_spread
            start, rates = earlier.weights, UPDATE_RATES
        else:
            self.trained_at, self.trained_spread = len(index), self.spread
            start, rates = network.initial_weights(np.random.default_rng(SEED)), FIRST_RATES
        self.values = ((index - self.centre) / max(self.spread, 1e-12)).astype(np.float32)
        examples = sliding_window_view(self.values, network.WINDOW + 1)
        examples = examples[self.history.observed[network.WINDOW :]][-LATEST_EXAMPLES:]
        self.weights = network.train(start, examples, rates, random)
        self.error = rms(network.next_values(self.weights, examples[:, :-1]) - examples[:, -1])

    def _serves(self, length: int, spread: float) -> bool:
        """Whether a few more steps will do at a later origin, or the series has outgrown this training."""
        grown = length > RETRAIN_GROWTH * self.trained_at or spread > RETRAIN_GROWTH * self.trained_spread
        return not grown or length < self.trained_at + RETRAIN_AFTER

    def predict(self, steps: int) -> tuple[np.ndarray, np.ndarray]:
        windows = np.tile(self.values[-network.WINDOW :], (2, 1))
        windows[1, -1] += NUDGE  # how far a surprise carries sets the width of the bands
        path, nudged = network.continue_windows(self.weights, windows, steps).astype(float)
        echoes = np.r_[1, (nudged - path)[:-1] / NUDGE]
        return self.centre + self.spread * path, accumulated_deviation(self.spread * self.error, echoes)
