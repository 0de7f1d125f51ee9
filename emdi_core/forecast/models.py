"""The registry. A new forecaster is a subclass of `Forecaster` and one line here."""

from emdi_core.forecast.auto import Recommended
from emdi_core.forecast.base import Forecaster
from emdi_core.forecast.holt_winters import Additive, HoltWinters, Multiplicative
from emdi_core.forecast.lstm import Lstm
from emdi_core.forecast.simple import LastValue, LinearRegression
from emdi_core.messages import UserError

MODELS: dict[str, type[Forecaster]] = {
    "auto": Recommended,
    "holt_winters": HoltWinters,
    "holt_winters_additive": Additive,
    "holt_winters_multiplicative": Multiplicative,
    "lstm": Lstm,
    "linear": LinearRegression,
    "naive": LastValue,
}
PAPER_MODELS = ("linear", "holt_winters_additive", "holt_winters_multiplicative", "lstm")
COMPARED = ("naive", "linear", "auto", "holt_winters_additive", "holt_winters_multiplicative", "lstm")


def model_named(name: str) -> type[Forecaster]:
    if name not in MODELS:
        raise UserError(
            "There is no model called {name}. Choose from: {names}.", name=name, names=", ".join(MODELS)
        )
    return MODELS[name]
