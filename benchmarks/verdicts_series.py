"""Simulated series for measuring the trend, surge and validation verdicts. The tests use them too."""

from collections.abc import Callable

import numpy as np
import pandas as pd
from numpy.random import Generator

from emdi_core.index.formulas import PARTS

DAYS = 152


def dated(values: np.ndarray, freq: str = "D") -> pd.Series:
    return pd.Series(values, pd.date_range("2020-01-06", periods=len(values), freq=freq), dtype=float)


def rate(trial: Callable[[Generator], object], runs: int) -> float:
    """The mean outcome over seeds 0 to runs − 1."""
    return float(np.mean([trial(np.random.default_rng(seed)) for seed in range(runs)]))


def ar1(rng: Generator, phi: float, length: int = DAYS) -> np.ndarray:
    """Stationary, with standard deviation 1."""
    values = rng.normal(size=length)
    for t in range(1, length):
        values[t] = phi * values[t - 1] + np.sqrt(1 - phi**2) * values[t]
    return values


def walk(rng: Generator, length: int = DAYS) -> np.ndarray:
    values = rng.normal(size=length).cumsum()
    return values - values.min() + 1


def surge_and_decay(rng: Generator, length: int = DAYS, noise: float = 0.15) -> np.ndarray:
    """A tenfold surge that starts between a fifth and half of the way through."""
    t = np.arange(length) - rng.uniform(0.2, 0.5) * length
    shape = np.exp(-np.maximum(t, 0) / rng.uniform(10, 40)) / (1 + np.exp(-t / rng.uniform(1, 4)))
    return (0.1 + shape) * np.exp(rng.normal(0, noise, length))


def weekday_cycle(length: int = DAYS) -> np.ndarray:
    return np.where(np.arange(length) % 7 < 5, 1.0, 0.5)


def daily_cycle(length: int) -> np.ndarray:
    """Nine times as busy at its busiest hour as at its quietest."""
    return 1 + 0.8 * np.sin(np.arange(length) * 2 * np.pi / 24)


def posts_and_load(
    rng: Generator, mean: np.ndarray, k: float = np.inf, tail: float = 0.0, freq: str = "D"
) -> tuple[pd.Series, pd.Series]:
    """Counts with variance mean + mean² / k, and their load with log-normal weights of log-sd `tail`."""
    counts = rng.poisson(mean if np.isinf(k) else rng.gamma(k, mean / k))
    owners = np.repeat(np.arange(len(mean)), counts)
    load = np.bincount(owners, rng.lognormal(0, tail, len(owners)), len(mean))
    return dated(counts, freq), dated(load, freq)


def follower(rng: Generator, values: np.ndarray, lag: int = 3, noise: float = 0.1) -> pd.Series:
    """A reference that repeats the values `lag` days later, with noise."""
    return dated(values * rng.lognormal(0, noise, len(values))).shift(lag, freq="D")


def random_parts(rng: Generator, length: int = DAYS) -> pd.DataFrame:
    """Four parts that share a level and differ enough for the weights to matter."""
    level = np.exp(0.4 * ar1(rng, 0.7, length))
    return pd.DataFrame({part: dated(level * np.exp(0.4 * ar1(rng, 0.5, length))) for part in PARTS})
