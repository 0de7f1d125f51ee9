"""Agreement with a reference over all weights, and whether any weights beat the paper's."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from emdi_core.index.formulas import PAPER_WEIGHTS, PARTS, Weights, weigh
from emdi_core.messages import Message
from emdi_core.periods import Period, on_calendar
from emdi_core.trend.series import delayed
from emdi_core.validation.agreement import FEWEST_PERIODS, agreement
from emdi_core.validation.correlation import advantage, correlations, pearson
from emdi_core.validation.reference import align

EARLIER_SHARE = 0.6


@dataclass(frozen=True)
class WeightMap:
    """`grid.agreement` is the load's correlation with the reference `lag` periods later (0 if flat).

    `candidate` fits the periods before `split` best. It becomes `best` only if, from `split` on, its
    correlation `later_best` beats the paper's `later_paper` beyond noise; otherwise `reason` says why not.
    """

    grid: pd.DataFrame
    lag: int
    best: Weights | None = None
    candidate: Weights | None = None
    split: pd.Timestamp | None = None
    later_best: float | None = None
    later_paper: float | None = None
    reason: Message | None = None


def weight_grid(steps: int) -> np.ndarray:
    """A row for every (α, β, γ) in multiples of 1 / steps."""
    return np.array([(a, b, steps - a - b) for a in range(steps + 1) for b in range(steps + 1 - a)]) / steps


def loads_under(parts: pd.DataFrame, weights: np.ndarray) -> np.ndarray:
    """The load with a row for each period and a column for each row of `weights`."""
    return weigh({part: parts[part].to_numpy(dtype=float)[:, None] for part in PARTS}, Weights(*weights.T))


def explore_weights(parts: pd.DataFrame, reference: pd.Series) -> WeightMap:
    paper, period = on_calendar(weigh(parts, PAPER_WEIGHTS))
    parts = parts.reindex(paper.index)
    target = align(reference, paper.index).to_numpy()
    weights = weight_grid(20)
    loads = loads_under(parts, weights)
    lag = agreement(paper.to_numpy(), target, period).lag or 0
    grid = pd.DataFrame(weights, columns=list(Weights._fields))
    result = WeightMap(grid.assign(agreement=_correlations(loads, target, lag)), lag)

    common = np.flatnonzero(np.isfinite(paper.to_numpy() + target))
    needed = 2 * FEWEST_PERIODS[period.name]
    if len(common) < needed:
        reason = Message(
            "Fitting weights and then checking them needs {needed} periods in common with the reference; "
            "there are {periods}.",
            needed=needed,
            periods=len(common),
        )
        return replace(result, reason=reason)
    return _fit_and_check(result, paper, loads, target, period, int(common[int(len(common) * EARLIER_SHARE)]))


def _fit_and_check(
    result: WeightMap, paper: pd.Series, loads: np.ndarray, target: np.ndarray, period: Period, split: int
) -> WeightMap:
    usual = paper.to_numpy()
    lag = agreement(usual[:split], target[:split], period).lag or 0
    choice = int(np.argmax(_correlations(loads[:split], target[:split], lag)))
    candidate = Weights(*result.grid.iloc[choice, :3].tolist())
    fitted, later = loads[:, choice], delayed(target[split:], -lag)
    result = replace(
        result,
        candidate=candidate,
        split=paper.index[split],
        later_best=pearson(fitted[split:], later),
        later_paper=pearson(usual[split:], later),
    )
    if advantage(fitted[split:], usual[split:], later) <= 0:
        reason = Message(
            "The weights that fit the earlier periods best do not beat the paper's on the later ones."
        )
        return replace(result, reason=reason)
    if agreement(fitted, target, period).verdict != "agrees":
        reason = Message(
            "Even with the best-fitting weights, the index is not shown to agree with the reference."
        )
        return replace(result, reason=reason)
    return replace(result, best=candidate)


def _correlations(loads: np.ndarray, target: np.ndarray, lag: int) -> np.ndarray:
    return correlations(loads, delayed(target, -lag)[:, None])
