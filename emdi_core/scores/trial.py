"""One typed post, scored exactly as a collected one is."""

from collections.abc import Sequence
from dataclasses import dataclass

import pyarrow as pa

from emdi_core.index.formulas import PAPER_WEIGHTS, Weights, influence, intensity_parts, weigh
from emdi_core.materials import Material, load_materials
from emdi_core.scores.scorer import Scorer
from emdi_core.scores.sentiment import Sentiment


@dataclass(frozen=True)
class Trial:
    p_positive: float
    influence: float
    intensity: float
    mentioned: tuple[Material, ...]
    needed: tuple[Material, ...]
    foreign: bool


def try_post(
    text: str,
    counts: Sequence[int] = (0, 0, 0),
    weights: Weights = PAPER_WEIGHTS,
    materials: Sequence[Material] | None = None,
    sentiment: Sentiment | None = None,
) -> Trial:
    """`counts` are its likes, shares and comments."""
    scorer = Scorer(tuple(materials or load_materials()), sentiment or Sentiment.named())
    scores = {name: values[0].item() for name, values in scorer.score(pa.chunked_array([[text]])).items()}
    mentioned, needed = (
        tuple(material for bit, material in enumerate(scorer.materials) if scores[bits] >> bit & 1)
        for bits in ("mentions", "need")
    )
    p_positive, (likes, shares, comments) = scores["p_positive"], counts
    intensity = weigh(intensity_parts(p_positive, likes, shares, comments), weights)
    return Trial(
        p_positive,
        float(influence(likes, shares, comments, weights)),
        float(intensity),
        mentioned,
        needed,
        scores["foreign"],
    )
