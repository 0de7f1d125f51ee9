"""Putting a reference series on the index's periods."""

import numpy as np
import pandas as pd

from emdi_core.messages import UserError
from emdi_core.periods import on_calendar, period_of


def align(reference: pd.Series, index: pd.DatetimeIndex) -> pd.Series:
    """The reference's total in each period of `index`; NaN unless it covers the whole period."""
    if len(reference) == 0 or len(index) == 0:
        return pd.Series(np.nan, index, name=reference.name)
    values, own = on_calendar(reference)
    # Clock times are compared as written, whatever their zones.
    starts, times = index.tz_localize(None), pd.DatetimeIndex(values.index).tz_localize(None)
    period = period_of(starts) if len(starts) > 1 else own
    if own.step > period.step or _is_monthly(reference):
        raise UserError(
            "The reference series has longer periods than the index. "
            "Choose a longer period for the index, or a more detailed reference."
        )
    owners = starts[0] + (times - starts[0]).floor(period.step)
    totals = values.groupby(owners).sum(min_count=period.step // own.step)
    return pd.Series(totals.reindex(starts).to_numpy(), index, name=reference.name)


def _is_monthly(reference: pd.Series) -> bool:
    """Months and fortnights pass for days or weeks with gaps, but each value is a total of many."""
    return len(reference) > 2 and reference.index.sort_values().diff().min() > pd.Timedelta(weeks=1)
