from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from emdi_core.forecast import (
    COMPARED,
    MODELS,
    PAPER_MODELS,
    PAPER_ORIGINS,
    backtest,
    compare,
    forecast_demand,
)
from emdi_core.index.formulas import resolve_scale, to_index, to_load
from emdi_core.messages import UserError

pytestmark = [pytest.mark.filterwarnings("error"), pytest.mark.usefixtures("brief_training")]


@pytest.mark.parametrize("model", MODELS)
@pytest.mark.parametrize("scale", ["auto", 40.0])
def test_changing_the_future_changes_no_forecast_or_band(model, scale, surge):
    load, cut = surge[:45].copy(), surge.index[30]
    load.iloc[[27, 30]] = np.nan  # a gap at the origin tempts filling from the next period
    changed = load.where(load.index <= cut, 1000 - 5 * load)  # also a new peak, so a new scale
    before, after = (
        backtest(series, model, 5, scale, load.index[26:33]).forecasts.set_index("origin")
        for series in (load, changed)
    )
    # Under "auto" the finished index values are converted to the whole series' scale; loads are not.
    columns = before.filter(regex="^load" if scale == "auto" else "^(load|forecast|lower|upper)").columns
    assert len(before[:cut]) == 5
    pd.testing.assert_frame_equal(before.loc[:cut, columns], after.loc[:cut, columns], check_exact=True)
    assert before["load_upper_80"].iloc[-1] != after["load_upper_80"].iloc[-1]


@pytest.mark.parametrize("model", MODELS)
def test_a_row_is_the_forecast_made_then_at_the_scale_of_the_whole_series(model, surge):
    origin = surge.index[16]  # before the peak, so its own scale is smaller
    row = backtest(surge, model, 4, origins=[origin]).forecasts.iloc[0]
    then = forecast_demand(surge[:origin], 4, model).iloc[-1]
    assert row.name == then.name
    expected = to_index(then[["load", "load_upper_80"]].to_numpy(), resolve_scale(surge))
    assert [row["forecast"], row["upper_80"]] == pytest.approx(expected)


def test_a_worked_example(dated):
    load = dated(to_load(np.array([0.6, 0.7, 0.8, 0.6, np.nan, 0.9, 0.75]), 1))
    result = backtest(load, "naive", 2, "paper", load.index[1:])
    # 0.7 for 0.6; the gap is not scored; 0.6 for 0.9; from the gap, 0.6 for 0.75.
    assert result.forecasts.index.day.tolist() == [9, 11, 12]
    assert result.mae == pytest.approx((0.1 + 0.3 + 0.15) / 3)
    assert result.rmse == pytest.approx(np.sqrt((0.01 + 0.09 + 0.0225) / 3))
    assert result.mape == pytest.approx((0.1 / 0.6 + 0.3 / 0.9 + 0.15 / 0.75) / 3)
    assert result.mae_by_horizon.to_dict() == pytest.approx({1: (0.1 + 0.3) / 2, 2: result.mae})


def test_coverage_counts_outcomes_inside_the_band(dated):
    result = backtest(dated([5.0] * 17 + [9.0]), "naive", 1, origins=pd.date_range("2020-01-19", periods=4))
    assert result.coverage_80 == result.coverage_95 == 0.75


def test_default_origins_are_the_latest_thirty_with_an_observed_target(surge):
    surge.iloc[[-1, -5]] = np.nan
    for model in ("naive", "lstm"):
        assert list(backtest(surge, model).forecasts.index) == list(surge.dropna().index[-30:])


def test_the_papers_origins_give_april(dated):
    targets = backtest(dated(np.arange(130)), "naive", origins=PAPER_ORIGINS).forecasts.index
    assert list(targets) == list(pd.date_range("2020-04-01", "2020-04-30"))


def test_nothing_to_score_gives_a_reason(surge):
    with pytest.raises(UserError, match="Shorten the horizon"):
        backtest(surge[:20], "naive")
    with pytest.raises(UserError, match="None of these dates"):
        backtest(surge[:40], "naive", origins=PAPER_ORIGINS)


def test_a_model_that_cannot_run_is_left_out_with_its_reason(surge):
    results = [backtest(surge[:12], model, 3) for model in COMPARED]
    comparison = compare(results)
    assert list(comparison.table.index) == list(COMPARED[:-1])
    assert comparison.table.notna().all(axis=None)
    assert "LSTM needs at least 14" in str(comparison.left_out["lstm"])
    assert comparison.paper_ranking_holds is None
    with pytest.raises(UserError, match="LSTM needs"):
        _ = results[-1].mae


def test_models_are_scored_on_common_targets(surge):
    naive, linear = backtest(surge, "naive"), backtest(surge, "linear", origins=surge.index[60:70])
    table = compare([naive, linear]).table
    same_days = backtest(surge, "naive", origins=surge.index[60:70]).mae
    assert table["mae"].tolist() == pytest.approx([same_days, linear.mae])
    assert table["skill"].tolist() == pytest.approx([0, 1 - linear.mae / same_days])


def test_backtests_of_different_horizons_are_refused(surge):
    with pytest.raises(UserError, match="same horizon"):
        compare([backtest(surge, "naive", 3), backtest(surge, "linear", 4)])


def test_on_a_constant_series_nothing_beats_the_last_value(dated):
    comparison = compare(backtest(dated([3.0] * 20), model, 2) for model in COMPARED)
    assert comparison.nothing_beats_last_value
    assert set(comparison.best.values()) == {"naive"}


@pytest.mark.parametrize(("spike", "holds"), [(0.2, True), (0.02, False)])
def test_the_papers_ranking_is_judged_among_its_own_models(spike, holds, surge):
    base = backtest(surge, "naive")
    errors = dict.fromkeys(PAPER_MODELS, 0.1) | {"auto": 0, "linear": 0.02}
    errors["holt_winters_multiplicative"] = np.r_[spike, np.zeros(29)]
    comparison = compare(
        replace(base, model=model, forecasts=base.forecasts.assign(forecast=base.forecasts["actual"] + error))
        for model, error in errors.items()
    )
    assert comparison.paper_ranking_holds is holds
    assert set(comparison.best.values()) == {"auto"}
    assert not comparison.nothing_beats_last_value
