"""Does the index track a reference series, and does it do so better than a plain count of posts?"""

from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd

from emdi_core.index.formulas import Scale, resolve_scale, to_index
from emdi_core.messages import Message
from emdi_core.periods import Period, on_calendar
from emdi_core.trend.series import delayed
from emdi_core.validation.correlation import Correlation, advantage, correlate, overlap, pearson
from emdi_core.validation.movements import changes, compare_movements
from emdi_core.validation.reference import align

Verdict = Literal["agrees", "disagrees", "no evidence", "too few days"]
Comparison = Literal["better", "worse", "no different"]

FEWEST_PERIODS = {"hour": 72, "day": 28, "week": 20}
LONGEST_LAG = {"hour": 24, "day": 14, "week": 4}


@dataclass(frozen=True)
class Agreement:
    """One series against the reference. A positive lag means that the posts move that many periods earlier.

    `levels` and `changes` compare the same periods, and `lagged_levels` and `lagged_changes` allow for `lag`;
    each is None where it cannot be computed. `by_lag` has a row for each lag searched: the correlation of
    `levels`, and of the unexpected `changes` that decide the lag. `reason` gives the verdict in a sentence.
    """

    verdict: Verdict
    reason: Message
    levels: Correlation | None
    changes: Correlation | None
    lag: int | None
    lagged_levels: Correlation | None
    lagged_changes: Correlation | None
    by_lag: pd.DataFrame


@dataclass(frozen=True)
class Validation:
    """`normalised` and `correlation` are the paper's comparison, on D. `index` is judged on the load.

    `count` is None without counts, and `index_against_count` also when there are too few periods.
    """

    normalised: pd.DataFrame
    periods: int
    periods_needed: int
    correlation: float | None
    index: Agreement
    count: Agreement | None
    index_against_count: Comparison | None


def validate(
    load: pd.Series, reference: pd.Series, counts: pd.Series | None = None, scale: Scale = "auto"
) -> Validation:
    """Compares the load, and `counts` of posts in the same measure, with a dated reference series."""
    load, period = on_calendar(load)
    x, y = load.to_numpy(), align(reference, load.index).to_numpy()
    both = pd.DataFrame({"index": to_index(load, resolve_scale(load, scale)), "reference": y}).dropna()
    index, count, comparison = agreement(x, y, period), None, None
    if counts is not None:
        plain = counts.reindex(load.index).where(load.notna()).to_numpy(dtype=float)
        count = agreement(plain, y, period)
        comparison = _compare(index, count, advantage(x, plain, delayed(y, -(index.lag or count.lag or 0))))
    return Validation(
        normalised=(both - both.min()) / (both.max() - both.min()).replace(0, 1),
        periods=len(both),
        periods_needed=FEWEST_PERIODS[period.name],
        correlation=pearson(*both.to_numpy().T),
        index=index,
        count=count,
        index_against_count=comparison,
    )


def _compare(index: Agreement, count: Agreement, lead: int) -> Comparison | None:
    """The higher correlation wins only if it is shown to be more than a likeness of shape."""
    if index.verdict == "too few days":
        return None
    if lead > 0 and index.verdict == "agrees":
        return "better"
    return "worse" if lead < 0 and count.verdict == "agrees" else "no different"


def agreement(x: np.ndarray, y: np.ndarray, period: Period) -> Agreement:
    """x and y are on one regular calendar."""
    longest = min(LONGEST_LAG[period.name], overlap(x, y) // 5)
    lags = np.arange(-longest, longest + 1)
    dx, dy = changes(x, period.season), changes(y, period.season)
    levels, steps = correlate(x, y), correlate(dx, dy)
    movements = compare_movements(x, y, period.season, lags)
    verdict, reason = _too_few(overlap(x, y), period) or _judge(levels, steps, movements.together)
    lag = movements.lag if verdict == "agrees" else None
    return Agreement(
        verdict,
        reason,
        levels,
        steps,
        lag,
        lagged_levels=None if lag is None else correlate(x, delayed(y, -lag)),
        lagged_changes=None if lag is None else correlate(dx, delayed(dy, -lag)),
        by_lag=pd.DataFrame(
            {"levels": movements.levels, "changes": movements.surprises}, pd.Index(lags, name="lag")
        ),
    )


def _too_few(periods: int, period: Period) -> tuple[Verdict, Message] | None:
    if periods >= FEWEST_PERIODS[period.name]:
        return None
    return "too few days", Message(
        "Judging agreement needs at least {needed} periods in common, and these series have {periods}.",
        periods=periods,
        needed=FEWEST_PERIODS[period.name],
    )


def _judge(levels: Correlation | None, steps: Correlation | None, together: bool) -> tuple[Verdict, Message]:
    if levels is None:
        return "no evidence", Message("One of the two series never changes, so they cannot be compared.")
    if together:
        return "agrees", Message(
            "The two series rise and fall together more closely than chance would explain."
        )
    if levels.high < 0 or (levels.r < 0 and steps is not None and steps.high < 0):
        return "disagrees", Message("When one series is high, the other tends to be low.")
    if levels.low > 0 or levels.r > 0.5:
        return "no evidence", Message(
            "The two series have a similar shape, but their ups and downs do not match closely enough "
            "to rule out coincidence."
        )
    return "no evidence", Message("Any likeness between the two series could be chance.")
