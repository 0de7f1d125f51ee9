"""How often the direction, the week-on-week verdict and the surge alerts are right."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from numpy.random import Generator

from benchmarks.verdicts_series import DAYS, ar1, daily_cycle, dated, posts_and_load, rate, weekday_cycle
from emdi_core.trend import assess_trend, find_surges, recent_change

Row = tuple[object, ...]
T = np.arange(DAYS)

SMOOTH_DECAYS = {
    "exponential, time constant 40 days": np.exp(-T / 40),
    "exponential, time constant 10 days": np.exp(-T / 10),
    "logistic, width 15 days": 1 / (1 + np.exp((T - 76) / 15)),
    "logistic, width 3 days": 1 / (1 + np.exp((T - 76) / 3)),
}


def direction_rows(runs: int) -> Iterator[Row]:
    yield "Series", "The paper's test fires", "`direction` fires"
    cases = {
        "No trend, independent": lambda rng: ar1(rng, 0),
        "No trend, φ = 0.8": lambda rng: ar1(rng, 0.8),
        "No trend, φ = 0.8, 30 days": lambda rng: ar1(rng, 0.8, 30),
        "No trend, φ = 0.8 plus as much independent noise": lambda rng: ar1(rng, 0.8) + ar1(rng, 0),
        "No trend, φ = 0.95": lambda rng: ar1(rng, 0.95),
        "No trend, 720 hours, φ = 0.8, daily cycle": lambda rng: dated(
            daily_cycle(720) * np.exp(0.3 * ar1(rng, 0.8, 720)), "h"
        ),
        "Trend of 4 standard deviations, φ = 0.5": lambda rng: ar1(rng, 0.5) + 4 * T / DAYS,
        "Trend of 2 standard deviations, φ = 0.5": lambda rng: ar1(rng, 0.5) + 2 * T / DAYS,
    }
    for name, shape in SMOOTH_DECAYS.items():
        cases[f"Decay, {name}, noise 2% of the peak"] = partial(Generator.normal, loc=shape, scale=0.02)
    for name, draw in cases.items():
        trends = [assess_trend(draw(np.random.default_rng(seed))) for seed in range(runs)]
        yield name, np.mean([t.significant for t in trends]), np.mean([t.direction != "none" for t in trends])


def week_verdict(rng: Generator, mean: np.ndarray, phi: float = 0.0, freq: str = "D") -> str:
    posts, load = posts_and_load(rng, mean * np.exp(0.2 * ar1(rng, phi, len(mean))), tail=0.8, freq=freq)
    return recent_change(load, posts).verdict


def recent_rows(runs: int) -> Iterator[Row]:
    yield "Series", "rising", "falling", "steady", "unknown"
    flat, last_week = np.ones(56), np.arange(56) >= 49
    cases = {
        "No change, 50 posts a day": {"mean": 50 * flat},
        "No change, 50 a day, only 14 days": {"mean": 50 * flat[:14]},
        "No change, 50 a day, weekday cycle": {"mean": 50 * weekday_cycle(56)},
        "No change, 500 a day, φ = 0.5": {"mean": 500 * flat, "phi": 0.5},
        "No change, 500 a day, φ = 0.8": {"mean": 500 * flat, "phi": 0.8},
        "No change, 3 a day": {"mean": 3 * flat},
        "No change, 0.5 a day": {"mean": 0.5 * flat},
        "No change, 20 an hour, 4 weeks": {"mean": 20 * daily_cycle(672), "phi": 0.8, "freq": "h"},
        "No change, 20 an hour, 3 days": {"mean": 20 * daily_cycle(72), "phi": 0.5, "freq": "h"},
        "No change, 300 a week, 20 weeks": {"mean": 300 * flat[:20], "freq": "7D"},
        "50 a day, then half as many again": {"mean": 50 * 1.5**last_week},
        "50 a day, then double": {"mean": 50 * 2.0**last_week},
        "50 a day, then half": {"mean": 50 * 0.5**last_week},
        "50 a day, then fivefold for the last 3 days": {"mean": 50 * 5.0 ** (np.arange(56) >= 53)},
    }
    for name, case in cases.items():
        verdicts = np.array([week_verdict(np.random.default_rng(seed), **case) for seed in range(runs)])
        yield name, *(np.mean(verdicts == word) for word in ("rising", "falling", "steady", "unknown"))


def real_surge_rows(folder: Path) -> Iterator[Row]:
    yield "Days", "Number", "rising", "falling", "steady"
    table = pd.read_csv(folder / "attention_daily.csv", parse_dates=["date"], index_col="date")
    days = pd.concat(_real_days(series["value"]) for _, series in table.groupby("series"))
    for name in days.columns.drop("verdict"):
        verdicts = days["verdict"][days[name]]
        yield (
            name,
            len(verdicts),
            *(int((verdicts == word).sum()) for word in ("rising", "falling", "steady")),
        )


def _real_days(load: pd.Series) -> pd.DataFrame:
    week, peak = load.rolling(7).mean(), load.idxmax()
    last_low = load[:peak][-15:].idxmin()
    return pd.DataFrame(
        {
            "verdict": [recent_change(load[: day + 1]).verdict for day in range(len(load))],
            "All": True,
            "Surge: 1.5 times the mean of the 7 days before": load >= 1.5 * week.shift(),
            "Surge: 3 days at 1.5 times the 3 before": load.rolling(3).sum()
            >= 1.5 * load.rolling(3).sum().shift(3),
            "Twice the value of 3 days before": load >= 2 * load.shift(3),
            "Surge: the highest of 14 days": load > load.shift().rolling(13).max(),
            "Surge: the climb to the series' peak, from the low of the 14 days before": (
                load.index > last_low
            )
            & (load.index <= peak),
            "Week up by half or more": week >= 1.5 * week.shift(7),
            "Week down by a third or more": week <= week.shift(7) / 1.5,
        }
    )[13:]


def alarms(rng: Generator, mean: float, k: float, tail: float, history: int = 90) -> tuple[float, bool]:
    """The share of quiet days with an alert, and whether two days at three times the mean get one."""
    posts, load = posts_and_load(rng, mean * np.r_[np.ones(history), 3, 3], k, tail)
    table = find_surges(load, posts, posts, "total")
    return table[:history].dropna()["alert"].mean(), table["alert"][history:].any()


def surge_rows(runs: int) -> Iterator[Row]:
    tails = {"equal weights": 0.0, "log-normal weights, σ = 0.8": 0.8, "σ = 1.5": 1.5}
    yield "Posts a day", "k", *(f"{name}: false alarms, caught" for name in tails)
    for mean, k in (
        (200, 50),
        (200, 10),
        (50, 20),
        (50, 10),
        (50, 5),
        (20, 20),
        (20, 10),
        (10, 10),
        (5, 10),
        (50, 2),
    ):
        cells = []
        for tail in tails.values():
            false, caught = np.mean([alarms(np.random.default_rng(s), mean, k, tail) for s in range(runs)], 0)
            cells.append(f"{false:.1%}, {caught:.0%}")
        yield mean, k, *cells


def crawl_alarms(rng: Generator, size: float) -> bool:
    """Whether a day on which the crawl has `size` posts instead of 500 gets an alert."""
    collected = np.r_[np.full(60, 500.0), size]
    posts, load = posts_and_load(rng, 0.1 * collected, 20, 0.8)
    return find_surges(1000 * load / collected, posts, dated(collected), "share")["alert"].iloc[-1]


def quiet_alarms(rng: Generator, mean: np.ndarray, freq: str = "D") -> float:
    """Alerts for each day (each week, for weekly data)."""
    posts, load = posts_and_load(rng, mean, 20, 0.8, freq)
    return find_surges(load, posts, posts, "total").dropna()["alert"].mean() * (24 if freq == "h" else 1)


def hourly_surge_caught(rng: Generator) -> bool:
    posts, load = posts_and_load(
        rng, 30 * daily_cycle(366) * np.r_[np.ones(360), np.full(6, 3)], 20, 0.8, "h"
    )
    return find_surges(load, posts, posts, "total")["alert"][360:].any()


def quiet_rows(runs: int) -> Iterator[Row]:
    yield "Case", "Alerts a day"
    cases = {
        "Share: a crawl ten times the usual size": partial(crawl_alarms, size=5000),
        "Share: a crawl a fifth of the usual size": partial(crawl_alarms, size=100),
        "The first 14 days": partial(quiet_alarms, mean=np.full(14, 50)),
        "A weekday cycle": partial(quiet_alarms, mean=50 * weekday_cycle()),
        "A level that wanders (φ = 0.8, 30%)": lambda rng: quiet_alarms(
            rng, 50 * np.exp(0.3 * ar1(rng, 0.8))
        ),
        "Hourly, with a daily cycle": partial(quiet_alarms, mean=30 * daily_cycle(720), freq="h"),
        "Weekly (alarms a week)": partial(quiet_alarms, mean=np.full(40, 300), freq="7D"),
        "Hourly: a real threefold surge of six hours (share caught)": hourly_surge_caught,
    }
    for name, trial in cases.items():
        yield name, rate(trial, runs)
