import math

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.verdicts_series import ar1, daily_cycle, dated, rate
from benchmarks.verdicts_trend import SMOOTH_DECAYS, T
from emdi_core.messages import UserError
from emdi_core.trend import assess_trend, direction_of

MIRROR = {"rising": "falling", "falling": "rising", "none": "none"}


def test_152_falling_days_give_the_papers_z():
    trend = assess_trend(dated(np.linspace(0.95, 0.5, 152)))
    assert (trend.statistic, round(trend.z, 2), trend.periods) == (-152 * 151 // 2, -18.28, 152)
    assert trend.significant and trend.direction == "falling"
    assert 0 < trend.p_value < 1e-70


def test_ties_and_gaps_worked_by_hand():
    # 15 pairs: 12 up, 1 down, 2 tied. Each pair of ties takes 2·1·9 / 18 = 1 off the variance.
    trend = assess_trend([1, 2, 2, np.nan, 4, 3, 4])
    assert (trend.statistic, trend.periods) == (11, 6)
    assert trend.z == pytest.approx(10 / math.sqrt(6 * 5 * 17 / 18 - 2))
    assert trend.p_value == pytest.approx(0.0513, abs=1e-4)
    assert not trend.significant
    assert assess_trend([1, 2, 2, 4, 3, 4], significance=0.1).significant


@pytest.mark.parametrize("values", [[], [1.0], [np.nan] * 9, [1, 2, 3, 4], dated([])])
def test_a_short_series_gets_a_reason(values):
    trend = assess_trend(values)
    assert (trend.z, trend.p_value, trend.significant, trend.direction) == (0, 1, False, "none")
    assert "at least 5 periods" in str(trend.reason)


@pytest.mark.parametrize("freq", ["h", "D", "7D"])
def test_a_constant_series_has_no_trend(freq):
    trend = assess_trend(dated(np.full(100, 0.5), freq))
    assert (trend.z, trend.p_value, trend.direction, trend.reason) == (0, 1, "none", None)


def test_dates_decide_the_order_and_may_be_missing():
    shuffled = dated(np.arange(40)).sample(30, random_state=0)
    assert assess_trend(shuffled).statistic == 30 * 29 // 2
    assert direction_of(shuffled) == "rising"


@pytest.mark.parametrize(
    ("series", "significance", "message"),
    [
        ([1, 2, 3], 5, "between 0 and 1"),
        (["a", "b"], 0.05, "column of numbers"),
        (np.ones((5, 2)), 0.05, "column of numbers"),
        (pd.concat([dated([1, 2])] * 2), 0.05, "2020-01-06 .* more than once"),
        (dated([1, 2, 3], "20min"), 0.05, "not whole hours"),
    ],
)
def test_bad_input_is_named(series, significance, message):
    with pytest.raises(UserError, match=message):
        assess_trend(series, significance)


def test_a_wander_is_seldom_called_a_trend():
    assert rate(lambda rng: direction_of(ar1(rng, 0.8)) != "none", 150) <= 0.08


def test_a_trend_of_four_standard_deviations_is_found():
    assert rate(lambda rng: direction_of(ar1(rng, 0.5) + 4 * T / 152) == "rising", 60) >= 0.9


@pytest.mark.parametrize("noise", [0, 0.02])
@pytest.mark.parametrize("name", SMOOTH_DECAYS)
def test_smooth_curves_are_called_what_they_are(name, noise):
    decay = np.random.default_rng(0).normal(SMOOTH_DECAYS[name], noise)
    assert (direction_of(decay), direction_of(decay[::-1])) == ("falling", "rising")


def test_a_decay_that_ends_in_zeros_is_falling():
    assert direction_of(np.round(100 * np.exp(-T / 5))) == "falling"


def test_a_daily_cycle_neither_makes_nor_hides_a_trend():
    cycle = daily_cycle(3600) * np.random.default_rng(0).lognormal(0, 0.2, 3600)
    assert direction_of(dated(cycle, "h")) == "none"
    assert direction_of(dated(cycle * np.linspace(1, 1.3, 3600), "h")) == "rising"


@settings(derandomize=True, deadline=None, max_examples=50)
@given(st.lists(st.integers(0, 20), max_size=40), st.integers(-2, 2))
def test_direction_depends_on_order_alone_and_mirrors(noise, slope):
    values = np.array(noise) + slope * np.arange(len(noise))
    assert direction_of(np.exp(values / 10)) == direction_of(values) == MIRROR[direction_of(-values)]
