"""What a decision-maker asks of each material: how high, which way, and what next."""

from dataclasses import dataclass
from functools import cached_property

import pandas as pd

from emdi_core.forecast import forecast_demand, forecast_total
from emdi_core.index.calendar import OBSERVED, calendar_of
from emdi_core.index.demand import DemandIndex, tally_of
from emdi_core.messages import Message, UserError
from emdi_core.settings import Settings
from emdi_core.sums.study import Study
from emdi_core.trend import RecentChange, find_surges, recent_change
from emdi_core.trend.recent import FEWEST_POSTS

_ALERT_LASTS = 2  # periods


@dataclass(frozen=True)
class Outlook:
    """The mean load up to `period` as a change on the recent mean, with its 80% band.

    One period's forecast is a median, which lies below a spiky series' mean and would always read "less".
    """

    period: pd.Timestamp
    change: float
    low: float
    high: float

    @property
    def is_clear(self) -> bool:
        return self.low > 0 or self.high < 0


@dataclass(frozen=True)
class Situation:
    index: DemandIndex

    @cached_property
    def recent(self) -> RecentChange:
        return recent_change(self.index.load, self.index.posts)

    @property
    def level(self) -> float:
        """The recent mean load. Unlike the index, it is on one scale for all materials."""
        return self.recent.recent or 0.0

    @cached_property
    def recent_posts(self) -> int:
        return self._recently(self.index.posts)

    @cached_property
    def recent_need_posts(self) -> int:
        return self._recently(self.index.tally.need_posts)

    @property
    def too_few_posts(self) -> bool:
        return self.recent_posts < FEWEST_POSTS

    @cached_property
    def surges(self) -> pd.DataFrame:
        """Provisional periods at the end are judged too: a surge should not wait for the day to end."""
        table = self.index.table
        judged = (table["status"] == OBSERVED) | ~table.index.isin(self.index.load.index)
        return find_surges(
            table["load"].where(judged), table["posts"], table["collected"], self.index.calendar.measure
        )

    @cached_property
    def alert(self) -> pd.Timestamp | None:
        """The latest surge, if it is in the last observed periods or after them."""
        latest = self.surges["alert"].iloc[max(len(self.index.load) - _ALERT_LASTS, 0) :]
        return latest[latest].last_valid_index()

    @property
    def state(self) -> str:
        """surge, rising, falling, steady or unknown. An alert outranks any trend word."""
        if self.alert is not None:
            return "surge"
        # Few posts after many is a fall; few posts otherwise is too little to go by.
        return "unknown" if self.too_few_posts and self.recent.verdict != "falling" else self.recent.verdict

    @cached_property
    def forecast(self) -> pd.DataFrame | Message:
        """The recommended forecast, or why there is none."""
        settings = self.index.settings
        try:
            return forecast_demand(self.index.load, settings.horizon, scale=settings.scale)
        except UserError as error:
            return error.message

    @cached_property
    def outlook(self) -> Outlook | None:
        if self.too_few_posts or not self.level or isinstance(self.forecast, Message):
            return None
        horizon = self.index.settings.horizon
        total = forecast_total(self.index.load, horizon)
        changes = (float(total.quantile(q)[-1] / horizon / self.level - 1) for q in (0.5, 0.1, 0.9))
        return Outlook(total.periods[-1], *changes)

    def _recently(self, counts: pd.Series) -> int:
        observed = self.index.load.dropna().index
        return (
            int(counts[observed[observed > observed[-1] - self.recent.window]].sum()) if len(observed) else 0
        )


def build_board(study: Study, settings: Settings | None = None) -> list[Situation]:
    """Every material that is mentioned, the highest recent load first; those with too few posts come last."""
    settings = settings or Settings()
    study = study.with_keywords(settings.keywords)
    calendar = calendar_of(study, settings)
    tallies = (tally_of(study, material, calendar, settings.need_only) for material in study.materials)
    board = [Situation(DemandIndex(tally, settings)) for tally in tallies if tally.sums["posts"].any()]
    return sorted(board, key=lambda situation: (situation.too_few_posts, -situation.level))
