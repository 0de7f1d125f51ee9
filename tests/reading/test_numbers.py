import math

import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from emdi_core.posts.numbers import parse_counts, parse_decimals

seeded = settings(derandomize=True, deadline=None, max_examples=60)


def counts(*cells):
    return parse_counts(pa.array(cells, pa.string())).tolist()


def test_counts_as_pages_show_them():
    expected = {"1.2万": 12_000, "10万+": 100_000, "3亿": 3e8, "1.2K": 1200, "1.1w": 11_000, "2.5M": 2.5e6}
    expected |= {
        "1,234": 1234,
        "1.234": 1234,
        "1\xa0234": 1234,
        "1.234万": 12_340,
        "1,2K": 1200,
        "1千+": 1000,
    }
    expected |= {"赞[12]": 12, "转发 45": 45, "评论(3)": 3, "12 Likes": 12, "1,234 replies": 1234, "１２": 12}
    expected |= {"3061.0": 3061, "1.2E+04": 12_000, "1,234.00": 1234, '="7"': 7, "100万+": 1e6, "-5": -5}
    expected |= dict.fromkeys(["赞", "转发", "", " ", None, "nan", "-", "0"], 0)
    assert dict(zip(expected, counts(*expected), strict=True)) == expected


@pytest.mark.parametrize(
    "cell", ["1.5", "#DIV/0!", "inf", "好", "1,23,4", "2020-02-01", "4466900000000101", "1 2"]
)
def test_what_is_not_a_count(cell):
    assert counts(cell) == [math.inf]


def test_three_zeros_are_decimals_only_when_every_count_has_them():
    assert counts("12.000", "35") == [12_000, 35]
    assert counts("12.000", "0.000") == [12, 0]


@seeded
@given(st.lists(st.tuples(st.integers(0, 10**9), st.sampled_from(["{}", "{:,}", "{}.0", "赞[{}]", " {}\t"]))))
def test_every_spelling_of_a_count_reads_back(spelled):
    assert counts("1", *(form.format(number) for number, form in spelled))[1:] == [n for n, _ in spelled]


@seeded
@given(st.integers(1, 99_999), st.sampled_from([("万", 1000), ("K", 100), ("亿", 10**7)]))
def test_scaled_counts_are_exact(tenths, scale):
    assert counts(f"{tenths // 10}.{tenths % 10}{scale[0]}") == [tenths * scale[1]]


@seeded
@given(st.text("0123456789.,-+e万k赞[] ٣²", max_size=12) | st.text(max_size=8))
def test_any_cell_gives_a_whole_number_or_is_unreadable(cell):
    [value] = counts(cell)
    assert math.isinf(value) or value == int(value)


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["1.234", "0.5"], [1.234, 0.5]),
        (["1,234", "5"], [1234, 5]),
        (["1,234", "0,5"], [1.234, 0.5]),
        (["1.234,5", "2.000"], [1234.5, 2000]),
        (["1.500", "20"], [1500, 20]),
        (["200只", "1.5万只", "-3"], [200, 15_000, -3]),
    ],
)
def test_the_column_settles_its_decimal_mark(cells, expected):
    assert parse_decimals(pa.array(cells)).tolist() == expected
