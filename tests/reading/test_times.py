import datetime as dt
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from emdi_core.messages import UserError
from emdi_core.posts import NeedsOption, ReadOptions

seeded = settings(derandomize=True, deadline=None, max_examples=40)
moments = st.datetimes(dt.datetime(2002, 1, 1), dt.datetime(2036, 1, 1)).map(
    lambda t: t.replace(microsecond=0)
)


def table(*times):
    return "time\ttext\n" + "".join(f"{time}\t口罩\n" for time in times)


def test_spellings_mixed_in_one_file(read):
    spellings = [
        "2020-02-01T15:04", "2020/2/1 15:04:00", "2020.2.1 15:04", "2020年2月1日 15:04 来自 iPhone 11",
        "2020年02月01日15时04分",
        "20年2月1日 15:04", "2020/2/1 下午3:04", "2020-02-01 3:04 PM", "202002011504",
        "2020-02-01 星期六 15:04", "Sat Feb 01 15:04:00 +0800 2020", "Sat, 01 Feb 2020 15:04:00 GMT",
        "3:04 PM · Feb 1, 2020", "February 1st, 2020 at 3:04 p.m.", "01-Feb-20 15:04", "43862.62777778",
        "1580540640", "1580540640000", "1580540640.0", "20200201T150400Z", "2020-02-01T15:04:00.123-05:00",
        "２０２０－０２－０１ １５:０４",
        "发布于 2020-02-01 15:04 北京", "2020-02-01 15:04:00 CST",
    ]  # fmt: skip
    reader = read(table(*spellings))
    assert reader.set_aside == []
    assert dict(zip(spellings, reader.times, strict=True)) == dict.fromkeys(spellings, "2020-02-01 15:04:00")


def test_days_and_twelve_o_clock(read):
    cells = [
        "20200201",
        "43862",
        "1 Feb 2020",
        "2020-02-01 12:00 AM",
        "2020/2/1 上午12:00",
        "2020-01-31 24:00",
    ]
    assert read(table(*cells)).times == ["2020-02-01 00:00:00"] * 6
    assert read(table("2020-02-01 12:30 PM", "2020-02-01 中午12:30")).times == ["2020-02-01 12:30:00"] * 2


def test_what_is_not_a_time_is_set_aside(read):
    cells = [
        "2019-02-29",
        "2020-13-01",
        "2020-02-01 25:00",
        "2020-02-01 10.30",
        "2020-02-011",
        "10:30",
        "2020",
    ]
    cells += ["1.58049E+12", "0", "", "口罩", "3周前", "2020-02", "2020年2月1日 1030", "1900-01-01", "13-45"]
    reader = read(table("2020-02-01", *cells))
    assert reader.times == ["2020-02-01 00:00:00"]
    assert len(reader.set_aside) == len(cells)


FORMS = [
    "{:%Y-%m-%d %H:%M:%S}",
    "{0.year}/{0.month}/{0.day} {0.hour}:{0:%M:%S}",
    "{0.year}年{0.month}月{0.day}日 {0:%H:%M:%S} 来自 网页",
    "{:%a %b %d %H:%M:%S +0000 %Y}",
    "{:%d %B %Y, %I:%M:%S %p}",
    "{:%Y%m%d%H%M%S}",
]


@seeded
@given(st.lists(st.tuples(moments, st.sampled_from(FORMS)), min_size=1))
def test_every_spelling_reads_back(read, spelled):
    assert read(table(*(form.format(t) for t, form in spelled))).column("time") == [t for t, _ in spelled]


@seeded
@given(moments, st.integers(-48, 56), st.sampled_from(["Asia/Shanghai", "America/New_York", "UTC"]))
def test_zones_and_epochs_convert_as_zoneinfo_does(read, time, quarters, zone):
    zoned = time.replace(tzinfo=dt.timezone(dt.timedelta(minutes=15 * quarters)))
    local = zoned.astimezone(ZoneInfo(zone)).replace(tzinfo=None)
    cells = table(zoned.isoformat(), int(zoned.timestamp()), time)
    assert read(cells, timezone=zone).column("time") == [local, local, time]


