import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

from emdi_core.forecast import MODELS, forecast_demand, forecast_notes
from emdi_core.index.formulas import resolve_scale, to_index, to_load
from emdi_core.messages import UserError

pytestmark = [pytest.mark.filterwarnings("error"), pytest.mark.usefixtures("brief_training")]
every_model = pytest.mark.parametrize("model", MODELS)

AWKWARD = {
    "constant": [4.0] * 20,
    "all zero": [0.0] * 20,
    "one spike": [0.0] * 15 + [9.0] + [0.0] * 4,
    "gappy": [np.nan, 3, 0, np.nan, np.nan, 8, 5] * 4 + [np.nan],
    "under two seasons": [1, 3, 2, 5, 4, 6, 7, 5, 8],
    "doubling": 2.0 ** np.arange(20),
}


@every_model
@pytest.mark.parametrize("name", AWKWARD)
def test_awkward_series_get_an_answer_or_a_reason(model, name, dated, assert_sane):
    load = dated(AWKWARD[name])
    if load.count() < MODELS[model].needs:
        with pytest.raises(UserError, match=r"needs at least \d+ observed periods and has 9"):
            forecast_demand(load, model=model)
    else:
        assert_sane(forecast_demand(load, model=model), load)


@every_model
def test_a_constant_load_stays_put(model, dated):
    assert forecast_demand(dated([4.0] * 20), model=model)["load"].to_numpy() == pytest.approx(4, rel=1e-3)


@every_model
@pytest.mark.parametrize("values", [[5.0], [np.nan] * 30])
def test_next_to_no_data_is_refused(model, values, dated):
    with pytest.raises(UserError, match="needs at least"):
        forecast_demand(dated(values), model=model)


@every_model
@pytest.mark.parametrize(("freq", "horizon"), [("h", 168), ("7D", 8)])
def test_hours_and_weeks(model, freq, horizon, surge, dated, assert_sane):
    load = dated(surge.to_numpy()[:50], freq)
    forecast = forecast_demand(load, horizon, model)
    assert list(forecast.index) == list(pd.date_range(load.index[-1], periods=horizon + 1, freq=freq)[1:])
    assert_sane(forecast, load)


@every_model
def test_a_saturated_index_leaves_the_loads_right(model, surge):
    load = surge[:30] * 1000
    saturated, default = (forecast_demand(load, model=model, scale=scale) for scale in ("paper", "auto"))
    assert saturated["demand_index"].to_numpy() == pytest.approx(1)
    pd.testing.assert_frame_equal(saturated.filter(like="load"), default.filter(like="load"))
    assert saturated.attrs["load_from_default_scale"] == (model not in ("auto", "naive"))


def test_a_forecast_at_the_top_of_the_index_is_capped_and_says_so(dated):
    load = dated(np.arange(20.0))
    forecast = forecast_demand(load, model="linear")
    assert forecast[["demand_index", "load"]].iloc[-1].tolist() == [1, 3 * 19]
    assert "at most 3 times" in str(forecast_notes(forecast)[0])
    assert forecast_notes(forecast_demand(load)) == []


def test_a_short_history_comes_with_a_caution(surge):
    assert "fewer than 14" in str(forecast_notes(forecast_demand(surge[:7]))[0])


def test_linear_regression_matches_statsmodels_and_skips_gaps(dated):
    from statsmodels.regression.linear_model import OLS

    index = 0.8 - 0.002 * np.arange(40) + np.random.default_rng(1).normal(0, 0.01, 40)
    index[[7, 20]] = np.nan
    times = np.vander(np.arange(45), 2)
    expected = OLS(index, times[:40], missing="drop").fit().get_prediction(times[40:])
    forecast = forecast_demand(dated(to_load(index, 1)), 5, "linear", "paper")
    assert forecast["demand_index"].to_numpy() == pytest.approx(expected.predicted_mean)
    assert forecast["upper_95"].to_numpy() == pytest.approx(
        expected.predicted_mean + 1.959964 * expected.se_obs
    )


def test_the_last_value_is_the_last_observed_one(dated):
    load = dated([1, 9, 4, np.nan])
    forecast = forecast_demand(load, 2, "naive")
    assert forecast["load"].tolist() == [4, 4]
    assert forecast["demand_index"].tolist() == [to_index(4, resolve_scale(load))] * 2


@pytest.mark.parametrize("model", ["auto", "linear"])
def test_unobserved_periods_at_the_end_lengthen_the_lead(model, surge):
    late = surge.copy()
    late.iloc[-3:] = np.nan
    pd.testing.assert_frame_equal(forecast_demand(late, 5, model), forecast_demand(surge[:-3], 8, model)[3:])


def test_missing_and_unordered_dates_are_gaps(surge):
    gappy = surge.mask(surge.index.day == 9)
    pd.testing.assert_frame_equal(forecast_demand(gappy.dropna()[::-1]), forecast_demand(gappy))


def test_days_stay_days_when_the_clocks_change(surge):
    forecast = forecast_demand(surge.tz_localize("Europe/London"), 2)
    assert list(forecast.index) == list(pd.date_range("2020-04-05", periods=2, tz="Europe/London"))


@pytest.mark.parametrize(
    ("change", "options", "reason"),
    [
        (lambda load: load.reset_index(drop=True), {}, "DatetimeIndex"),
        (lambda load: load[:0], {}, "no periods"),
        (lambda load: pd.concat([load, load[:1]]), {}, "2020-01-06.* more than once"),
        (lambda load: -load, {}, "0 or more"),
        (lambda load: load * np.inf, {}, "finite"),
        (lambda load: load.map(lambda _: "many"), {}, "is many"),
        (lambda load: load.set_axis(pd.date_range("2020", periods=len(load), freq="min")), {}, "whole hours"),
        (lambda load: load, {"horizon": 0}, "horizon is 0"),
        (lambda load: load, {"horizon": 1.5}, "whole number"),
        (lambda load: load, {"model": "arima"}, "no model called arima.*holt_winters"),
        (lambda load: load, {"scale": -1}, "scale -1"),
    ],
)
def test_bad_input_names_the_cause(change, options, reason, surge):
    with pytest.raises(UserError, match=reason):
        forecast_demand(change(surge), **options)


def test_the_recommended_forecast_imports_nothing_slow():
    script = (
        "import sys, pandas as pd; from emdi_core.forecast import forecast_demand;"
        "forecast_demand(pd.Series(1.0, pd.date_range('2020', periods=9)));"
        "sys.exit(bool({'statsmodels', 'sklearn', 'scipy.stats'} & set(sys.modules)))"
    )
    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == 0
