"""P, the probability of positive sentiment (eq. 1), from each language's Naive Bayes model."""

import hashlib
import zipfile
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import IO

import numpy as np

from emdi_core.messages import UserError
from emdi_core.scores.characters import Characters, compiled
from emdi_core.scores.features import EXTRACTORS, SLOTS, Features
from emdi_core.scores.languages import languages_of

MODELS_FOLDER = Path(__file__).parent / "models"
BUILT_IN = {"characters": "zh_characters.npz", "jieba": "zh_jieba.npz"}
ENGLISH = "en_words.npz"
LANGUAGES = ("zh", "en")
_FORMAT = 1


@dataclass(frozen=True, eq=False)
class Model:
    """Calibrated log-odds against the negative class, of neutral and of positive, for each feature slot."""

    language: str
    features: str
    weights: np.ndarray  # int8, SLOTS × 2, in steps of `unit`; a row of zeros is an unseen feature
    unit: float
    intercept: np.ndarray

    def predict(self, features: Features) -> np.ndarray:
        sums = np.zeros((len(features.offsets) - 1, 3), np.int64)
        _add_weights(features.slots, features.offsets, self.weights.view("<i2").ravel(), sums)
        known = sums[:, 2]
        log_odds = sums[:, :2] * self.unit / np.sqrt(np.maximum(known, 1))[:, None] + self.intercept
        neutral, positive = np.exp(np.clip(log_odds, -50, 50)).T
        return np.where(known > 0, (positive + neutral / 2) / (1 + neutral + positive), 0.5)

    def save(self, path: Path) -> None:
        with path.open("wb") as file:
            np.savez_compressed(file, format=_FORMAT, **vars(self))


def load_model(source: Path | IO[bytes], name: str) -> Model:
    try:
        with np.load(source, allow_pickle=False) as stored:
            if sum(member.file_size for member in stored.zip.infolist()) > 4 * SLOTS:
                raise ValueError("too large")
            model = Model(
                str(stored["language"]),
                str(stored["features"]),
                stored["weights"].astype(np.int8, "C", casting="no").reshape(SLOTS, 2),
                float(stored["unit"]),
                stored["intercept"].astype(float).reshape(2),
            )
            known = (
                stored["format"] == _FORMAT and model.language in LANGUAGES and model.features in EXTRACTORS
            )
            if known and np.isfinite([model.unit, *model.intercept]).all():
                return model
    except (OSError, ValueError, KeyError, TypeError, EOFError, zipfile.BadZipFile):
        pass
    raise UserError(
        "{name} is not a sentiment model. Use characters, jieba or a file written by emdi train.", name=name
    )


@cache
def _built_in(file_name: str) -> Model:
    return load_model(MODELS_FOLDER / file_name, file_name)


@dataclass(frozen=True, eq=False)
class Sentiment:
    """One model for each language."""

    name: str
    chinese: Model
    english: Model

    @classmethod
    def named(cls, name: str = "characters") -> "Sentiment":
        """A built-in Chinese model, or the path of a user's own."""
        if name in BUILT_IN:
            return cls(name, _built_in(BUILT_IN[name]), _built_in(ENGLISH))
        return cls.with_model(load_model(Path(name), name), Path(name).name)

    @classmethod
    def with_model(cls, model: Model, name: str) -> "Sentiment":
        """The user's model for its own language, and the default for the other."""
        default = cls.named()
        return (
            cls(name, model, default.english) if model.language == "zh" else cls(name, default.chinese, model)
        )

    @cached_property
    def digest(self) -> str:
        digest = hashlib.sha256()
        for model in (self.chinese, self.english):
            digest.update(repr((model.features, model.unit, model.intercept.tolist())).encode())
            digest.update(model.weights.data)
        return digest.hexdigest()[:16]

    def score(self, prose: Characters, letters: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """P for each post, and whether it is in a language with no model. Those, and empty posts, get 0.5."""
        chinese, english, foreign = languages_of(prose, letters)
        p_positive = np.full(len(letters), 0.5)
        for model, chosen in ((self.chinese, chinese), (self.english, english)):
            if chosen.any():
                p_positive[chosen] = model.predict(EXTRACTORS[model.features](prose, np.flatnonzero(chosen)))
        return p_positive, foreign


@compiled
def _add_weights(slots: np.ndarray, offsets: np.ndarray, pairs: np.ndarray, sums: np.ndarray) -> None:
    for post in range(len(offsets) - 1):
        neutral = positive = known = np.int64(0)
        for at in range(offsets[post], offsets[post + 1]):
            pair = np.int64(pairs[slots[np.uint64(at)]])  # both weights in one read
            neutral += np.int8(pair)
            positive += pair >> 8
            known += pair != 0
        sums[post, 0], sums[post, 1], sums[post, 2] = neutral, positive, known
