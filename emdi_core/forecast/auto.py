"""The recommended forecast: hold the level while a surge may be on, decay it once the fall is confirmed.

The functions take the signs of one history or of many, so that fitting runs the same code as forecasting.
"""

import json
from dataclasses import dataclass
from pathlib import Path
from statistics import NormalDist
from typing import NamedTuple, Self

import numpy as np

from emdi_core.forecast.base import QUANTILES, Forecaster
from emdi_core.forecast.signs import Signs, read_signs, seasonal_factors
from emdi_core.messages import Message

POOLED_FILE = Path(__file__).with_name("pooled.json")
TOTAL_QUANTILES = (0.025, 0.1, 0.25, 0.5, 0.75, 0.9, 0.975)
HEAD_START = 5  # days; a power law from the peak itself would begin infinitely steep
REBOUND = 0.3  # a lasting log rise of this size reopens the surge
LONGEST_DRIFT = 60  # days; the bands were fitted up to 30 and widen no further than this


class Shape(NamedTuple):
    patience: float  # days without a new peak that confirm the fall
    drop: float  # or the peak over the level that does
    exponent: float  # of the power-law decay, at most
    momentum: float  # the share of the latest growth that is still to come


@dataclass(frozen=True)
class Pooled:
    """What was learnt from other emergencies. Rows of the arrays are quantiles, columns `error_terms`."""

    shape: Shape
    bands: np.ndarray
    totals: np.ndarray

    @classmethod
    def read(cls) -> Self:
        stored = json.loads(POOLED_FILE.read_text(encoding="utf-8"))
        return cls(Shape(**stored["shape"]), np.array(stored["bands"]), np.array(stored["totals"]))


def falling(signs: Signs, shape: Shape) -> np.ndarray:
    """From 0, a surge or a lull between waves, to 1, a confirmed fall."""
    young = _step((shape.patience - signs.age) / 4)
    shallow = _step((np.log(shape.drop) - signs.depth) / 0.2)
    return (1 - young * shallow) * (1 - np.clip(signs.rebound / REBOUND, 0, 1))


def _step(x: np.ndarray) -> np.ndarray:
    return (1 + np.tanh(x / 2)) / 2


def course(signs: Signs, shape: Shape, leads: np.ndarray, days: np.ndarray) -> np.ndarray:
    """The median load, in peaks and without its season, `leads` periods or `days` days ahead."""
    fall = falling(signs, shape)
    # Bounded by the series' own fall so far, so that a steady one is not made to decay.
    own = signs.depth / np.log1p(np.maximum(signs.age, 1) / HEAD_START)
    decay = np.minimum(shape.exponent, 2 * own) * np.log1p(days / (signs.age + HEAD_START))
    growth = shape.momentum * signs.growth * (1 - 0.9**leads)
    level = signs.level + fall * (signs.calm - signs.level) * (1 - 0.6**leads)
    return level * np.exp((1 - fall) * growth - fall * decay)


def error_terms(signs: Signs, shape: Shape, days: np.ndarray, summed: np.ndarray | int = 1) -> np.ndarray:
    """Along the last axis, what a quantile of the error in log(load + grain) is a weighted sum of."""
    fall = falling(signs, shape)
    unrest = np.sqrt(signs.unrest)
    drift = (
        (np.minimum(days, LONGEST_DRIFT) / 15) ** 0.75 * unrest * signs.level / (signs.level + signs.grain)
    )
    averaged = signs.noise / np.sqrt(summed)  # noise averages out of a total; an error in the level does not
    terms = (averaged, signs.noise - averaged, drift * fall, drift * (1 - fall))
    return np.stack(np.broadcast_arrays(*terms), axis=-1)


def running_mean(load: np.ndarray) -> np.ndarray:
    return np.cumsum(load, axis=-1) / np.arange(1, load.shape[-1] + 1)


class Recommended(Forecaster):
    label = Message("Recommended forecast")
    needs = 4
    pooled = Pooled.read()

    def fit(self, earlier: Self | None) -> None:
        self.factors = seasonal_factors(self.history)
        self.signs = read_signs(self.history, self.factors)

    def season(self, leads: np.ndarray) -> np.ndarray:
        return self.factors[(len(self.history.load) - 1 + leads) % len(self.factors)]

    def median(self, leads: np.ndarray) -> np.ndarray:
        """In peaks."""
        days = leads * self.history.days_per_period
        return self.season(leads) * course(self.signs, self.pooled.shape, leads, days)

    def load_paths(self, leads: np.ndarray) -> np.ndarray:
        terms = error_terms(self.signs, self.pooled.shape, leads * self.history.days_per_period)
        errors = np.vstack([np.zeros(len(leads)), self.pooled.bands @ terms.T])
        errors[np.argsort(QUANTILES)] = np.sort(errors, axis=0)
        return self._moved(self.median(leads), errors)

    def total(self, leads: np.ndarray, q: float) -> np.ndarray:
        """The q-quantile of the load summed up to each lead."""
        summed = np.arange(1, len(leads) + 1)
        terms = error_terms(self.signs, self.pooled.shape, leads * self.history.days_per_period, summed)
        errors = _interpolation(q) @ np.sort(self.pooled.totals @ terms.T, axis=0)
        mean = running_mean(self.median(leads)) * self.signs.mean
        return np.maximum.accumulate(summed * self._moved(mean, errors))

    def _moved(self, centre: np.ndarray, errors: np.ndarray) -> np.ndarray:
        return self.history.peak * np.maximum(centre + (centre + self.signs.grain) * np.expm1(errors), 0)


def _interpolation(q: float) -> np.ndarray:
    """Weights on TOTAL_QUANTILES: linear in the normal score, between them and beyond."""
    *scores, wanted = (NormalDist().inv_cdf(p) for p in (*TOTAL_QUANTILES, q))
    left = int(np.clip(np.searchsorted(scores, wanted) - 1, 0, len(scores) - 2))
    share = (wanted - scores[left]) / (scores[left + 1] - scores[left])
    weights = np.zeros(len(scores))
    weights[left : left + 2] = 1 - share, share
    return weights
