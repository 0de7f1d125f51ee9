"""Equations 8 to 10. Each takes numbers, arrays or pandas objects alike."""

import math
from typing import Any, Literal, NamedTuple

import numpy as np
import pandas as pd

Scale = Literal["auto", "paper"] | float

NO_MENTIONS = 0.5
BUSIEST = 0.95
PARTS = ["base", "likes", "shares", "comments"]


class Weights(NamedTuple):
    alpha: float
    beta: float
    gamma: float


PAPER_WEIGHTS = Weights(0.3, 0.4, 0.3)


def intensity_parts(p_positive: Any, likes: Any, shares: Any, comments: Any) -> dict[str, Any]:
    """The four terms of S, before the weights. They add up over posts, so a slider never touches a post."""
    strength = np.abs(p_positive - 0.5)
    terms = (strength, *(strength * np.log1p(count) for count in (likes, shares, comments)))
    return dict(zip(PARTS, terms, strict=True))


def weigh(parts: Any, weights: Weights) -> Any:
    """S from one post's parts (eq. 9), or the load X from a period's."""
    alpha, beta, gamma = weights
    return parts["base"] + alpha * parts["likes"] + beta * parts["shares"] + gamma * parts["comments"]


def influence(likes: Any, shares: Any, comments: Any, weights: Weights) -> Any:
    """I (eq. 8)."""
    return sum(w * np.log1p(count) for w, count in zip(weights, (likes, shares, comments), strict=True))


def resolve_scale(load: pd.Series | np.ndarray, scale: Scale = "auto") -> float:
    """s of eq. 10. Under "auto" the busiest period of `load` reads 0.95; missing values are ignored."""
    if scale == "paper":
        return 1.0
    if scale != "auto":
        return float(scale)
    peak = float(np.fmax.reduce(np.asarray(load, dtype=float), initial=0.0))
    return peak / math.log(BUSIEST / (1 - BUSIEST)) if peak > 0 else 1.0


def to_index(load: Any, s: float) -> Any:
    """D (eq. 10)."""
    return 1 / (1 + np.exp(-load / s))


def to_load(index: Any, s: float) -> Any:
    """The load that reads `index`, which is first clipped to the index's range, just short of 1."""
    clipped = np.clip(index, NO_MENTIONS, 1 - 1e-12)
    return s * np.log(clipped / (1 - clipped))
