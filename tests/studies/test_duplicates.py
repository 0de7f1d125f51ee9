from itertools import permutations

import pandas as pd
import pytest

from emdi_core import UserError, read_posts
from emdi_core.sums.account import Rows
from tests.helpers import FIRST_ID, INPUTS, as_upload, posts_on, random_posts, same_sums


def kept(*tables):
    return read_posts([as_upload(table, f"{n}.csv") for n, table in enumerate(tables)]).rows.kept


def all_posts(study):
    return study.posts("any", pd.Timestamp("2000"), pd.Timestamp("2100"))


def test_the_copy_with_most_engagement_stays_as_pandas_would_choose():
    posts = random_posts(1, 600, ids=150)
    study, counts = read_posts(as_upload(posts)), ["likes", "shares", "comments"]
    best = posts[counts].sum(axis=1).groupby(posts["id"]).max()
    assert sorted(all_posts(study)[counts].sum(axis=1)) == sorted(best)
    assert study.rows == Rows(600, len(best), 600 - len(best), 0, 0)


def test_ties_do_not_depend_on_the_order_of_files():
    files = [as_upload(random_posts(seed, 100, ids=40), f"{seed}.csv") for seed in range(3)]
    first, *others = (read_posts(list(order)) for order in permutations(files))
    assert all(same_sums(first, other) for other in others)


def test_row_numbers_neither_merge_different_posts_nor_hide_the_same_ones():
    monday, tuesday = (posts_on(day, 3, id=[1, 2, 3]) for day in ("2020-02-03", "2020-02-04"))
    assert kept(monday, tuesday) == 6
    assert kept(monday, monday.assign(id=[7, 8, 9])) == 3


def test_alike_posts_are_one_unless_an_author_or_a_short_id_tells_them_apart():
    alike = posts_on("2020-02-03", 3, hours=(0, 0)).assign(text="求口罩")
    assert kept(alike) == 1
    assert kept(alike.assign(author=["a", "b", "a"])) == 2
    assert kept(alike.assign(id=[1, 2, 2]), alike.assign(id=[5, 6, 6])) == 2


def test_ids_are_text():
    assert kept(posts_on("2020-02-03", 3, id=["IsAb1", "isab1", "0IsAb1"])) == 3
    assert kept(posts_on("2020-02-03", 2, id=[2**62 + 1, 2**62 + 2])) == 2


def test_a_file_and_its_excel_copy_with_rounded_ids_count_once():
    assert same_sums(
        read_posts([INPUTS / "clean.csv", INPUTS / "excel_gb18030.csv"]), read_posts(INPUTS / "clean.csv")
    )


def test_a_stray_date_is_set_aside_with_its_line():
    study = read_posts(as_upload(pd.concat([posts_on("2020-02-03", 20), posts_on("2012-02-03", 1)])))
    assert study.rows == Rows(21, 20, 0, 0, 1)
    assert study.set_aside[["file", "line"]].to_numpy().tolist() == [["posts.csv", 22]]


def test_a_file_refused_at_its_end_replaces_nothing():
    good = posts_on("2020-02-03", 5, id=range(FIRST_ID, FIRST_ID + 5))
    bad = pd.concat([good.assign(likes=99), posts_on("2020-02-04", 30, likes=-1)])
    files = [as_upload(good, "good.csv"), as_upload(bad, "bad.csv")]
    study = read_posts(files, skip_refused=True)
    assert list(study.report.refused) == ["bad.csv"] and all_posts(study)["likes"].tolist() == [0] * 5
    with pytest.raises(UserError, match=r"bad\.csv"):
        read_posts(files)
