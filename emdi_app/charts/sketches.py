"""The sparkline and the word cloud, which the browser draws with no chart library."""

import base64
from typing import NamedTuple

import numpy as np
import pandas as pd

from emdi_app.charts.style import INDEX

CLOUD_WORDS = 200
_CLOUD_HEIGHT = 46  # in hundredths of the width, like every length here
_SPARK_WIDTH, _SPARK_HEIGHT, _SPARK_PERIODS = 100, 28, 56


class PlacedWord(NamedTuple):
    text: str
    posts: int
    x: float  # of its centre, as a percentage of the width
    y: float  # as a percentage of the height
    size: float


def sparkline(load: pd.Series) -> str:
    """The last periods as an image address, scaled to their own peak. A gap breaks the line."""
    values = load.to_numpy()[-_SPARK_PERIODS:]
    xs = np.linspace(1, _SPARK_WIDTH - 1, len(values))
    ys = _SPARK_HEIGHT - 2 - (_SPARK_HEIGHT - 4) * values / (np.nanmax(values, initial=0) or 1)
    joins = np.isfinite(np.r_[np.nan, ys[:-1]])
    path = "".join(
        f"{'ML'[int(join)]}{x:.1f} {y:.1f}h0"
        for x, y, join in zip(xs, ys, joins, strict=False)
        if np.isfinite(y)
    )
    svg = (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {_SPARK_WIDTH} {_SPARK_HEIGHT}">'
        f'<path d="{path}" fill="none" stroke="{INDEX}" stroke-width="1.6" stroke-linecap="round"/></svg>'
    )
    return "data:image/svg+xml;base64," + base64.b64encode(svg.encode()).decode()


def word_cloud(posts: pd.Series) -> list[PlacedWord]:
    """The commonest words, each at the free spot nearest the centre; smaller type until all of them fit."""
    top = posts.head(CLOUD_WORDS)
    sizes = 1.5 + 5.5 * np.sqrt((top - top.min()) / max(top.max() - top.min(), 1)) ** 1.4
    while (placed := _place(top, sizes)) is None:
        sizes *= 0.92
    return placed


def _place(posts: pd.Series, sizes: pd.Series) -> list[PlacedWord] | None:
    spots = np.random.default_rng(0).uniform(-1, 1, (8000, 2))
    spots = spots[np.argsort(np.sum(np.abs(spots) ** 3, axis=1))] * (50, _CLOUD_HEIGHT / 2)
    centres, halves, placed = np.empty((0, 2)), np.empty((0, 2)), []
    for word, size in sizes.items():
        half = np.array([sum(0.68 if c.isascii() else 1 for c in word) * size / 2 + 0.25, size * 0.58])
        free = (np.abs(spots) + half <= (50, _CLOUD_HEIGHT / 2)).all(axis=1)
        across, down = (np.abs(spots[:, i, None] - centres[:, i]) < halves[:, i] + half[i] for i in (0, 1))
        free &= ~(across & down).any(axis=1)
        if not free.any():
            return None
        x, y = spots[free.argmax()]
        centres, halves = np.vstack([centres, (x, y)]), np.vstack([halves, half])
        spots = spots[(np.abs(spots - (x, y)) >= half + sizes.iloc[-1] / 2).any(axis=1)]
        placed.append(PlacedWord(word, posts[word], 50 + x, 50 + 100 * y / _CLOUD_HEIGHT, size))
    return placed
