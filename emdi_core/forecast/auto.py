"""The recommended forecast."""

from statistics import NormalDist

import numpy as np

from emdi_core.forecast.simple import LastValue
from emdi_core.messages import Message


class Recommended(LastValue):
    label = Message("Recommended")
    needs = 4

    def total(self, leads: np.ndarray, q: float) -> np.ndarray:
        spread = 0.25 * leads**0.25
        return np.cumsum(self.load_paths(leads)[0]) * np.exp(NormalDist().inv_cdf(q) * spread)
