import numpy as np
import pandas as pd
import pytest

from benchmarks.verdicts_series import dated
from emdi_core.messages import UserError
from emdi_core.validation import align


def index_of(periods, freq):
    return dated(np.zeros(periods), freq).index


def test_days_are_matched_by_date_whatever_their_order_time_or_zone():
    times = pd.to_datetime(["2020-01-09 09:00", "2020-01-05 09:00", "2020-01-07 09:00"])
    for zone in (None, "Asia/Shanghai"):
        aligned = align(pd.Series([3, 1, 2], times.tz_localize(zone)), index_of(4, "D"))
        np.testing.assert_array_equal(aligned, [np.nan, 2, np.nan, 3])


def test_a_change_to_summer_time_leaves_days_as_days():
    days = pd.date_range("2020-03-25", periods=10, tz="Europe/Berlin")
    assert align(pd.Series(range(10), days), days.tz_localize(None)).tolist() == list(range(10))


def test_only_complete_weeks_add_up():
    days = dated(np.arange(31))[2:].drop(pd.Timestamp("2020-01-22"))
    np.testing.assert_array_equal(align(days, index_of(5, "7D")), [np.nan, 70, np.nan, 168, np.nan])


def test_hours_add_up_to_days():
    np.testing.assert_array_equal(align(dated(np.ones(60), "h"), index_of(3, "D")), [24, 24, np.nan])


@pytest.mark.parametrize(("reference", "index"), [("D", "h"), ("7D", "D"), ("MS", "D"), ("MS", "7D")])
def test_a_coarser_reference_is_refused(reference, index):
    with pytest.raises(UserError, match="longer periods than the index"):
        align(dated(np.ones(6), reference), index_of(100, index))


def test_a_reference_needs_dates():
    with pytest.raises(UserError, match="needs a date"):
        align(pd.Series([1, 2, 3]), index_of(3, "D"))
