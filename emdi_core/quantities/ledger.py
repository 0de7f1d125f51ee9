"""Checks a ledger and lays it beside the load."""

import numpy as np
import pandas as pd

from emdi_core.messages import Message, UserError
from emdi_core.periods import period_of


def beside(ledger: pd.Series, calendar: pd.DatetimeIndex) -> pd.Series:
    """The ledger on the load's calendar. Later entries are dropped, so that a replay cannot see ahead."""
    entries = _entries(ledger)
    if entries.empty:
        return pd.Series(np.nan, calendar)
    starts, times = calendar.tz_localize(None), pd.DatetimeIndex(entries.index).tz_localize(None)
    step = period_of(starts).step
    # Weekly totals read as one day's would make every order seven times too large.
    too_coarse = len(times) > 3 and period_of(times).step > step
    if too_coarse or times.has_duplicates or ((times - starts[0]) % step != pd.Timedelta(0)).any():
        raise UserError(
            "The ledger is not on the same periods as the load. Give one total for each period, "
            "dated by its start, or choose the ledger's period for the index."
        )
    return entries.set_axis(times).reindex(starts).set_axis(calendar)


def ledger_notes(ledger: pd.Series, used: pd.Series) -> tuple[Message, ...]:
    """What a reader must be told about entries that are missing or were not used."""
    notes = []
    if missing := int(used.loc[used.first_valid_index() :].isna().sum()):
        notes.append(
            Message(
                "Periods with no ledger entry ({count}) count as unknown. Where there was none, write 0.",
                count=missing,
            )
        )
    if ledger.dropna().index.max().tz_localize(None) > used.index[-1].tz_localize(None):
        notes.append(
            Message(
                "The plan starts where the posts end, and later ledger entries are not used. "
                "Give the stock as it was then, or add newer posts."
            )
        )
    return tuple(notes)


def _entries(ledger: pd.Series) -> pd.Series:
    if not isinstance(ledger, pd.Series) or not isinstance(ledger.index, pd.DatetimeIndex):
        raise UserError(
            "Give the ledger as one pandas Series with a date for each entry. Sum its columns first."
        )
    given = ledger.dropna().sort_index()
    units = pd.to_numeric(given, errors="coerce").astype(float)
    wrong = given[~units.between(0, np.inf, inclusive="left")]
    if len(wrong):
        raise UserError(
            "The ledger's entry for {period} is {value}. Give a number, 0 or more, or leave it empty.",
            period=str(wrong.index[0]),
            value=wrong.iloc[0],
        )
    return units
