import math

import pytest

from emdi_core.files import find_files
from emdi_core.messages import UserError
from emdi_core.posts import NeedsOption, ReadOptions, read_reference

LEDGER = """物资发放台账,,,,,
序号,发放日期,领用单位,N95口罩,外科口罩,合计
1,2020年3月2日,一院,"1,200",,1200
2,2020年3月1日,二院,1.5万,30.5,15030.5
3,2020年3月2日,三院,300只,,300
4,2020年3月3日,四院,若干,1,1
,2020年3月2日,小计,1500,,1500
合计,,,16500,30.5,16530.5
"""


def reference(content, columns=None, encoding="utf-8", **options):
    return read_reference(
        find_files([("a.csv", content.encode(encoding))])[0], ReadOptions(**options), columns
    )


def test_a_ledger_from_chinese_excel():
    result = reference(LEDGER, encoding="gbk")
    assert [str(day.date()) for day in result.table.index] == ["2020-03-01", "2020-03-02"]
    assert list(result.table) == ["N95口罩", "外科口罩"]
    assert result.table["N95口罩"].tolist() == [15_000, 1500]
    assert result.table["外科口罩"].iloc[0] == 30.5
    assert math.isnan(result.table["外科口罩"].iloc[1])
    assert (result.report.good, result.report.blank) == (3, 3)
    assert [(row.line, row.value) for row in result.report.set_aside] == [(6, "若干")]


def test_chosen_columns():
    assert reference(LEDGER, ["合计"]).table["合计"].tolist() == [15_030.5, 1500, 1]
    with pytest.raises(UserError, match=r"no column “手套”.*N95口罩"):
        reference(LEDGER, ["手套"])


@pytest.mark.parametrize("header", ["Tag;Masken\n", "", "Date;2020-04-01\ndate;masks\n"])
def test_the_date_column_needs_no_known_name(header):
    table = reference(header + "13.03.2020;1,5\n01.03.2020;2\n", columns=None).table
    assert table.iloc[:, 0].tolist() == [2, 1.5]


def test_options_for_the_columns_of_posts_are_ignored():
    options = ReadOptions(columns=(("time", "when"), ("text", "n")), year=2020)
    table = read_reference(find_files([("a.csv", "日期,n\n3月1日,5\n".encode())])[0], options).table
    assert table["n"].to_dict() == {table.index[0]: 5}


def test_mixed_units_are_noted():
    assert "mixes units" in str(reference("date,n\n2020-03-01,2箱\n2020-03-02,30只\n").report.notes[0])


@pytest.mark.parametrize(
    ("content", "error", "pattern"),
    [
        ("date,n\n3月1日,5\n", NeedsOption, "--year"),
        ("date,who\n2020-03-01,一院\n", UserError, "no column of quantities"),
        ("who,n\n一院,5\n", NeedsOption, "--column time="),
        ("date,n\n2020-03-01,1.234\n2020-03-02,35\n", UserError, "decimals or thousands"),
        ("date,n\n", UserError, "empty"),
        ("", UserError, "empty"),
    ],
)
def test_refusals(content, error, pattern):
    with pytest.raises(error, match=pattern):
        reference(content)
