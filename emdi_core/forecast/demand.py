"""Forecasts from the end of a series. Periods at its end that are NaN lengthen the lead."""

from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

from emdi_core.forecast.auto import Recommended
from emdi_core.forecast.base import BANDS, CEILING, Forecaster, IndexForecaster
from emdi_core.forecast.history import FULL_HISTORY, read_history
from emdi_core.forecast.holt_winters import HoltWinters
from emdi_core.forecast.models import model_named
from emdi_core.index.formulas import Scale, resolve_scale, to_load
from emdi_core.messages import Message, UserError

LOAD_COLUMNS = ["load", *(f"load_{band}" for band in BANDS)]


def forecast_demand(
    load: pd.Series, horizon: int = 15, model: str = "auto", scale: Scale = "auto"
) -> pd.DataFrame:
    """The index and the load for each of the `horizon` periods after the series, with 80% and 95% bands."""
    fitted = model_named(model)(read_history(load, scale))
    return _table(fitted, _load_source(fitted), horizon)


def forecast_notes(forecast: pd.DataFrame) -> list[Message]:
    """What a reader must be told about this forecast."""
    notes = {
        "short_history": Message(
            "There are fewer than {periods} observed periods. "
            "This early in an emergency, demand often rises beyond the bands.",
            periods=FULL_HISTORY,
        ),
        "load_capped": Message(
            "This forecast or its band reaches the top of the index, where no load can be read. "
            "Loads are shown as at most {times} times the busiest period.",
            times=CEILING,
        ),
        "load_from_default_scale": Message(
            "At this scale the index reaches 1, so the loads come from the same model at the default scale."
        ),
    }
    return [note for flag, note in notes.items() if forecast.attrs.get(flag)]


def _load_source(fitted: Forecaster) -> Forecaster:
    """A saturated index no longer says what the load was, so its model is fitted again to one that does."""
    history = fitted.history
    if isinstance(fitted, IndexForecaster) and history.peak > to_load(1.0, history.s):
        return type(fitted)(replace(history, s=resolve_scale(history.load)))
    return fitted


def _table(fitted: Forecaster, load_source: Forecaster, horizon: int) -> pd.DataFrame:
    history = fitted.history
    index, load = fitted.paths(history.leads(horizon))
    if load_source is not fitted:
        load = load_source.load_paths(history.leads(horizon))
    table = pd.DataFrame(
        np.vstack([index, load]).T, history.future(horizon), ["demand_index", *BANDS, *LOAD_COLUMNS]
    )
    ceiling = min(CEILING * history.peak, to_load(1.0, load_source.history.s))
    table.attrs = {
        "scale": history.s,
        "short_history": bool(history.observed.sum() < FULL_HISTORY),
        "load_capped": isinstance(fitted, IndexForecaster) and bool(load.max() >= ceiling > 0),
        "load_from_default_scale": load_source is not fitted,
    }
    return table


@dataclass(frozen=True)
class HoltWintersChoice:
    variant: str  # "additive" or "multiplicative"
    label: Message
    additive_rmse: float
    multiplicative_rmse: float
    season: int | None  # its length in periods, or None if no season was used
    fitted: Forecaster = field(repr=False)
    load_source: Forecaster = field(repr=False)

    def forecast(self, horizon: int = 15) -> pd.DataFrame:
        """As `forecast_demand`, without fitting again."""
        return _table(self.fitted, self.load_source, horizon)

    @property
    def reason(self) -> Message:
        if self.season is None:
            return Message(
                "No season is used, because the periods are weeks or there are fewer than two full seasons. "
                "The two variants are then the same."
            )
        return Message(
            "{model} was chosen: it fits the past at least as closely "
            "(RMSE {additive:.4g} additive, {multiplicative:.4g} multiplicative).",
            model=self.label,
            additive=self.additive_rmse,
            multiplicative=self.multiplicative_rmse,
        )


def choose_holt_winters(load: pd.Series, scale: Scale = "auto") -> HoltWintersChoice:
    fitted = HoltWinters(read_history(load, scale))
    return HoltWintersChoice(
        variant="additive" if fitted.chosen is fitted.additive else "multiplicative",
        label=fitted.chosen.label,
        additive_rmse=fitted.additive.rmse,
        multiplicative_rmse=fitted.multiplicative.rmse,
        season=fitted.chosen.season,
        fitted=fitted,
        load_source=_load_source(fitted),
    )


@dataclass(frozen=True)
class TotalForecast:
    periods: pd.DatetimeIndex
    fitted: Recommended = field(repr=False)

    def quantile(self, q: float) -> np.ndarray:
        """Element k - 1 is the q-quantile of the load summed over the next k periods."""
        if not 0 < q < 1:
            raise UserError("The probability is {q}. Give a number between 0 and 1, such as 0.9.", q=q)
        return self.fitted.total(self.fitted.history.leads(len(self.periods)), q)


def forecast_total(load: pd.Series, horizon: int = 15) -> TotalForecast:
    """The recommended forecast of running totals, which a sum of each period's bands would not give."""
    history = read_history(load, "auto")
    return TotalForecast(history.future(horizon), Recommended(history))
