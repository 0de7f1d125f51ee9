"""Whether a post states that a material is lacking, hard to get or asked for."""

import hashlib
from collections.abc import Sequence
from functools import cache

import numpy as np

from emdi_core.materials import Material
from emdi_core.scores.characters import Characters
from emdi_core.scores.keywords import Mentions, Trie, find_phrases, trie_of

_LACK = "缺,买不到,買不到,抢不到,断货,售罄,告急,急需,求助,不够,脱销,need,shortage,out of,sold out"
_DENIED = "不缺,don't need,no shortage"
_REACH = 12


def stated_need(characters: Characters, mentions: Mentions, materials: Sequence[Material]) -> np.ndarray:
    """uint32 for each post: bit i is set where it states a need for materials[i]."""
    codes, offsets = characters
    hits = mentions.hits
    starts = np.maximum(hits.start - _REACH, offsets[hits.text])
    cues = find_phrases(codes, starts, np.minimum(hits.end + _REACH, offsets[hits.text + 1]), _cues())
    return hits.where(cues.bits(len(starts)) == 1).bits(len(offsets) - 1)


def need_digest() -> str:
    return hashlib.sha256(f"{_LACK}{_DENIED}{_REACH}".encode()).hexdigest()[:16]


@cache
def _cues() -> Trie:
    return trie_of((cue, label) for label, cues in enumerate((_LACK, _DENIED)) for cue in cues.split(","))
