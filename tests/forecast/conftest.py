import numpy as np
import pandas as pd
import pytest


@pytest.fixture(scope="session")
def dated():
    def build(values, freq="D"):
        return pd.Series(values, pd.date_range("2020-01-06", periods=len(values), freq=freq), dtype=float)

    return build


@pytest.fixture
def surge(dated):
    """Simulated: ten days' rise to a peak on day 20, then a power-law decay, with 10% noise."""
    days = np.arange(90)
    shape = np.where(days < 20, np.exp((days - 20) / 4), (1 + np.abs(days - 20) / 6) ** -1.2)
    return dated((2 + 100 * shape) * np.random.default_rng(0).lognormal(0, 0.1, len(days)))


@pytest.fixture(scope="session")
def assert_sane():
    def check(forecast, load):
        index = forecast[["lower_95", "lower_80", "demand_index", "upper_80", "upper_95"]].to_numpy()
        loads = forecast[
            ["load_lower_95", "load_lower_80", "load", "load_upper_80", "load_upper_95"]
        ].to_numpy()
        assert np.isfinite(loads).all()
        assert (np.diff(index) >= 0).all() and (np.diff(loads) >= 0).all()
        assert index.min() >= 0.5 and index.max() <= 1 and loads.min() >= 0
        assert forecast["load"].max() <= 3.001 * load.max()

    return check


@pytest.fixture
def brief_training(monkeypatch):
    """For tests of everything about the LSTM but how well it learns."""
    monkeypatch.setattr("emdi_core.forecast.lstm.FIRST_RATES", np.full(10, 0.01))
