import numpy as np
import pandas as pd
import pytest

from emdi_core.drill import simulate
from emdi_core.messages import UserError


@pytest.fixture(scope="module")
def drill():
    return simulate()


def test_posts_fill_every_day_and_are_marked_simulated(drill):
    posts = drill.posts
    assert list(posts) == ["id", "time", "text", "likes", "shares", "comments", "simulated"]
    assert 40_000 < len(posts) < 60_000
    assert posts["id"].is_unique
    assert posts["id"][123] == "drill-0-000123"
    assert posts["simulated"].all()
    assert list(posts["time"].dt.normalize().unique()) == list(pd.date_range("2019-12-01", "2020-04-30"))
    assert (posts["time"] == posts["time"].dt.floor("min")).all()


def test_texts_are_varied_and_fully_composed(drill):
    texts = drill.posts["text"]
    assert texts.nunique() > 20_000
    assert not texts.str.contains("[{}]").any()
    assert 0.02 < texts.str.isascii().mean() < 0.1
    assert texts.str.contains("13800000000").any()
    assert texts.str.contains("@演练").any()


def test_engagement_is_heavy_tailed(drill):
    likes = drill.posts["likes"]
    assert likes.nlargest(len(likes) // 100).sum() > 0.25 * likes.sum()


def test_a_seed_gives_one_drill_and_seeds_differ(drill):
    again, other = simulate(0), simulate(1)
    pd.testing.assert_frame_equal(again.posts, drill.posts)
    pd.testing.assert_frame_equal(again.ledger, drill.ledger)
    assert other.demand["masks"].idxmax() != drill.demand["masks"].idxmax()


@pytest.mark.parametrize("seed", [0, 1, 2])
def test_the_ledger_follows_true_demand_by_the_planted_lag(seed):
    drill = simulate(seed)
    ledger, demand = drill.ledger.sum(axis=1), drill.demand["masks"]
    agreement = [np.log(ledger).diff().corr(np.log(demand).diff().shift(lag)) for lag in range(10)]
    assert np.argmax(agreement) == drill.lag
    assert (ledger / demand.shift(drill.lag)).mean() == pytest.approx(1, abs=0.04)


@pytest.mark.parametrize("seed", [-1, 1.5, "one"])
def test_a_bad_seed_is_explained(seed):
    with pytest.raises(UserError, match="whole number, 0 or more"):
        simulate(seed)
