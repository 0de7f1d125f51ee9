import numpy as np
import pandas as pd
import pytest

from benchmarks.verdicts_series import daily_cycle, dated, rate, weekday_cycle
from benchmarks.verdicts_trend import week_verdict
from emdi_core.trend import recent_change


def test_the_figures_worked_by_hand():
    load = dated([50, 400, *[100] * 7, 60, 62, np.nan, 58, 60, 61, 59, np.nan])
    result = recent_change(load)
    assert (result.recent, result.previous, result.change) == pytest.approx((60, 100, -0.4))
    assert (result.verdict, result.window, result.end) == ("falling", pd.Timedelta(days=7), load.index[-2])
    assert (result.peak_period, result.below_peak) == (load.index[1], pytest.approx(1 - 59 / 400))
    assert recent_change(load.dropna()) == result


@pytest.mark.parametrize("last_days", [[30, 30, 80], [30, 45, 60], [55, 55, 55]])
def test_a_lower_week_that_ends_in_a_climb_is_not_falling(last_days):
    result = recent_change(dated([200] * 21 + [30] * 4 + last_days))
    assert result.change < -0.7
    assert (result.verdict, result.turning_up) == ("steady", True)
    assert "climbing again" in str(result.reason)


def test_a_climb_in_the_last_hours_is_not_falling():
    load = dated(daily_cycle(336) * np.repeat([100, 40], 168), "h")
    assert recent_change(load).verdict == "falling"
    load.iloc[-2:] *= 3
    assert recent_change(load).turning_up


def test_mondays_are_no_climb():
    decay = dated(weekday_cycle(49) * np.exp(-np.arange(49) / 15))
    assert {recent_change(decay[:end]).verdict for end in range(42, 49)} == {"falling"}


def test_a_surge_in_the_last_two_days_is_rising():
    noise = np.random.default_rng(0).lognormal(0, 0.1, 35)
    assert recent_change(dated(noise * ([10] * 33 + [40, 90]))).verdict == "rising"


def test_a_rise_from_nothing_has_a_verdict_but_no_percentage():
    load = dated([0] * 7 + [20, 25, 22, 30, 28, 26, 31])
    result = recent_change(load, load)
    assert (result.verdict, result.change, result.previous) == ("rising", None, 0)


@pytest.mark.parametrize(
    ("freq", "periods", "hours"), [("h", 60, 24), ("h", 336, 168), ("D", 14, 168), ("7D", 8, 168)]
)
def test_the_window_suits_the_period(freq, periods, hours):
    load = dated(np.full(periods, 10), freq)
    assert recent_change(load).verdict == "steady"
    load[load.index > load.index[-1] - pd.Timedelta(hours=hours)] = 20
    result = recent_change(load)
    assert (result.window, result.change, result.verdict) == (pd.Timedelta(hours=hours), 1, "rising")


def test_missing_nights_are_no_rise():
    load = dated(10 * daily_cycle(336), "h")
    load[(load.index >= load.index[168]) & (load < 10)] = np.nan
    assert recent_change(load).verdict == "steady"


@pytest.mark.parametrize("values", [[], [np.nan] * 20, [5], [5] * 8, [0] * 30, [0] * 29 + [4]])
def test_too_little_data_is_unknown_with_a_reason(values):
    result = recent_change(dated(values))
    assert result.verdict == "unknown" and "too few" in str(result.reason)


def test_a_few_posts_prove_nothing_however_regular():
    posts = dated([1] * 7 + [2] * 7)
    assert recent_change(posts * 3.0, posts).verdict == "steady"
    assert recent_change(posts * 3.0, posts * 20).verdict == "rising"


@pytest.mark.parametrize("mean", [2, 50])
def test_noise_is_seldom_called_a_change(mean):
    assert rate(lambda rng: week_verdict(rng, np.full(42, mean)) in ("rising", "falling"), 100) <= 0.08
