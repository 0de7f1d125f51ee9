"""What every forecaster shares. A subclass fits in `fit` and gives five paths in `paths`."""

from abc import ABC, abstractmethod
from statistics import NormalDist
from typing import ClassVar, Self

import numpy as np

from emdi_core.forecast.history import History
from emdi_core.index.formulas import NO_MENTIONS, to_index, to_load
from emdi_core.messages import Message, UserError

BANDS = ["lower_80", "upper_80", "lower_95", "upper_95"]
# The forecast, then BANDS: the order of the rows in every array of paths.
QUANTILES = np.array([0.5, 0.1, 0.9, 0.025, 0.975])
NORMAL_SCORES = np.array([NormalDist().inv_cdf(q) for q in QUANTILES])[:, None]
# An index of 1 stands for an infinite load, so a load read from the index stops at this many peaks.
CEILING = 3


class Forecaster(ABC):
    """A model fitted to one history. `earlier` is the same model at an earlier origin, to start from."""

    label: ClassVar[Message]
    needs: ClassVar[int]  # observed periods

    def __init__(self, history: History, earlier: Self | None = None) -> None:
        observed = int(history.observed.sum())
        if observed < self.needs:
            raise UserError(
                "{model} needs at least {needs} observed periods and has {observed}. "
                "Widen the date range or use shorter periods.",
                model=self.label,
                needs=self.needs,
                observed=observed,
            )
        self.history = history
        self.fit(earlier)

    @abstractmethod
    def fit(self, earlier: Self | None) -> None: ...

    @abstractmethod
    def load_paths(self, leads: np.ndarray) -> np.ndarray:
        """A row for each of QUANTILES, a column for each lead."""

    def paths(self, leads: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The paths as index and as load."""
        load = self.load_paths(leads)
        return to_index(load, self.history.s), load


class IndexForecaster(Forecaster):
    """The paper's models: they run on D, and their bands assume normal errors."""

    @abstractmethod
    def predict(self, steps: int) -> tuple[np.ndarray, np.ndarray]:
        """D for each of the next `steps` periods, unclipped, and the standard deviation of its error."""

    def load_paths(self, leads: np.ndarray) -> np.ndarray:
        return self.paths(leads)[1]

    def paths(self, leads: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        mean, deviation = (values[leads - 1] for values in self.predict(int(leads[-1])))
        # Centred on the clipped forecast, or one far out of range would have a band of no width.
        index = np.clip(np.clip(mean, NO_MENTIONS, 1) + NORMAL_SCORES * deviation, NO_MENTIONS, 1)
        return index, np.minimum(to_load(index, self.history.s), CEILING * self.history.peak)


def accumulated_deviation(one_step: float, echoes: np.ndarray) -> np.ndarray:
    """The error at each lead, when a surprise of 1 moves the forecast j periods later by `echoes[j]`."""
    return one_step * np.sqrt(np.cumsum(echoes**2))


def rms(errors: np.ndarray) -> float:
    return float(np.sqrt(np.mean(np.square(errors))))
