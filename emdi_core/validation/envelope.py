"""How far the weights can move the index, and whether they change any conclusion."""

from dataclasses import dataclass
from itertools import combinations

import numpy as np
import pandas as pd

from emdi_core.index.formulas import PAPER_WEIGHTS, Scale, resolve_scale, to_index
from emdi_core.trend import direction_of, recent_change
from emdi_core.validation.weights import loads_under, weight_grid


@dataclass(frozen=True)
class Envelope:
    """The lowest and highest D that any weights give each period.

    The tuples hold every value that a conclusion takes, the one under the paper's weights first. The busiest
    period is sought over weights in steps of 0.05, and the two verdicts in steps of 0.25.
    """

    lower: pd.Series
    upper: pd.Series
    largest_spread: float
    busiest_periods: tuple[pd.Timestamp, ...]
    directions: tuple[str, ...]
    recent_verdicts: tuple[str, ...]

    @property
    def depends_on_weights(self) -> tuple[str, ...]:
        """The names of the fields above that take more than one value."""
        names = ("busiest_periods", "directions", "recent_verdicts")
        return tuple(name for name in names if len(getattr(self, name)) > 1)


def weight_envelope(
    parts: pd.DataFrame, posts: pd.Series | None, scale: Scale = "auto", significance: float = 0.05
) -> Envelope:
    busiest = _busiest_rows(parts)
    loads = loads_under(parts, _turning_points(loads_under(parts.iloc[busiest], np.eye(3))))
    index = np.column_stack([to_index(load, resolve_scale(load, scale)) for load in loads.T])
    lower, upper = (pd.Series(bound, parts.index) for bound in (index.min(axis=1), index.max(axis=1)))
    samples = [pd.Series(load, parts.index) for load in _paper_and_grid(parts, steps=4).T]
    return Envelope(
        lower,
        upper,
        largest_spread=float(np.fmax.reduce((upper - lower).to_numpy(), initial=0.0)),
        busiest_periods=tuple(parts.index[busiest]),
        directions=tuple(dict.fromkeys(direction_of(load, significance) for load in samples)),
        recent_verdicts=tuple(dict.fromkeys(recent_change(load, posts).verdict for load in samples)),
    )


def _paper_and_grid(parts: pd.DataFrame, steps: int) -> np.ndarray:
    return loads_under(parts, np.vstack([PAPER_WEIGHTS, weight_grid(steps)]))


def _busiest_rows(parts: pd.DataFrame) -> list[int]:
    loads = np.nan_to_num(_paper_and_grid(parts, steps=20))
    return list(dict.fromkeys(loads.argmax(axis=0)[loads.max(axis=0) > 0].tolist())) if len(loads) else []


def _turning_points(peaks: np.ndarray) -> np.ndarray:
    """The weights at which D can be extreme, given each busiest period's load at the triangle's corners.

    While one period stays the busiest, load / peak is a ratio of linear functions of the weights, so it is
    extreme at a corner of that region: where two lines cross, each a side or a tie between two peaks.
    """
    lines = np.vstack([np.eye(3), *(a - b for a, b in combinations(peaks, 2))])
    first, second = np.triu_indices(len(lines), 1)
    crossings = np.cross(lines[first], lines[second])
    crossings = crossings[crossings.sum(axis=1) != 0]
    weights = crossings / crossings.sum(axis=1, keepdims=True)
    return weights[(weights >= 0).all(axis=1)]
