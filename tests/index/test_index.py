import math

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from emdi_core import Settings, Situation, UserError, build_board, build_index, read_posts
from tests.helpers import INPUTS, as_upload, daily_posts, posts_on


def index_of(*tables, **chosen):
    return build_index(read_posts(as_upload(pd.concat(tables))), Settings(**{"material": "masks", **chosen}))


def statuses(*tables, **chosen):
    return "".join(status[0] for status in index_of(*tables, **chosen).table["status"])


@pytest.fixture(scope="module")
def worked():
    return read_posts(INPUTS / "worked_example.csv")


def test_the_worked_example(worked):
    default, paper = (
        build_index(worked, Settings(material="masks", scale=s)).table for s in ("auto", "paper")
    )
    assert default["load"].round(6).tolist() == [7.669151, 4.566093, 2.422387]
    assert paper["demand_index"].round(6).tolist() == [0.999533, 0.989709, 0.918519]
    assert default["demand_index"].round(6).tolist() == [0.95, 0.852340, 0.717082]


@settings(derandomize=True, deadline=None, max_examples=20)
@given(st.floats(0, 1), st.floats(0, 1))
def test_four_sums_equal_the_papers_loop_for_any_weights(worked, alpha, part):
    chosen = Settings(material="masks").with_weights(alpha=alpha, beta=(1 - alpha) * part)
    loads = {}
    for post in pd.read_csv(INPUTS / "worked_example.csv").query("text.str.contains('罩')").itertuples():
        counts = post.likes, post.shares, post.comments
        influence = sum(w * math.log(count + 1) for w, count in zip(chosen.weights, counts, strict=True))
        loads[post.time[:10]] = loads.get(post.time[:10], 0) + abs(post.p_positive - 0.5) * (1 + influence)
    assert build_index(worked, chosen).load.tolist() == pytest.approx(list(loads.values()), abs=1e-7)


def test_a_pinned_scale_keeps_published_values_as_days_arrive():
    early, late = (index_of(daily_posts(counts), scale=5).demand for counts in ([4, 6], [4, 6, 25]))
    assert late[:2].tolist() == early.tolist() == pytest.approx([1 / (1 + math.exp(-x / 5)) for x in (2, 3)])


def test_a_day_without_mentions_is_zero_and_a_day_without_posts_is_a_gap():
    table = index_of(daily_posts([3, 0, 0, 3]), posts_on("2020-02-04", 2, "天气")).table
    assert table["status"].tolist() == ["observed", "observed", "gap", "observed"]
    assert table["demand_index"].iloc[1] == 0.5 and table[["load", "demand_index"]].iloc[2].isna().all()


def test_a_collapsed_crawl_is_a_gap_only_where_posts_were_many():
    assert statuses(daily_posts([40, 40, 3, 40])) == "oogo"
    assert statuses(daily_posts([25, 25, 2, 25])) == "oooo"


def test_share_is_chosen_for_a_general_crawl_and_cancels_its_size():
    index = index_of(daily_posts([10, 30, 2]), daily_posts([40, 120, 8], text="天气"))
    assert index.calendar.measure == "share"
    assert index.load.tolist() == pytest.approx([100, 100])
    assert index.table["status"].iloc[-1] == "gap"


def test_total_is_chosen_for_posts_filtered_by_the_users_own_keywords():
    assert index_of(daily_posts([40, 40], text="蜡笔"), keywords="蜡笔").calendar.measure == "total"


def test_a_last_day_that_stopped_at_noon_is_provisional_and_out_of_the_scale():
    index = index_of(daily_posts([48] * 7), posts_on("2020-02-10", 200, hours=(0, 12)))
    assert index.table["status"].iloc[-1] == "provisional"
    assert len(index.load) == 7 and index.demand.max() == pytest.approx(0.95)


def test_a_last_day_is_observed_without_a_week_to_compare_or_when_all_days_stop_then():
    assert statuses(daily_posts([48] * 5), posts_on("2020-02-08", 24, hours=(0, 12))) == "o" * 6
    assert statuses(daily_posts([48] * 9, hours=(0, 12))) == "o" * 9


def test_partial_weeks_are_provisional():
    assert statuses(daily_posts([24] * 21, start="2020-02-05"), period="week") == "poop"
    assert statuses(daily_posts([24] * 14), period="week") == "oo"


def test_an_hour_that_stopped_part_way_is_provisional():
    assert statuses(posts_on("2020-02-03", 620, hours=(0, 10 + 1 / 3)), period="hour") == "o" * 10 + "p"


def test_a_day_crawled_much_younger_than_the_others_is_provisional():
    posts = daily_posts([24] * 6)
    assert statuses(posts.assign(crawl_time="2020-02-09 00:00")) == "ooooop"
    assert statuses(posts.assign(crawl_time=posts["time"].dt.floor("D") + pd.Timedelta(days=1))) == "oooooo"


def test_a_replay_equals_a_run_that_never_had_the_future():
    counts = np.random.default_rng(0).integers(20, 90, 30)
    replay, then = index_of(daily_posts(counts), today="2020-02-20"), index_of(daily_posts(counts[:18]))
    pd.testing.assert_frame_equal(replay.table, then.table)


def test_a_date_range_has_its_own_scale():
    index = index_of(daily_posts([20, 4, 8, 2]), start="2020-02-04", end="2020-02-05")
    assert index.load.tolist() == pytest.approx([2, 4]) and index.demand.iloc[-1] == pytest.approx(0.95)


def test_need_only_leaves_out_advice():
    tables = daily_posts([4], text="我们医院急需口罩"), daily_posts([6], text="出门记得戴口罩")
    assert [index_of(*tables, need_only=only).table["posts"].sum() for only in (False, True)] == [10, 4]


@pytest.mark.parametrize(
    ("chosen", "message"),
    [
        ({"material": "unicorns"}, "Choose one of masks"),
        ({"start": "2021-01-01"}, "runs from 2020-02-01"),
        ({"today": "2019-01-01"}, "runs from 2020-02-01"),
    ],
)
def test_mistakes_are_named(worked, chosen, message):
    with pytest.raises(UserError, match=message):
        build_index(worked, Settings(**chosen))


def test_too_many_periods_are_refused():
    with pytest.raises(UserError, match="longer period"):
        index_of(posts_on("2010-01-01", 5), posts_on("2020-01-01", 5), period="hour")


def test_the_board_ranks_by_load_and_an_alert_outranks_a_fall():
    masks = daily_posts([200] * 28 + [30] * 13 + [400])
    board = build_board(read_posts(as_upload(pd.concat([masks, daily_posts([1] * 42, text="手套")]))))
    assert [(each.index.material.name, each.state) for each in board] == [
        ("masks", "surge"),
        ("gloves", "unknown"),
    ]
    assert board[1].too_few_posts and board[1].outlook is None


def test_the_outlook_of_a_steady_spiky_series_does_not_lean_to_less():
    rng, changes = np.random.default_rng(0), []
    for _ in range(8):
        likes = (np.exp(rng.normal(0, 2.5, 120 * 4)) ** 2).astype(int)
        changes.append(Situation(index_of(daily_posts([4] * 120).assign(likes=likes))).outlook.change)
    assert abs(np.median(changes)) < 0.15
