import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from emdi_core.forecast import backtest, compare, forecast_demand, forecast_total
from emdi_core.messages import UserError

pytestmark = pytest.mark.filterwarnings("error")
values = st.one_of(st.just(0.0), st.just(np.nan), st.floats(1e-3, 1e6))
series = st.lists(values, min_size=7, max_size=80).filter(lambda loads: np.isfinite(loads).sum() >= 4)


@settings(derandomize=True, deadline=None, max_examples=60)
@given(series, st.sampled_from(["h", "D", "7D"]), st.sampled_from([1e-6, 3.7, 1e9]))
def test_any_series_gets_a_sane_forecast_whatever_its_unit(dated, assert_sane, loads, freq, unit):
    load = dated(loads, freq)
    forecast, rescaled = forecast_demand(load, 30), forecast_demand(load * unit, 30)
    assert_sane(forecast, load)
    assert rescaled.iloc[:, :5].to_numpy() == pytest.approx(forecast.iloc[:, :5].to_numpy(), abs=1e-6)
    assert rescaled["load"].to_numpy() / unit == pytest.approx(
        forecast["load"].to_numpy(), rel=1e-5, abs=1e-6
    )


@settings(derandomize=True, deadline=None, max_examples=40)
@given(series)
def test_totals_grow_with_the_periods_and_with_the_probability(dated, loads):
    total = forecast_total(dated(loads), 20)
    quantiles = np.array([total.quantile(q) for q in (0.001, 0.1, 0.3, 0.5, 0.9, 0.95, 0.999)])
    assert np.isfinite(quantiles).all() and quantiles.min() >= 0
    assert (np.diff(quantiles, axis=0) >= -1e-9).all() and (np.diff(quantiles, axis=1) >= 0).all()


@pytest.mark.parametrize("length", [7, 14, 19])
def test_it_never_says_less_during_a_surge(length, dated):
    load = dated(1.2 ** np.arange(length))
    assert (forecast_demand(load, 30)["load"] >= load.iloc[-1]).all()


def test_a_young_shallow_dip_is_held_as_a_lull(dated):
    load = dated(np.r_[np.linspace(1, 100, 15), np.linspace(95, 60, 8)])
    assert forecast_demand(load)["load"].iloc[-1] == pytest.approx(60, rel=0.05)


def test_a_second_wave_below_the_first_is_not_forecast_away(surge, dated):
    load = dated(np.r_[surge, 9, 12, 16, 21, 27])
    assert forecast_demand(load)["load"].min() >= 27


def test_a_confirmed_decay_beats_the_last_value(surge):
    assert compare([backtest(surge, "auto")]).table.loc["auto", "skill"] > 0.25


def test_steady_noise_is_averaged_not_decayed(dated):
    finals = [
        forecast_demand(dated(np.random.default_rng(seed).poisson(30, 120)))["load"].iloc[-1]
        for seed in range(30)
    ]
    assert np.mean(finals) == pytest.approx(30, rel=0.08)
    assert np.std(finals) < 0.5 * np.sqrt(30)


def test_hourly_forecasts_keep_the_rhythm_of_the_day(dated):
    rhythm = 50 + 40 * np.sin(np.arange(24 * 8 + 5) * 2 * np.pi / 24)
    load = dated(np.random.default_rng(0).poisson(rhythm[:-24]), "h")
    assert np.abs(forecast_demand(load, 24)["load"] - rhythm[-24:]).mean() < 6


def test_bands_cover_surges_seen_through_few_posts(surge, dated):
    inside = []
    for seed in range(100):
        random = np.random.default_rng(seed)
        load, origin = dated(random.poisson(surge / 3)), random.integers(10, 75)
        total, last = forecast_total(load[:origin]), forecast_demand(load[:origin]).iloc[-1]
        future = load[origin : origin + 15]
        inside.append(
            [
                last["load_lower_80"] <= future.iloc[-1] <= last["load_upper_80"],
                total.quantile(0.1)[-1] <= future.sum() <= total.quantile(0.9)[-1],
            ]
        )
    assert np.mean(inside, axis=0) == pytest.approx(0.8, abs=0.12)


def test_a_total_of_rare_posts_is_their_mean_not_their_median(dated):
    total = forecast_total(dated([0, 0, 0, 6, 0] * 12), 15)
    assert total.quantile(0.5)[-1] == pytest.approx(18, rel=0.4)
    assert total.periods[0] == pd.Timestamp("2020-03-06")


def test_a_probability_must_lie_between_0_and_1(surge):
    with pytest.raises(UserError, match="between 0 and 1"):
        forecast_total(surge).quantile(90)
