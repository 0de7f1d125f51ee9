"""The paper's trend test (eq. 3 and 4), with the direction beside it."""

import math
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from emdi_core.messages import Message
from emdi_core.trend.direction import FEWEST_PERIODS, Direction, direction_of, in_time_order


@dataclass(frozen=True)
class Trend:
    """`statistic` to `significant` are the paper's test, which takes periods to be independent."""

    statistic: int
    z: float
    p_value: float
    significant: bool
    direction: Direction
    periods: int
    significance: float
    reason: Message | None = None


def assess_trend(series: pd.Series | ArrayLike, significance: float = 0.05) -> Trend:
    """Tests the observed periods of a load or an index for a monotonic trend."""
    direction = direction_of(series, significance)
    values, _ = in_time_order(series)
    values = values[np.isfinite(values)]
    if len(values) < FEWEST_PERIODS:
        reason = Message(
            "A trend test needs at least {needed} periods with data; this series has {periods}.",
            needed=FEWEST_PERIODS,
            periods=len(values),
        )
        return Trend(0, 0.0, 1.0, False, direction, len(values), significance, reason)

    import pymannkendall

    test = pymannkendall.original_test(values, alpha=significance)
    # The library's 1 − cdf rounds to 0 beyond |Z| = 8.
    p_value = math.erfc(abs(test.z) / math.sqrt(2))
    return Trend(int(test.s), float(test.z), p_value, bool(test.h), direction, len(values), significance)
