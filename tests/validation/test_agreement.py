from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from benchmarks.verdicts_series import ar1, daily_cycle, dated, follower, rate, surge_and_decay
from benchmarks.verdicts_validation import UNRELATED, interval_covers, unrelated
from emdi_core.drill import simulate
from emdi_core.validation import validate

REFERENCES = Path(__file__).parents[2] / "data" / "references"


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def test_the_papers_comparison_worked_by_hand():
    load = dated([0, np.log(3), np.nan, np.log(9), 50])
    result = validate(load, dated([10, 20, 99, 50]), scale="paper")
    # D is 0.5, 0.75 and 0.9 on the three common days.
    assert result.normalised["index"].tolist() == pytest.approx([0, 0.625, 1])
    assert result.normalised["reference"].tolist() == [0, 0.25, 1]
    assert result.correlation == pytest.approx(np.corrcoef([0.5, 0.75, 0.9], [10, 20, 50])[0, 1])
    assert (result.periods, result.index.verdict) == (3, "too few days")


def test_the_red_cross_tally_is_too_short_even_for_a_perfect_match():
    path = REFERENCES / "wuhan_red_cross_masks_received.csv"
    tally = pd.read_csv(path, index_col="date", parse_dates=True).iloc[:, 0]
    result = validate(tally * 2.0, tally, tally)
    assert (result.periods, result.index.verdict, result.index.lag) == (14, "too few days", None)
    assert result.index_against_count is None and "at least 28" in str(result.index.reason)


@pytest.mark.parametrize("lag", [-4, 0, 3])
def test_a_positive_lag_means_that_posts_move_first(rng, lag):
    load = surge_and_decay(rng)
    found = validate(dated(load), follower(rng, load, lag)).index
    assert (found.verdict, found.lag, found.by_lag["changes"].idxmax()) == ("agrees", lag, lag)
    assert found.lagged_changes.low > 0.5
    assert found.lagged_levels.r == pytest.approx(found.by_lag["levels"][lag])


@pytest.mark.parametrize(("freq", "periods"), [("h", 1000), ("7D", 40)])
def test_hours_and_weeks_with_gaps(rng, freq, periods):
    truth = dated(np.exp(0.4 * ar1(rng, 0.5, periods)), freq)
    load = truth.mask(rng.random(periods) < 0.1)
    found = validate(load, truth.shift(2) * rng.lognormal(0, 0.1, periods)).index
    assert (found.verdict, found.lag) == ("agrees", 2)


def test_a_shared_daily_cycle_is_no_evidence(rng):
    load, reference = (dated(daily_cycle(720) * rng.lognormal(0, 0.2, 720), "h") for _ in range(2))
    found = validate(load, reference).index
    assert found.levels.r > 0.8 and found.verdict == "no evidence"


def test_a_smooth_curve_agrees_with_its_own_copy():
    curve = dated(2 + np.sin(np.arange(100) / 8))
    found = validate(curve, 40 * curve.shift(5)).index
    assert (found.verdict, found.lag) == ("agrees", 5)


def test_one_shared_spike_is_no_evidence():
    load, reference = np.zeros((2, 100))
    load[[20, 50]], reference[[50, 80]] = (1, 9), (9, 1)
    assert validate(dated(load), dated(reference)).index.verdict == "no evidence"


def test_a_mirror_image_disagrees(rng):
    load = surge_and_decay(rng)
    found = validate(dated(load), follower(rng, 2 - load, lag=0, noise=0.05)).index
    assert (found.verdict, found.lag) == ("disagrees", None)


@pytest.mark.parametrize("name", UNRELATED)
def test_unrelated_series_seldom_agree(name):
    assert rate(lambda rng: unrelated(rng, name).verdict == "agrees", 40) <= 0.1


def test_the_interval_allows_for_autocorrelation():
    assert rate(lambda rng: interval_covers(rng, 0.9), 50) >= 0.88


def test_the_drills_ledger_agrees_at_its_planted_lag():
    drill = simulate(0)
    mentions = drill.posts["text"].str.contains("口罩")
    found = validate(
        mentions.groupby(drill.posts["time"].dt.floor("D")).mean(), drill.ledger.sum(axis=1)
    ).index
    assert (found.verdict, found.lag) == ("agrees", drill.lag)


def test_the_index_is_compared_with_the_count(rng):
    truth = surge_and_decay(rng)
    clean, noisy, reference = (
        follower(rng, truth, 0, 0.05),
        follower(rng, truth, 0, 0.5),
        follower(rng, truth),
    )
    assert validate(clean, reference, noisy).index_against_count == "better"
    assert validate(noisy, reference, clean).index_against_count == "worse"
    assert validate(clean, reference, 7 * clean).index_against_count == "no different"


@pytest.mark.parametrize(
    ("reference", "verdict"),
    [
        (dated([]), "too few days"),
        (dated(np.arange(60)).shift(400, freq="D"), "too few days"),
        (dated(np.full(60, np.nan)), "too few days"),
        (dated(np.full(60, 0.1)), "no evidence"),
        (dated(np.zeros(60)), "no evidence"),
    ],
)
def test_nothing_to_compare_still_gets_a_verdict(rng, reference, verdict):
    load = dated(surge_and_decay(rng, 60))
    for result in (validate(load, reference, load), validate(reference, load, reference)):
        assert (result.index.verdict, result.correlation, result.index.levels) == (verdict, None, None)
        assert result.normalised.notna().all(axis=None) and result.index.by_lag.notna().all(axis=None)
