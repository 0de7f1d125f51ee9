"""Which language's model a post goes to."""

from functools import cache

import numpy as np

from emdi_core.scores.characters import Characters, characters_of
from emdi_core.scores.features import SLOTS, word_features

_ENGLISH_WORDS = "the and of to is are for with that this have we you it not be at our my i they need please"
_OTHER_WORDS = (
    "el los las que de en por para una con del hay muy más está y se "  # Spanish
    "le les des est et pas une pour dans je nous il du sur avec "  # French
    "der das und ist nicht ein eine ich wir mit zu für keine es auf sind "  # German
    "não uma os em com tem che di non sono della più per ci "  # Portuguese, Italian
    "het een niet geen ik zijn yang dan tidak ini untuk kami ada bir ve bu için yok "  # Dutch, Malay, Turkish
    "không và của có là ang mga ng sa na"  # Vietnamese, Filipino
)


def languages_of(prose: Characters, letters: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Whether each post is Chinese, English or another language. A post with no letters is none of them."""
    han, latin, other = letters.T
    # A Chinese character carries about as much as four letters. Japanese is half kana or more.
    foreign = (other > han / 2) & (other > latin / 4) & (other > 2)
    chinese = ~foreign & (han > 0) & (han >= latin / 4)
    in_latin = ~foreign & ~chinese & (latin > 0)
    if in_latin.any():
        foreign[in_latin] = _is_not_english(prose, np.flatnonzero(in_latin))
    return chinese, in_latin & ~foreign, foreign


def _is_not_english(prose: Characters, rows: np.ndarray) -> np.ndarray:
    """Other languages in Latin letters show in their commonest words."""
    slots, offsets = word_features(prose, rows)
    votes = np.concatenate([[0], np.cumsum(_language_votes()[slots])])
    return np.diff(votes[offsets]) <= -2


@cache
def _language_votes() -> np.ndarray:
    votes = np.zeros(SLOTS, np.int8)
    for vote, words in ((1, _ENGLISH_WORDS.split()), (-1, _OTHER_WORDS.split())):
        features = word_features(characters_of(words), np.arange(len(words)))
        votes[features.slots[features.offsets[:-1]]] = vote
    return votes
