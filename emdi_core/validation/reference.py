"""Putting a reference series on the index's periods."""

import numpy as np
import pandas as pd

from emdi_core.messages import UserError
from emdi_core.periods import period_of
from emdi_core.trend.series import on_calendar


def align(reference: pd.Series, index: pd.DatetimeIndex) -> pd.Series:
    """The reference's total in each period of `index`; NaN unless it covers the whole period."""
    values, own = on_calendar(reference)
    if values.count() == 0 or len(index) == 0:
        return pd.Series(np.nan, index, name=reference.name)
    period = period_of(index)
    if own.step > period.step:
        raise UserError(
            "The reference series has longer periods than the index. "
            "Choose a longer period for the index, or a more detailed reference."
        )
    # Clock times are compared as written. A value belongs to the period that its date falls in.
    starts, times = index.tz_localize(None), pd.DatetimeIndex(values.index).tz_localize(None)
    owners = starts[0] + (times - starts[0]).floor(period.step)
    totals = values.groupby(owners).sum(min_count=period.step // own.step)
    return pd.Series(totals.reindex(starts).to_numpy(), index, name=reference.name)
