import pandas as pd
import pytest

from emdi_core import Settings, build_index, read_posts
from emdi_core.evidence.posts import period_posts
from emdi_core.evidence.words import words_of
from emdi_core.masking import mask
from tests.helpers import as_upload, daily_posts, posts_on

DAY = pd.Timestamp("2020-02-07")


@pytest.mark.parametrize(
    "private",
    [
        "13800000001",
        "138 0000 0001",
        "+86 138-0000-0001",
        "１３８０００００００１",
        "027-80000001",
        "(555) 010-0199",
        "80000001",
        "42010019900101000X",
        "20200201123",
    ],
)
def test_numbers_are_hidden(private):
    assert mask(f"联系{private}，谢谢") == "联系•••，谢谢"


def test_names_and_addresses_are_hidden():
    assert mask("//@某用户_1:转给 ＠some.one 和 mail.me@example.org") == "//@•••:转给 @••• 和 @•••"


@pytest.mark.parametrize(
    "text",
    ["2020-02-01 10:30 到货", "2020.2.1-2020.2.10", "N95口罩5000只", "捐了1000000只", "crawl_20200201.csv"],
)
def test_dates_and_amounts_stay(text):
    assert mask(text) == text


@pytest.fixture(scope="module")
def rumour():
    copies = posts_on(DAY, 10).assign(text=[f"听说口罩工厂停产 http://t.cn/{n}" for n in range(10)])
    loud = posts_on(DAY, 1, "求口罩，电话13800000001，", likes=1000, p_positive=0.1)
    study = read_posts(as_upload(pd.concat([daily_posts([20] * 5, text="出门戴口罩"), copies, loud])))
    return study, build_index(study, Settings(material="masks"))


def test_the_heaviest_posts_and_the_share_of_copies(rumour):
    found, load = period_posts(*rumour, DAY), rumour[1].load[DAY]
    top = found.heaviest.iloc[0]
    assert (top["text"], top["S"]) == ("求口罩，电话•••， 0", pytest.approx(0.4 * (1 + 0.3 * 6.908755)))
    assert (found.copies, found.copied_share) == (10, pytest.approx(5 / load))


def test_the_words_that_set_a_day_apart(rumour):
    day = words_of(*rumour, DAY)
    assert (day.sampled, day.posts["口罩"]) == (31, 31)
    assert set(day.apart_from(words_of(*rumour)).index) == {"听说", "工厂", "停产"}
