"""Backtests side by side, scored on the targets that they share."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import reduce

import pandas as pd

from emdi_core.forecast.models import PAPER_MODELS
from emdi_core.forecast.rolling import ROUNDING, Backtest, scores
from emdi_core.messages import Message, UserError

METRICS = ("rmse", "mae", "mape")
PAPER_RANKING = {
    "rmse": "linear",
    "mae": "holt_winters_multiplicative",
    "mape": "holt_winters_multiplicative",
}


@dataclass(frozen=True)
class Comparison:
    table: pd.DataFrame  # a row for each model: rmse, mae, mape, skill, coverage_80, coverage_95
    targets: pd.DatetimeIndex
    left_out: dict[str, Message]

    @property
    def best(self) -> dict[str, str]:
        return _best(self.table)

    @property
    def paper_best(self) -> dict[str, str] | None:
        """The best among the paper's models, or None unless all four are in the table."""
        complete = set(PAPER_MODELS) <= set(self.table.index)
        return _best(self.table.loc[list(PAPER_MODELS)]) if complete else None

    @property
    def paper_ranking_holds(self) -> bool | None:
        return None if self.paper_best is None else self.paper_best == PAPER_RANKING

    @property
    def nothing_beats_last_value(self) -> bool:
        """On MAE."""
        return bool(self.table["skill"].max() <= ROUNDING)


def _best(table: pd.DataFrame) -> dict[str, str]:
    """A tie goes to the earlier row."""
    return {metric: str((table[metric] <= table[metric].min() + ROUNDING).idxmax()) for metric in METRICS}


def compare(backtests: Iterable[Backtest]) -> Comparison:
    backtests = list(backtests)
    if len({(test.horizon, test.scale) for test in backtests}) != 1:
        raise UserError("Give one or more backtests of the same series, with the same horizon and scale.")
    left_out = {test.model: test.reason for test in backtests if test.reason}
    ran = {test.model: test.forecasts for test in backtests if not test.reason}
    if not ran:
        raise UserError("No model could be checked. {reason}", reason=backtests[0].reason)
    targets = reduce(pd.Index.intersection, (forecasts.index for forecasts in ran.values()))
    if targets.empty:
        raise UserError("These backtests have no period in common. Give them the same origins.")
    rows = {model: scores(forecasts.loc[targets]) for model, forecasts in ran.items()}
    return Comparison(pd.DataFrame(rows).T.rename_axis("model"), targets, left_out)
