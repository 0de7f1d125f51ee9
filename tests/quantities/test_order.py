from dataclasses import fields
from statistics import NormalDist

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from emdi_core.messages import UserError
from emdi_core.quantities import OrderPlan, Refusal, calibrate, plan_order
from emdi_core.quantities.calibration import NO_SKILL, OUT_OF_DATE

DAYS = pd.date_range("2020-01-01", periods=100)
DAY = pd.Timedelta(days=1)
LOAD = pd.Series(np.random.default_rng(0).lognormal(4, 0.3, 100), DAYS)
EXACT = 50 * LOAD.shift(3)
NOISY = EXACT * np.random.default_rng(1).lognormal(0, 0.1, 100)


def plan(load=LOAD, ledger=NOISY, **options):
    return plan_order(load, ledger, **{"records": "need"} | options)


@pytest.mark.parametrize("lag", [0, 3, 14])
def test_an_exact_ledger_gives_its_ratio_and_lag(lag):
    calibration = calibrate(LOAD, 50 * LOAD.shift(lag))
    assert (calibration.lag, calibration.trust) == (lag, 1)
    assert calibration.units_per_load == pytest.approx(50)
    assert calibration.checks["calibrated"].tail(50).tolist() == pytest.approx(
        (50 * LOAD.shift(lag)).tail(50).tolist()
    )


def test_the_first_periods_follow_loads_already_seen():
    result = plan(ledger=EXACT, lead_time=3)
    assert list(result.path.index) == list(pd.date_range("2020-04-10", periods=3))
    assert result.path["total"].tolist() == pytest.approx((50 * LOAD.tail(3).cumsum()).tolist())


def test_a_steady_need_is_forecast_at_its_mean():
    truth = 15 * 50 * np.exp(4 + 0.3**2 / 2)
    result = plan()
    assert result.total == pytest.approx(truth, rel=0.2)
    assert result.lower_80 < truth < result.upper_80


def test_the_errors_are_those_of_the_checks_against_the_last_seven_entries():
    calibration = calibrate(LOAD, NOISY)
    days = calibration.checks.index
    misses = [abs(NOISY[day] - NOISY[day - 7 * DAY : day - DAY].mean()) for day in days]
    assert calibration.baseline_error == pytest.approx(np.mean(misses))
    assert calibration.error == pytest.approx((calibration.checks["calibrated"] - NOISY).abs().mean())
    assert calibration.error < calibration.baseline_error


def test_a_check_sees_neither_its_own_entry_nor_later_ones():
    changed = NOISY.mask(DAYS[90] <= DAYS, 1.5 * NOISY)
    before, after = (calibrate(LOAD, ledger).checks["calibrated"] for ledger in (NOISY, changed))
    pd.testing.assert_series_equal(before[: DAYS[90]], after[: DAYS[90]])
    assert before.iloc[-1] != after.iloc[-1]


def test_ledger_entries_after_the_load_are_not_used_and_that_is_said():
    replayed, at_the_time = plan(LOAD[:80]), plan(LOAD[:80], NOISY[:80])
    assert replayed.total == at_the_time.total
    assert "later ledger entries are not used" in str(replayed.notes[0])
    assert at_the_time.notes == ()


def test_the_load_carries_on_a_ledger_that_ends_early():
    surged = LOAD.mask(DAYS[88] <= DAYS, 3 * LOAD)
    assert plan(surged, NOISY[:88]).total > 2 * plan(LOAD, NOISY[:88]).total
    assert plan(LOAD, NOISY[:88]).path.index[0] == DAYS[-1] + DAY


def test_a_past_rumour_leaves_the_order_alone():
    rumoured = LOAD.copy()
    rumoured.iloc[90:93] *= 3
    assert plan(rumoured).calibration.units_per_load == pytest.approx(50, rel=0.06)
    assert plan(rumoured).order == pytest.approx(plan().order, rel=0.15)


def test_gaps_and_a_provisional_last_period_give_a_plan():
    load = LOAD.drop(DAYS[40:43]).mask(lambda load: load.index == DAYS[-1])
    result = plan(load, NOISY.drop(DAYS[[60, 70, 98]]))
    assert result.total == pytest.approx(plan().total, rel=0.25)
    assert result.path.notna().all(axis=None)
    assert "(3) count as unknown" in str(result.notes[0])


@pytest.mark.parametrize(("freq", "zone"), [("h", None), ("7D", None), ("D", "Europe/London")])
def test_hours_weeks_and_time_zones(freq, zone):
    periods = pd.DatetimeIndex(list(pd.date_range("2020-01-06", periods=115, freq=freq, tz=zone)))
    result = plan(LOAD.set_axis(periods[:100]), NOISY.set_axis(periods[:100]))
    assert list(result.path.index) == list(periods[100:])
    assert result.total == pytest.approx(plan().total, rel=0.25)


