import numpy as np
import pandas as pd
import pytest

from benchmarks.verdicts_series import daily_cycle, dated, posts_and_load, rate
from benchmarks.verdicts_trend import alarms, crawl_alarms
from emdi_core.messages import UserError
from emdi_core.trend import find_surges


def surges_in(counts):
    return find_surges(counts * 1.5, counts, counts, "total")


def test_false_alarms_are_rare_and_threefold_surges_are_caught():
    false, caught = np.mean([alarms(np.random.default_rng(seed), 50, 10, 0.8) for seed in range(150)], axis=0)
    assert false <= 0.02 and caught >= 0.9


@pytest.mark.parametrize("freq", ["h", "D", "7D"])
def test_the_future_changes_nothing(freq):
    posts, load = posts_and_load(np.random.default_rng(1), np.full(200, 40), 10, 0.8, freq)
    collected = posts * 3 + 100
    whole = find_surges(load, posts, collected, "share")
    assert whole["threshold"][:110].notna().sum() > 50
    pd.testing.assert_frame_equal(find_surges(load[:110], posts[:110], collected[:110], "share"), whole[:110])
    load.iloc[109:] *= 9
    changed = find_surges(load, posts, collected, "share")
    pd.testing.assert_frame_equal(changed[:109], whole[:109])
    assert changed["threshold"].iloc[109] == whole["threshold"].iloc[109]
    assert changed["alert"].iloc[109]


def test_a_steady_load_expects_itself():
    table = surges_in(dated([40] * 30 + [44, 120]))
    assert table["expected"].iloc[-1] == pytest.approx(60)
    assert table["alert"].tolist() == [False] * 31 + [True]


@pytest.mark.parametrize("size", [50, 5000])
def test_under_share_the_size_of_the_crawl_is_no_surge(size):
    assert rate(lambda rng: crawl_alarms(rng, size), 100) <= 0.03


def test_a_big_crawl_finding_what_small_ones_missed_is_no_surge():
    posts, collected = dated([0] * 20 + [15]), dated([40] * 20 + [5000])
    assert not find_surges(1000 * posts / collected, posts, collected, "share")["alert"].any()


@pytest.mark.parametrize(("last", "alert"), [(3, False), (6, False), (30, True)])
def test_after_zeros_a_handful_of_posts_is_no_alert(last, alert):
    assert surges_in(dated([0] * 30 + [last]))["alert"].iloc[-1] == alert


def test_a_second_wave_is_caught_while_the_first_decays():
    counts = np.round(2000 * np.exp(-np.arange(50) / 15))
    counts[-1] *= 3
    assert np.flatnonzero(surges_in(dated(counts))["alert"]).tolist() == [49]


def test_the_daily_cycle_is_no_surge_but_a_busy_night_is():
    counts = dated(np.random.default_rng(0).poisson(100 * daily_cycle(480)), "h")
    counts.iloc[474] = 90
    assert np.flatnonzero(surges_in(counts)["alert"]).tolist() == [474]


def test_gaps_are_neither_alerts_nor_low_days():
    counts = dated([40] * 20 + [np.nan] * 6 + [42])
    table = surges_in(counts)
    assert not table["alert"].any() and table["expected"].iloc[-1] == pytest.approx(60)
    pd.testing.assert_frame_equal(surges_in(counts.dropna()), table[counts.notna()], check_freq=False)


@pytest.mark.parametrize("values", [[], [50], [5, 500], [np.nan] * 9, [0] * 9])
def test_without_a_past_there_is_no_alert(values):
    alert = surges_in(dated(values))["alert"]
    assert alert.dtype == bool and alert.tolist() == [False] * len(values)


def test_the_measure_must_be_resolved():
    with pytest.raises(UserError, match='not "auto"'):
        find_surges(dated([1]), dated([1]), dated([1]), "auto")
