"""Every period in the range, with the measure in force and how far each period can be trusted."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from emdi_core.limits import MAX_PERIODS
from emdi_core.messages import UserError
from emdi_core.periods import PERIODS, Period
from emdi_core.settings import Settings
from emdi_core.sums.study import Study
from emdi_core.sums.sums import ANY, LISTED, SLOT

OBSERVED, GAP, PROVISIONAL = "observed", "gap", "provisional"
ENOUGH_POSTS = 30
_DAY = PERIODS["day"]
_EARLIER_PERIODS, _RECENT_PERIODS = 7, 28
_YOUNG_MINUTES = 24 * 60


@dataclass(frozen=True)
class Calendar:
    period: Period
    measure: str  # "total" or "share"
    collected: pd.Series
    status: pd.Series
    stop: pd.Timestamp  # nothing from this time on is counted

    def span(self, period: pd.Timestamp | None = None) -> tuple[pd.Timestamp, pd.Timestamp]:
        """The start of one period, or of the whole range, and the time just after it."""
        if period is None:
            return self.collected.index[0], self.stop
        return period, min(period + self.period.step, self.stop)

    def by_period(self, hourly: pd.DataFrame) -> pd.DataFrame:
        """Sums on a time index, added up into these periods."""
        return _add_up(hourly[hourly.index < self.stop], self.period, self.collected.index)


def calendar_of(study: Study, settings: Settings) -> Calendar:
    period, slots = PERIODS[settings.period], study.sums.collection.set_index("time")
    last_day = min(filter(None, (settings.end, settings.today, slots.index[-1].date())))
    stop = pd.Timestamp(last_day) + _DAY.step
    known = slots[slots.index < stop]
    if known.empty or pd.Timestamp(settings.start or last_day) >= stop:
        raise UserError(
            "No posts lie in these dates. The data runs from {first} to {last}; choose dates within it.",
            first=slots.index[0].date(),
            last=slots.index[-1].date(),
        )
    ends = period.floor(pd.DatetimeIndex([known.index[0], min(slots.index[-1], stop - SLOT)]))
    start = max(ends[0], period.floor(pd.DatetimeIndex([settings.start or ends[0]]))[0])
    _require_few_enough(start, ends[1], period)
    # Periods before the range still say what a normal period looks like.
    first = max(ends[0], start - _RECENT_PERIODS * period.step)
    totals = _add_up(known, period, pd.date_range(first, ends[1], freq=period.step, name="period", unit="s"))
    measure = _measure(study, settings, known, totals["collected"])
    gap = _is_gap(totals["collected"], measure)
    provisional = _is_young(totals) | _is_partial(known["collected"], period, totals.index)
    status = pd.Series(np.select([gap, provisional], [GAP, PROVISIONAL], OBSERVED), totals.index)
    return Calendar(period, measure, totals["collected"][start:], status[start:], stop)


def _add_up(sums: pd.DataFrame, period: Period, periods: pd.DatetimeIndex) -> pd.DataFrame:
    places = (sums.index.to_numpy() - periods[0].to_datetime64()) // period.step.to_timedelta64()
    totals = sums.groupby(places).sum().reindex(range(len(periods)), fill_value=0)
    return totals.set_axis(periods)


def _require_few_enough(first: pd.Timestamp, last: pd.Timestamp, period: Period) -> None:
    if (count := (last - first) // period.step + 1) > MAX_PERIODS:
        raise UserError(
            "From {first} to {last} there are {count:,} periods, and the limit is {most:,}. "
            "Choose a longer period or a shorter date range.",
            first=first.date(),
            last=last.date(),
            count=count,
            most=MAX_PERIODS,
        )


def _measure(study: Study, settings: Settings, slots: pd.DataFrame, collected: pd.Series) -> str:
    if settings.measure != "auto":
        return settings.measure
    if settings.material == ANY and not settings.keywords:
        return "total"
    listed = study.mentions(LISTED)["posts"]
    mostly_unmatched = listed[listed.index <= slots.index[-1]].sum() < slots["collected"].sum() / 2
    return "share" if mostly_unmatched and collected.median() >= ENOUGH_POSTS else "total"


def _is_gap(collected: pd.Series, measure: str) -> pd.Series:
    usual = collected.shift().rolling(_EARLIER_PERIODS, min_periods=1).median()
    collapsed = (usual >= ENOUGH_POSTS) & (collected < usual / 10)
    return collapsed | (collected < (ENOUGH_POSTS if measure == "share" else 1))


def _is_young(totals: pd.DataFrame) -> pd.Series:
    """Crawled far sooner after posting than the earlier periods were, so that its likes are still to come."""
    age = (totals["age_minutes"] / totals["aged"]).where(totals["aged"] > totals["collected"] / 2)
    return (age < _YOUNG_MINUTES) & (age < age.shift().expanding(3).median() / 3)


def _is_partial(slots: pd.Series, period: Period, periods: pd.DatetimeIndex) -> np.ndarray:
    partial = np.zeros(len(periods), bool)
    if period.step > _DAY.step:
        partial[0] = slots.index[0] >= periods[0] + _DAY.step
        partial[-1] |= slots.index[-1] < periods[-1] + period.step - _DAY.step or _stopped_early(slots, _DAY)
    else:
        partial[-1] = slots.index[-1] >= periods[-1] and _stopped_early(slots, period)
    return partial


def _stopped_early(slots: pd.Series, period: Period) -> bool:
    """Whether earlier periods went on well past the last one's final post, by more than chance explains."""
    starts = period.floor(slots.index)
    recent = starts >= starts[-1] - _RECENT_PERIODS * period.step
    slots, starts = slots[recent], starts[recent]
    later = slots.where(slots.index - starts > slots.index[-1] - starts[-1], 0)
    posts = slots.groupby(starts).sum()
    if len(posts) <= _EARLIER_PERIODS:
        return False
    usually_later = (later.groupby(starts).sum() / posts).iloc[:-1].quantile(0.25)
    # Either the period's own posts, or the number that a usual period would still bring, can show it.
    chance = min((1 - usually_later) ** posts.iloc[-1], np.exp(-usually_later * posts.iloc[:-1].median()))
    return bool(usually_later >= 0.05 and chance < 0.01)
