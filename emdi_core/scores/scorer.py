"""Everything that is read from a post's text, in one pass."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from emdi_core.materials import Material
from emdi_core.scores.characters import characters_of
from emdi_core.scores.features import prose_of
from emdi_core.scores.hashing import hash_characters
from emdi_core.scores.keywords import find_mentions
from emdi_core.scores.need import need_digest, stated_need
from emdi_core.scores.sentiment import Sentiment

# Posts are scored a slice at a time, so that the working arrays stay in the processor's cache.
_SLICE_BYTES = 4 << 20


@dataclass(frozen=True)
class Scorer:
    """Without `sentiment` only materials are looked for; without `need`, no post states one."""

    materials: tuple[Material, ...]
    sentiment: Sentiment | None = None
    need: bool = True

    @property
    def digests(self) -> dict[str, str]:
        return {"sentiment": self.sentiment.digest if self.sentiment else "", "need": need_digest()}

    def score(self, texts: pa.ChunkedArray, given: pa.ChunkedArray | None = None) -> dict[str, np.ndarray]:
        """`mentions` and `need` as bits by material; with sentiment, `p_positive`, `foreign` and `wording`.

        A value in `given` replaces the classifier's. Copies of one text share a `wording`.
        """
        step = max(1, len(texts) * _SLICE_BYTES // max(texts.nbytes, 1))
        slices = [self._score_slice(texts[start : start + step]) for start in range(0, len(texts) or 1, step)]
        scores = {name: np.concatenate([each[name] for each in slices]) for name in slices[0]}
        if given is not None and given.null_count < len(given):
            own = given.to_numpy()
            scores["p_positive"] = np.where(np.isnan(own), scores["p_positive"], own)
            scores["foreign"] &= np.isnan(own)
        return scores

    def _score_slice(self, texts: pa.ChunkedArray) -> dict[str, np.ndarray]:
        characters = characters_of(texts)
        mentions = find_mentions(characters, self.materials)
        need = (
            stated_need(characters, mentions, self.materials) if self.need else np.zeros_like(mentions.bits)
        )
        scores = {"mentions": mentions.bits, "need": need}
        if self.sentiment:
            prose, letters = prose_of(characters)
            scores["p_positive"], scores["foreign"] = self.sentiment.score(prose, letters)
            scores["wording"] = hash_characters(prose)
        return scores
