"""Turns the stories into posts and a ledger."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from emdi_core.drill.sentences import compose
from emdi_core.drill.stories import STORIES, attention, true_demand, wander, wave
from emdi_core.messages import UserError

DAYS = pd.date_range("2019-12-01", "2020-04-30", name="date")
# Demand runs on either side: before, for the lagged ledger; after, to judge forecasts from the last day.
MARGIN = 30
POSTS_A_DAY = 330
HOURLY_ACTIVITY = np.array([5, 3, 2, 1, 1, 1, 3, 5, 8, 9, 10, 10, 11, 10, 9, 9, 9, 9, 10, 11, 12, 13, 12, 8])
KINDS = ["need", "relief", "thanks", "advice", "news"]
# The rumour's share of all posts, day by day.
RUMOUR = np.array([0.01, 0.025, 0.028, 0.028, 0.025, 0.02, 0.01, 0.005])


@dataclass(frozen=True)
class Drill:
    """Simulated posts, with the truth that real data never has."""

    seed: int
    posts: pd.DataFrame
    demand: pd.DataFrame  # true units a day, by material
    later_demand: pd.DataFrame  # the same for the 30 days after the last post
    ledger: pd.DataFrame  # masks distributed, in two columns to sum
    lag: int  # days by which the ledger follows true demand
    rumour_days: pd.DatetimeIndex


def simulate(seed: int = 0) -> Drill:
    """The drill for `seed`. The same seed gives the same drill."""
    if not isinstance(seed, int | np.integer) or seed < 0:
        raise UserError("The seed must be a whole number, 0 or more, not {seed}.", seed=seed)
    rng = np.random.default_rng(seed)
    days = np.arange(-MARGIN, len(DAYS) + MARGIN)
    dates = pd.date_range(DAYS[0] - pd.Timedelta(days=MARGIN), periods=len(days), name="date")
    demand = pd.DataFrame(index=dates)
    shares: dict[tuple[str, str], np.ndarray] = {}
    for material, story in STORIES.items():
        course = wave(story, days, rng)
        units = true_demand(story, course, rng)
        demand[material] = units.round().astype(int)
        share = attention(story, units, course, rng)
        mix = _kind_mix(course)
        shares |= {(material, kind): share * mix[kind].to_numpy() for kind in KINDS}
    topics = pd.DataFrame(shares, index=dates).loc[DAYS]
    rumour_days = DAYS[rng.integers(112, 126) :][: len(RUMOUR)]
    topics["masks", "rumour"] = pd.Series(RUMOUR, rumour_days).reindex(DAYS, fill_value=0)
    lag = int(rng.integers(2, 6))
    ledger = _ledger(demand["masks"].shift(lag).loc[DAYS], rng)
    posts = _posts(topics, seed, rng)
    return Drill(seed, posts, demand.loc[DAYS], demand.iloc[-MARGIN:], ledger, lag, rumour_days)


def _kind_mix(course: np.ndarray) -> pd.DataFrame:
    """What posts about a material say: requests while demand is high, relief once it has fallen."""
    eased = np.maximum.accumulate(course) - course
    odds = [0.06 + 0.4 * course, 0.01 + 0.2 * eased, 0.12 + 0.1 * eased, 0.3, 0.25]
    mix = pd.DataFrame(dict(zip(KINDS, odds, strict=True)))
    return mix.div(mix.sum(axis=1), axis=0)


def _ledger(demand: pd.Series, rng: np.random.Generator) -> pd.DataFrame:
    total = demand * wander(len(demand), 0.12, 0, rng)
    medical = total * rng.beta(24, 16, len(demand))
    return pd.DataFrame({"medical_masks": medical, "non_medical_masks": total - medical}).round().astype(int)


def _posts(topics: pd.DataFrame, seed: int, rng: np.random.Generator) -> pd.DataFrame:
    """Posts from each day's expected share of every (material, kind). Chatter fills the rest of the crawl."""
    topics["none", "chatter"] = (1 - topics.sum(axis=1)).clip(lower=0.3)
    crawl = wander(len(DAYS), 0.25, 0.6, rng)
    counts = rng.poisson(POSTS_A_DAY * (crawl / crawl.mean())[:, None] * topics.to_numpy())
    day, topic = np.divmod(np.repeat(np.arange(counts.size), counts.ravel()), topics.shape[1])
    hours = rng.choice(24, len(day), p=HOURLY_ACTIVITY / HOURLY_ACTIVITY.sum())
    minutes = (day * 24 + hours) * 60 + rng.integers(60, size=len(day))
    order = minutes.argsort(kind="stable")
    about = topics.columns[topic[order]].to_frame(index=False, name=["material", "kind"])
    return pd.DataFrame(
        {
            "id": [f"drill-{seed}-{number:06d}" for number in range(len(about))],
            "time": DAYS[0] + pd.to_timedelta(minutes[order], unit="min"),
            "text": compose(about, rng),
            **_engagement((about["kind"] == "rumour").to_numpy(), rng),
            "simulated": True,
        }
    )


def _engagement(is_rumour: np.ndarray, rng: np.random.Generator) -> dict[str, np.ndarray]:
    """Heavy-tailed counts that share one audience size. A rumour is passed on, but seldom liked."""
    audience = rng.lognormal(0.8, 1.8, len(is_rumour))
    ordinary = {"likes": 2.0, "shares": 0.25, "comments": 0.6}
    rumour = {"likes": 0.1, "shares": 1500.0, "comments": 0.1}
    return {
        name: rng.poisson(
            np.where(is_rumour, rumour[name], rate) * audience * rng.gamma(2, 0.5, len(audience))
        )
        for name, rate in ordinary.items()
    }
