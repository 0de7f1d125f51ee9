"""Composes the drill's texts from the parts in phrases.toml."""

import tomllib
from functools import cache
from importlib.resources import files
from string import Formatter
from typing import Any

import numpy as np
import pandas as pd

ENGLISH_SHARE = 0.05


@cache
def phrases() -> dict[str, Any]:
    return tomllib.loads(files(__package__).joinpath("phrases.toml").read_text(encoding="utf-8"))


def compose(posts: pd.DataFrame, rng: np.random.Generator) -> np.ndarray:
    """A text for each row's `material` and `kind`."""
    languages = np.where(rng.random(len(posts)) < ENGLISH_SHARE, "en", "zh")
    texts = np.empty(len(posts), dtype=object)
    groups: dict[Any, Any] = posts.groupby([languages, "material", "kind"]).indices
    for (language, material, kind), rows in groups.items():
        parts = phrases()[language]
        texts[rows] = expand(kind, parts["parts"] | parts.get(material, {}), len(rows), rng)
    return texts


def expand(name: str, parts: dict[str, list[str]], count: int, rng: np.random.Generator) -> np.ndarray:
    """`count` random choices of the part `name`, with each {part} inside them expanded in turn."""
    choices = rng.integers(len(parts[name]), size=count)
    texts = np.array(parts[name], dtype=object)[choices]
    for choice in np.unique(choices):
        if "{" in (template := parts[name][choice]):
            rows = np.flatnonzero(choices == choice)
            texts[rows] = ""
            for literal, inner, _, _ in Formatter().parse(template):
                texts[rows] += literal + expand(inner, parts, len(rows), rng) if inner else literal
    return texts
