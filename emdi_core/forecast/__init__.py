"""Forecasts of the load and the demand index, and the backtests that judge them."""

from emdi_core.forecast.comparison import Comparison, compare
from emdi_core.forecast.demand import (
    HoltWintersChoice,
    TotalForecast,
    choose_holt_winters,
    forecast_demand,
    forecast_notes,
    forecast_total,
)
from emdi_core.forecast.models import COMPARED, MODELS, PAPER_MODELS
from emdi_core.forecast.rolling import PAPER_ORIGINS, Backtest, backtest

__all__ = [
    "COMPARED",
    "MODELS",
    "PAPER_MODELS",
    "PAPER_ORIGINS",
    "Backtest",
    "Comparison",
    "HoltWintersChoice",
    "TotalForecast",
    "backtest",
    "choose_holt_winters",
    "compare",
    "forecast_demand",
    "forecast_notes",
    "forecast_total",
]