@seeded
@given(st.text("0129-/:. 年月日TZ+前天apm", max_size=20))
def test_any_cell_is_read_or_accounted_for(read, cell):
    try:
        report = read(table("2020-02-01", cell), collected_at="2020-02-03T10:00").report
    except NeedsOption as refusal:
        assert refusal.option == "date_order"
    else:
        assert report.rows_read == 2


def test_relative_times_count_back_from_collection(read):
    cells = table("刚刚", "30秒前", "3小时前", "2h", "昨天 23:50", "前天", "12-31", "1月1日 08:00")
    assert read(cells, collected_at="2020-01-01T01:00").times == [
        "2020-01-01 01:00:00", "2020-01-01 00:59:30", "2019-12-31 22:00:00", "2019-12-31 23:00:00",
        "2019-12-31 23:50:00", "2019-12-30 00:00:00", "2019-12-31 00:00:00", "2020-01-01 08:00:00",
    ]  # fmt: skip


def test_a_rows_own_crawl_time_resolves_it(read):
    assert read("time,text,crawl_time\n3小时前,a,2020-02-01 01:00\n").times == ["2020-01-31 22:00:00"]


@pytest.mark.parametrize(
    ("cell", "given_options", "option"),
    [
        ("02-01", {}, "year"),
        ("昨天", {"year": 2020}, "collected_at"),
        ("4分钟前", {"collected_at": "2020-02-03"}, "collected_at"),
        ("1/2/2020", {}, "date_order"),
        ("20-02-01 10:00", {}, "date_order"),
    ],
)
def test_nothing_missing_is_guessed(read, cell, given_options, option):
    with pytest.raises(NeedsOption, match=f"line 3.*--{option.replace('_', '-')}") as refusal:
        read(table("2020-02-01", cell), **given_options)
    assert refusal.value.option == option


def test_one_year_for_december_and_january_is_noted(read):
    assert "New Year" in read(table("12-31", "01-01"), year=2020).notes


def test_a_date_far_down_settles_day_and_month(read, tiny_blocks):
    assert read(table(*["01/02/2020"] * 20, "13/02/2020")).times[0] == "2020-02-01 00:00:00"
    assert read(table(*["1/2/20"] * 20, "2/13/20")).times[0] == "2020-01-02 00:00:00"
    assert read(table("20-2-1"), date_order="ymd").times == ["2020-02-01 00:00:00"]


def test_contradicting_dates_are_refused(read, tiny_blocks):
    both = table("13/02/2020", *["01/02/2020"] * 20, "02/13/2020")
    with pytest.raises(NeedsOption, match=r"line 23.*another order"):
        read(both)
    assert [line for line, _ in read(both, date_order="dmy").set_aside] == [23]
    with pytest.raises(NeedsOption, match="mdy, not dmy"):
        read(table("02/01/2020", "02/13/2020"), date_order="dmy")


def test_crawl_time_is_on_the_clock_of_the_post(read):
    cells = "time,text,crawl_time\n2020-02-01T00:00Z,a,1580518800\n"
    cells += "2020-02-01 08:00,b,1580518800\n2020-02-01,c,?\n"
    assert [time and time.hour for time in read(cells).column("crawled_at")] == [1, 9, None]
    assert [time and time.hour for time in read(cells, timezone="+08:00").column("crawled_at")] == [
        9,
        9,
        None,
    ]


@pytest.mark.parametrize(
    "options",
    [{"year": 20}, {"date_order": "x"}, {"timezone": "Mars"}, {"timezone": "Asia"}, {"timezone": "+99"},
     {"collected_at": "today"}, {"encoding": "hex"}, {"columns": (("when", "x"),)}],
)  # fmt: skip
def test_bad_options_name_their_flag(options):
    with pytest.raises(UserError, match="--" + next(iter(options)).replace("_", "-").removesuffix("s")):
        ReadOptions(**options)
