"""How each material's true demand unfolds, and how closely attention follows it."""

from dataclasses import dataclass

import numpy as np

Span = tuple[float, float]


@dataclass(frozen=True)
class Story:
    """One wave of demand. A seed draws a value from each span. Days count from the drill's first."""

    peak_units: float
    peak_share: float  # of all posts collected
    peak_day: Span
    rise_days: Span
    half_life: Span
    before: float  # demand before the wave and long after it, as parts of the peak
    after: float


STORIES = {
    "masks": Story(60_000, 0.26, (58, 88), (16, 40), (18, 50), before=0.05, after=0.28),
    "protective_suits": Story(8_000, 0.07, (60, 72), (10, 18), (8, 14), before=0.02, after=0.04),
    "disinfectant": Story(15_000, 0.06, (56, 70), (8, 16), (15, 30), before=0.08, after=0.2),
    "food": Story(90_000, 0.07, (76, 92), (6, 12), (5, 9), before=0.1, after=0.1),
    "oxygen": Story(400, 0.04, (92, 112), (25, 40), (12, 22), before=0.04, after=0.1),
    "test_kits": Story(20_000, 0.045, (170, 190), (130, 170), (20, 40), before=0.02, after=0.5),
    "gloves": Story(30_000, 0.012, (60, 80), (12, 24), (12, 24), before=0.1, after=0.15),
    # Quiet throughout, until a surge in the last three days.
    "medicine": Story(25_000, 0.22, (151, 151.5), (3, 3.5), (8, 16), before=0.06, after=0.2),
}


def wave(story: Story, days: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """The smooth course of demand, as a part of its peak: an S-shaped rise, then a decay to a floor."""
    peak_day, rise_days, half_life = (
        rng.uniform(*span) for span in (story.peak_day, story.rise_days, story.half_life)
    )
    risen = (1 + np.tanh(4 * (days - peak_day) / rise_days + 2)) / 2
    left = 0.5 ** (np.maximum(days - peak_day, 0) / half_life)
    return (1 - risen) * story.before + risen * (story.after + (1 - story.after) * left)


def wander(length: int, spread: float, memory: float, rng: np.random.Generator) -> np.ndarray:
    """Factors with mean 1 whose logarithm is AR(1), with standard deviation `spread`."""
    logs = rng.normal(0, spread, length)
    for day in range(1, length):
        logs[day] = memory * logs[day - 1] + np.sqrt(1 - memory**2) * logs[day]
    return np.exp(logs - spread**2 / 2)


def true_demand(story: Story, course: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Units a day: the wave, at a height of the seed's own, with slow and day-to-day variation."""
    height = story.peak_units * rng.lognormal(0, 0.3)
    return height * course * wander(len(course), 0.12, 0.95, rng) * wander(len(course), 0.25, 0.3, rng)


def attention(story: Story, demand: np.ndarray, course: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """The share of posts about the material. It is not proportional to demand, and drifts with the news."""
    relative = demand / (demand.sum() / course.sum())
    news = wander(len(demand), 0.1, 0.93, rng) * wander(len(demand), 0.06, 0, rng)
    return story.peak_share * rng.lognormal(0, 0.1) * relative ** rng.uniform(0.85, 1.1) * news
