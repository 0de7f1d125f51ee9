"""Whether a post states that a material is lacking, hard to get or asked for."""

import hashlib
from collections.abc import Sequence
from functools import cache

import numpy as np

from emdi_core.materials import Material
from emdi_core.scores.characters import Characters
from emdi_core.scores.keywords import Mentions
from emdi_core.scores.need_features import CUES_FILE, FEATURES, describe

WEIGHTS_FILE = CUES_FILE.with_name("need_weights.npz")
# F1 peaks where the probability is half the F1 that can be reached: here about 0.4, or odds of 2 to 3.
LEAST_ODDS = 2 / 3


def stated_need(characters: Characters, mentions: Mentions, materials: Sequence[Material]) -> np.ndarray:
    """uint32 for each post: bit i is set where it states a need for materials[i].

    The odds of a post's mentions of one material add up, so one clear statement is enough.
    """
    hits, weights = mentions.hits, _weights()
    odds = np.zeros(len(hits.text))
    for batch in describe(characters, hits):
        odds[batch.hits] = np.exp(np.add.reduceat(weights[batch.features], batch.offsets[:-1]))
    weighed = hits.where(odds > 0)
    _, subject = np.unique(weighed.text * len(materials) + weighed.label, return_inverse=True)
    total = np.bincount(subject, odds[odds > 0])
    return weighed.where(total[subject] > LEAST_ODDS).bits(len(mentions.bits))


@cache
def need_digest() -> str:
    """Changes whenever the detector's cues, weights or threshold do."""
    content = CUES_FILE.read_text("utf-8").encode() + _weights().tobytes() + str(LEAST_ODDS).encode()
    return hashlib.sha256(content).hexdigest()[:16]


@cache
def _weights() -> np.ndarray:
    weights = np.zeros(FEATURES)
    with np.load(WEIGHTS_FILE) as stored:
        weights[stored["features"]] = stored["weights"]
    return weights
