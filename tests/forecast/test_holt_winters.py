import warnings

import numpy as np
import pandas as pd
import pytest
from statsmodels.tsa.holtwinters import ExponentialSmoothing

from emdi_core.forecast import backtest, choose_holt_winters, forecast_demand
from emdi_core.index.formulas import resolve_scale, to_index, to_load


def reference(load, seasonal):
    index = to_index(load.to_numpy(), resolve_scale(load))
    with warnings.catch_warnings(action="ignore"):
        return ExponentialSmoothing(index, trend="add", seasonal=seasonal, seasonal_periods=7).fit()


def test_the_choice_is_statsmodels_fit_with_the_lower_rmse(surge):
    fits = {"additive": reference(surge, "add"), "multiplicative": reference(surge, "mul")}
    rmse = {name: np.sqrt(fit.sse / len(surge)) for name, fit in fits.items()}
    choice = choose_holt_winters(surge)
    assert [choice.additive_rmse, choice.multiplicative_rmse] == pytest.approx(list(rmse.values()))
    assert (choice.variant, choice.season) == (min(rmse, key=rmse.get), 7)
    expected = np.clip(fits[choice.variant].forecast(15), 0.5, 1)
    assert choice.forecast(15)["demand_index"].to_numpy() == pytest.approx(expected)
    pd.testing.assert_frame_equal(choice.forecast(9), forecast_demand(surge, 9, "holt_winters"))


@pytest.mark.parametrize("variant", ["additive", "multiplicative"])
def test_each_variant_is_chosen_on_a_series_of_its_own_kind(variant, dated):
    level, season = np.linspace(0.9, 0.6, 70), 0.07 * np.sin(np.arange(70) * 2 * np.pi / 7)
    index = level + season if variant == "additive" else level * (1 + season)
    choice = choose_holt_winters(dated(to_load(index, 1)), "paper")
    assert choice.variant == variant
    assert f"{variant} was chosen" in str(choice.reason)


@pytest.mark.parametrize(("freq", "length", "season"), [("D", 13, None), ("h", 48, 24), ("7D", 60, None)])
def test_a_season_needs_two_rounds_of_days_or_hours(freq, length, season, surge, dated):
    choice = choose_holt_winters(dated(surge.to_numpy()[:length], freq))
    assert choice.season == season
    assert ("No season" in str(choice.reason)) == (season is None)


def test_bands_match_statsmodels_simulation(dated):
    random = np.random.default_rng(0)
    load = dated(to_load(0.75 + np.cumsum(random.normal(0, 0.004, 80)) + random.normal(0, 0.003, 80), 10))
    paths = reference(load, "add").simulate(10, repetitions=4000, anchor="end", rng=random)
    forecast = forecast_demand(load, 10, "holt_winters_additive")
    width = np.diff(np.quantile(paths, [0.1, 0.9], axis=1), axis=0)[0]
    assert (forecast["upper_80"] - forecast["lower_80"]).to_numpy() == pytest.approx(width, rel=0.07)


def test_between_estimates_a_backtest_still_follows_new_data(surge):
    forecasts = backtest(surge, "holt_winters_additive", 1, origins=surge.index[[30, 33, 37]]).forecasts[
        "forecast"
    ]
    fresh = [reference(surge[: origin + 1], "add").forecast(1)[0] for origin in (30, 33, 37)]
    assert forecasts.iloc[[0, 2]].tolist() == pytest.approx(fresh[::2])
    assert abs(forecasts.iloc[1] - fresh[1]) < 0.02
