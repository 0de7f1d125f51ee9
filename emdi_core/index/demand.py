"""One material's load and demand index, period by period."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import pandas as pd

from emdi_core.index.calendar import GAP, OBSERVED, Calendar, calendar_of
from emdi_core.index.formulas import PARTS, Weights, resolve_scale, to_index, weigh
from emdi_core.materials import Material
from emdi_core.messages import UserError
from emdi_core.settings import Settings
from emdi_core.sums.study import Study
from emdi_core.sums.sums import ANY, UNIT

EVERY_POST = Material(ANY, "All posts", "全部帖子", ())


@dataclass(frozen=True)
class Tally:
    """What the index needs of the posts. It does not depend on the weights or the scale."""

    material: Material
    calendar: Calendar
    sums: pd.DataFrame  # posts, tones and the four parts; of stated need only, if so set
    need_posts: pd.Series

    @cached_property
    def per_post(self) -> pd.Series:
        """What one post adds under the measure; NaN in a gap."""
        collected = self.calendar.collected.where(self.calendar.status != GAP)
        return (1000 if self.calendar.measure == "share" else collected) / collected

    @cached_property
    def parts(self) -> pd.DataFrame:
        return self.sums[PARTS].mul(self.per_post * UNIT, axis=0)

    def settled(self, values: pd.Series | pd.DataFrame) -> pd.Series | pd.DataFrame:
        """Up to the last observed period, and missing wherever a period is not observed."""
        observed = self.calendar.status == OBSERVED
        return values.where(observed, axis=0)[observed[::-1].cummax()[::-1]]


@dataclass(frozen=True)
class DemandIndex:
    tally: Tally
    settings: Settings

    def reweighted(self, weights: Weights) -> "DemandIndex":
        return replace(self, settings=replace(self.settings, **weights._asdict()))

    @property
    def material(self) -> Material:
        return self.tally.material

    @property
    def calendar(self) -> Calendar:
        return self.tally.calendar

    @cached_property
    def load(self) -> pd.Series:
        """X of the observed periods: what trends, forecasts and validation read."""
        return self.tally.settled(weigh(self.tally.parts, self.settings.weights)).rename("load")

    @cached_property
    def scale(self) -> float:
        # With no observed period, provisional ones are all there is to scale by.
        load = self.load if len(self.load) else weigh(self.tally.parts, self.settings.weights)
        return resolve_scale(load, self.settings.scale)

    @cached_property
    def demand(self) -> pd.Series:
        """D of the observed periods."""
        return to_index(self.load, self.scale).rename("demand_index")

    @property
    def parts(self) -> pd.DataFrame:
        """The four sums of the observed periods, from which any weights give a load."""
        return self.tally.settled(self.tally.parts)

    @property
    def posts(self) -> pd.Series:
        return self.tally.sums["posts"].iloc[: len(self.load)]

    @property
    def counts(self) -> pd.Series:
        """The plain count of posts, under the same measure as the load."""
        return self.tally.settled(self.tally.sums["posts"] * self.tally.per_post)

    @cached_property
    def table(self) -> pd.DataFrame:
        """Every period, provisional ones and gaps included."""
        load = weigh(self.tally.parts, self.settings.weights)
        return pd.DataFrame(
            {
                "collected": self.calendar.collected,
                "posts": self.tally.sums["posts"],
                "load": load,
                "demand_index": to_index(load, self.scale),
                "status": self.calendar.status,
            }
        )


def build_index(study: Study, settings: Settings | None = None) -> DemandIndex:
    """Algorithm 1."""
    settings = settings or Settings()
    study = study.with_keywords(settings.keywords)
    calendar = calendar_of(study, settings)
    return DemandIndex(
        tally_of(study, material_of(study, settings, calendar), calendar, settings.need_only), settings
    )


def tally_of(study: Study, material: Material, calendar: Calendar, need_only: bool) -> Tally:
    hourly = study.mentions(material.name)
    hourly = hourly.assign(need_posts=hourly["posts"] * hourly["need"])
    sums = calendar.by_period((hourly[hourly["need"]] if need_only else hourly).drop(columns="need"))
    return Tally(material, calendar, sums.drop(columns="need_posts"), sums["need_posts"])


def material_of(study: Study, settings: Settings, calendar: Calendar) -> Material:
    if name := "custom" if settings.keywords else settings.material:
        return material_named(study.materials, name)
    mentions = study.sums.mentions
    posts = mentions[mentions["time"] < calendar.stop].groupby("material")["posts"].sum()
    return max(study.materials, key=lambda material: posts.get(material.name, 0))


def material_named(materials: Sequence[Material], name: str) -> Material:
    choices = {material.name: material for material in (*materials, EVERY_POST)}
    if name not in choices:
        raise UserError(
            "There is no material named “{name}”. Choose one of {names}, or give your own keywords.",
            name=name,
            names=", ".join(choices),
        )
    return choices[name]
