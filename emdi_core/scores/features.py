"""The one feature extractor, shared by training and scoring: hashed n-grams, each once a post."""

from collections.abc import Callable
from functools import cache
from typing import NamedTuple

import numpy as np

from emdi_core.scores.characters import Characters, compiled
from emdi_core.segmenter import segmenter

_BITS = 21
SLOTS = 1 << _BITS

SYMBOL, SPACE, DIGIT, LATIN, HAN, FOREIGN = range(6)
_LONGEST_NAME = 30


class Features(NamedTuple):
    """Post `i` has the distinct features `slots[offsets[i]:offsets[i + 1]]`."""

    slots: np.ndarray
    offsets: np.ndarray


def prose_of(characters: Characters) -> tuple[Characters, np.ndarray]:
    """The texts without links and @mentions, and how many Han, Latin and foreign letters each has."""
    codes, offsets = np.empty_like(characters.codes), np.zeros_like(characters.offsets)
    letters = np.zeros((len(offsets) - 1, 3), np.int64)
    _strip(characters.codes, characters.offsets, _kinds(), codes, offsets, letters)
    return Characters(codes[: offsets[-1]], offsets), letters


def character_features(prose: Characters, rows: np.ndarray) -> Features:
    """Characters and pairs of characters."""
    return _extract(_character_ngrams, prose, rows)


def word_features(prose: Characters, rows: np.ndarray) -> Features:
    """Words and pairs of words. A symbol or an emoji is a word."""
    return _extract(_word_ngrams, prose, rows)


def jieba_features(prose: Characters, rows: np.ndarray) -> Features:
    """The same, after jieba has put spaces between Chinese words."""
    texts = ("".join(map(chr, prose.codes[prose.offsets[row] : prose.offsets[row + 1]])) for row in rows)
    spaced = [" ".join(segmenter().cut(text)) for text in texts]
    codes = np.fromiter(map(ord, "".join(spaced)), np.uint16)
    return word_features(Characters(codes, np.cumsum([0, *map(len, spaced)])), np.arange(len(rows)))


EXTRACTORS = {"characters": character_features, "words": word_features, "jieba": jieba_features}


def _extract(ngrams: Callable, prose: Characters, rows: np.ndarray) -> Features:
    slots = np.empty(2 * int(np.diff(prose.offsets)[rows].sum()) + 1, np.uint32)
    offsets = np.zeros(len(rows) + 1, np.int64)
    ngrams(prose.codes, prose.offsets, rows, _kinds(), slots, offsets)
    _drop_repeats(slots, offsets, np.zeros(SLOTS // 8, np.uint8))
    return Features(slots[: offsets[-1]], offsets)


@cache
def _kinds() -> np.ndarray:
    kinds = np.full(0x10000, SYMBOL, np.uint8)
    is_letter = np.strings.isalpha(np.arange(0xD800, dtype=np.uint32).view("U1"))
    kinds[:0xD800][is_letter] = FOREIGN
    kinds[:0x250][is_letter[:0x250]] = LATIN
    kinds[0x3400:0xA000] = HAN
    kinds[ord("0") : ord("9") + 1] = DIGIT
    kinds[ord(" ")] = SPACE
    return kinds


@compiled
def _strip(
    codes: np.ndarray,
    offsets: np.ndarray,
    kinds: np.ndarray,
    kept: np.ndarray,
    kept_offsets: np.ndarray,
    letters: np.ndarray,
) -> None:
    written = 0
    for post in range(len(offsets) - 1):
        at, end = offsets[post], offsets[post + 1]
        han = latin = foreign = 0
        while at < end:
            code = codes[np.uint64(at)]
            at += 1
            if code == 0x40:  # @
                limit = min(end, at + _LONGEST_NAME)
                while at < limit and (kinds[codes[at]] >= DIGIT or codes[at] == 0x5F or codes[at] == 0x2D):
                    at += 1
                code = 0x20
            elif (
                code == 0x68 and at + 3 < end and codes[at] == codes[at + 1] == 0x74 and codes[at + 2] == 0x70
            ):
                while at < end and 0x20 < codes[at] < 0x7F:  # from "http" to the end of the link
                    at += 1
                code = 0x20
            kind = kinds[np.uint16(code)]
            han += kind == HAN
            latin += kind == LATIN
            foreign += kind == FOREIGN
            kept[np.uint64(written)] = code
            written += 1
        kept_offsets[post + 1] = written
        letters[post, 0], letters[post, 1], letters[post, 2] = han, latin, foreign


@compiled
def _slot(key: int | np.int64) -> np.uint64:
    return (np.uint64(key) * np.uint64(0x9E3779B97F4A7C15)) >> np.uint64(64 - _BITS)


@compiled
def _character_ngrams(
    codes: np.ndarray,
    offsets: np.ndarray,
    rows: np.ndarray,
    _: np.ndarray,
    slots: np.ndarray,
    ends: np.ndarray,
) -> None:
    written = 0
    for place in range(len(rows)):
        previous = 0x20
        for code in codes[offsets[rows[place]] : offsets[rows[place] + 1]]:
            slots[np.uint64(written)] = code
            slots[np.uint64(written + 1)] = _slot(previous << 16 | code)
            written += 2 * (code != 0x20)
            previous = code
        ends[place + 1] = written


@compiled
def _word_ngrams(
    codes: np.ndarray,
    offsets: np.ndarray,
    rows: np.ndarray,
    kinds: np.ndarray,
    slots: np.ndarray,
    ends: np.ndarray,
) -> None:
    written = 0
    for place in range(len(rows)):
        at, end = offsets[rows[place]], offsets[rows[place] + 1]
        previous = np.int64(0)
        while at < end:
            word, kind = np.int64(codes[at]), kinds[codes[at]]
            at += 1
            while kind >= DIGIT and at < end and (kinds[codes[at]] >= DIGIT or codes[at] == 0x27):
                word = word * 1000003 + codes[at]
                at += 1
            if kind != SPACE:
                slots[written] = _slot(word)
                slots[written + 1] = _slot(word + (previous + 1) * 0x2545F4914F6CDD1D)
                written += 2
                previous = word
        ends[place + 1] = written


@compiled
def _drop_repeats(slots: np.ndarray, offsets: np.ndarray, seen: np.ndarray) -> None:
    # One bit a slot keeps the table in the processor's cache.
    start = written = 0
    for post in range(len(offsets) - 1):
        for slot in slots[start : offsets[post + 1]]:
            byte, bit = np.uint32(slot >> 3), 1 << (slot & 7)
            slots[np.uint64(written)] = slot
            written += (seen[byte] & bit) == 0
            seen[byte] |= bit
        for slot in slots[offsets[post] : written]:
            seen[np.uint32(slot >> 3)] = 0
        start, offsets[post + 1] = offsets[post + 1], written