def test_the_scale_of_the_load_does_not_matter_and_the_ledgers_carries_over():
    assert plan(1000 * LOAD, 10 * NOISY).total == pytest.approx(10 * plan().total)


def test_hand_outs_give_at_least():
    assert plan(records="handouts").at_least
    assert not plan(records="need").at_least


def test_stock_runs_out_in_the_period_that_passes_it():
    first_two = 50 * LOAD.iloc[-3:-1].sum()
    result = plan(ledger=EXACT, on_hand=first_two - 1, on_order=2)
    assert result.runs_out == pd.Timestamp("2020-04-11")
    assert result.runs_out_with_on_order == pd.Timestamp("2020-04-12")


def test_ample_stock_needs_no_order():
    result = plan(on_hand=1e9)
    assert (result.order, result.runs_out, result.runs_out_early) == (0, None, None)


@settings(derandomize=True, deadline=None, max_examples=25)
@given(st.integers(1, 60), st.integers(0, 80_000), st.integers(0, 80_000), st.floats(-3, 3))
def test_a_plan_is_consistent(lead_time, on_hand, on_order, z):
    result = plan(lead_time=lead_time, on_hand=on_hand, on_order=on_order, service_level=NormalDist().cdf(z))
    path = result.path
    assert len(path) == lead_time
    assert ((path["lower_80"] > 0) & (path["lower_80"] < path["total"])).all()
    assert (path["total"] < path["upper_80"]).all()
    assert (path.diff().dropna() >= 0).all(axis=None)
    assert result.order == max(0, np.ceil(result.target - on_hand - on_order))
    assert z * (result.target - result.total) >= -1e-6
    assert result.runs_out is None or result.runs_out_early <= result.runs_out


def test_a_refusal_holds_a_reason_and_no_number():
    result = plan(ledger=NOISY.tail(14))
    assert [field.name for field in fields(result)] == ["refusal"]
    assert "14 periods in common, and a quantity needs 28" in str(result.refusal)
    assert isinstance(plan(), OrderPlan)
    assert plan().refusal is None


@pytest.mark.parametrize(
    ("load", "ledger"),
    [(LOAD, 0 * LOAD), (LOAD, 0 * LOAD + 7), (0 * LOAD, NOISY), (LOAD, NOISY.cumsum()), (LOAD, NOISY[:0])],
    ids=["zero ledger", "constant ledger", "no mentions", "running totals", "empty ledger"],
)
def test_degenerate_series_are_refused(load, ledger):
    assert isinstance(plan(load, ledger), Refusal)


def test_an_old_ledger_is_refused():
    assert plan(ledger=NOISY[:70]).refusal is OUT_OF_DATE


def test_unrelated_ledgers_are_refused():
    rng = np.random.default_rng(2)
    walks = [np.exp(rng.normal(0, 0.1, 100).cumsum()) for _ in range(15)]
    shuffles = [rng.permutation(NOISY) for _ in range(15)]
    assert sum(plan(ledger=pd.Series(units, DAYS)).refusal is NO_SKILL for units in walks + shuffles) >= 27


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"records": "sales"}, "need or handouts"),
        ({"lead_time": 0}, "whole number of periods"),
        ({"lead_time": 2.5}, "whole number of periods"),
        ({"on_hand": -1}, "0 or more"),
        ({"on_order": np.nan}, "0 or more"),
        ({"service_level": 90}, "between 0 and 1"),
        ({"ledger": NOISY.to_frame()}, "Sum its columns"),
        ({"ledger": -NOISY}, "entry for 2020-01-04"),
        ({"ledger": pd.Series("many", DAYS)}, "is many"),
        ({"ledger": NOISY.resample("W").sum()}, "not on the same periods"),
        ({"ledger": NOISY.shift(freq="5h")}, "not on the same periods"),
        ({"ledger": pd.concat([NOISY, NOISY])}, "not on the same periods"),
    ],
)
def test_bad_arguments_are_explained(options, words):
    with pytest.raises(UserError, match=words):
        plan(**options)


def test_noise_is_refused_although_a_steady_load_beats_its_recent_mean():
    steady = pd.Series(100.0, DAYS)
    ledgers = np.random.default_rng(3).lognormal(5, 0.5, (20, 100))
    assert sum(plan(steady, pd.Series(units, DAYS)).refusal is NO_SKILL for units in ledgers) >= 18


def test_the_band_reaches_back_to_the_ledger_when_only_the_posts_have_jumped():
    result = plan(LOAD.mask(DAYS[97] <= DAYS, 3 * LOAD))
    assert result.total > 1.5 * plan().total
    assert result.lower_80 < 15 * NOISY.tail(7).mean()
