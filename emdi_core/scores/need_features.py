"""Describes the words around a mention as numbered features, for training and scoring alike.

The keyword itself is never a feature, so what is learnt about masks holds for any material.
"""

import tomllib
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from emdi_core.compiled import compiled
from emdi_core.scores.characters import Characters
from emdi_core.scores.keywords import Hits, Trie, find_phrases, trie_of, word_characters

CUES_FILE = Path(__file__).with_name("models") / "need_cues.toml"
_REACH, _ENGLISH_REACH = 64, 120  # characters on each side of a keyword
_BATCH = 2048  # mentions at a time, which bounds memory

# Distance counts only what lies between cues, so a list of goods is short. A letter is a quarter of a step.
_STEP = 4
_DISTANCES = (1, 2 * _STEP, 5 * _STEP, 10 * _STEP, 20 * _STEP)
_SPACE = ord(" ")
_NOWHERE = -2

# Kinds of cue: context lies below _DENIED, and signs of need above it. The code singles out only these.
_NAMED_KINDS = {
    "plain": 1,
    "pause": 2,
    "stop": 3,
    "negation": 4,
    "goods": 5,
    "none": 27,
    "scarce": 28,
    "want": 29,
}
_PLAIN, _PAUSE, _STOP, _NEGATION, _GOODS, _NONE, _SCARCE, _WANT = _NAMED_KINDS.values()
_DENIED, _KINDS = 26, 40

# A feature is a character, a phrase, or a fact about a kind of cue on one side of the keyword.
CHARACTERS = 0x10000
_MOST_PHRASES = 1024
_FIRST_FACT = CHARACTERS + 3 * _MOST_PHRASES
_PRESENT, _INSIDE, _WITHIN, _BREAKS, _INNER, _OUTER, _FACTS = 0, 1, 2, 7, 10, 10 + _KINDS, 10 + 2 * _KINDS
FEATURES = _FIRST_FACT + 2 * _KINDS * _FACTS
_MOST_PER_CUE = 16


class Cues(NamedTuple):
    signs: Trie
    everything: Trie
    kinds: np.ndarray  # of each phrase
    simplified: np.ndarray  # of each character code


class Described(NamedTuple):
    """Hit `hits[i]` has the distinct features `features[offsets[i]:offsets[i + 1]]`, at least one."""

    hits: np.ndarray
    features: np.ndarray
    offsets: np.ndarray


def describe(characters: Characters, hits: Hits) -> Iterator[Described]:
    """The mentions with a sign of need near them, in batches."""
    codes, offsets = characters
    cues, in_word = load_cues(), word_characters()
    reach = np.where(in_word[codes[hits.start]], _ENGLISH_REACH, _REACH)
    starts = np.maximum(hits.start - reach, offsets[hits.text])
    ends = np.minimum(hits.end + reach, offsets[hits.text + 1])
    for first in range(0, len(starts), _BATCH):
        batch = slice(first, first + _BATCH)
        signs = find_phrases(codes, starts[batch], ends[batch], cues.signs)
        near = first + np.flatnonzero(np.bincount(signs.text))
        spans = np.stack([starts[near], hits.start[near], hits.end[near], ends[near]], axis=1)
        found = find_phrases(codes, starts[near], ends[near], cues.everything)
        chosen, bounds = np.empty((len(found.text), 4), np.int64), np.zeros(len(near) + 1, np.int64)
        _choose_cues(codes, spans, *found, cues.kinds, chosen, bounds)
        room = int((ends[near] - starts[near] + 1).sum()) + _MOST_PER_CUE * int(bounds[-1])
        features, filled = np.empty(room, np.int64), np.zeros_like(bounds)
        seen = np.full(FEATURES, -1, np.int16)
        _list_features(codes, spans, chosen, bounds, in_word, cues.simplified, seen, features, filled)
        signed = np.diff(filled) > 0
        yield Described(near[signed], features[: filled[-1]], np.append(filled[:-1][signed], filled[-1]))


@cache
def load_cues() -> Cues:
    tables = tomllib.loads(CUES_FILE.read_text("utf-8"))
    free = {"signs": iter(range(_WANT + 1, _KINDS)), "context": iter(range(_GOODS + 1, _DENIED))}
    kind_of: dict[str, int] = {}
    for table, numbers in free.items():
        for name, phrases in tables[table].items():
            kind = _NAMED_KINDS.get(name) or next(numbers)
            kind_of |= {phrase.strip(): kind for phrase in phrases.split("|")}
    simplified, traditional = ("".join(tables["scripts"][script].split()) for script in tables["scripts"])
    respell = str.maketrans(simplified, traditional)
    spelt = [(form, label) for label, cue in enumerate(kind_of) for form in {cue, cue.translate(respell)}]
    kinds = np.array(list(kind_of.values()))
    folding = np.arange(CHARACTERS, dtype=np.uint16)
    folding[list(respell.values())] = list(respell)
    return Cues(trie_of(cue for cue in spelt if kinds[cue[1]] > _DENIED), trie_of(spelt), kinds, folding)


@compiled
def _choose_cues(
    codes: np.ndarray,
    spans: np.ndarray,
    windows: np.ndarray,
    starts: np.ndarray,
    ends: np.ndarray,
    phrases: np.ndarray,
    kinds: np.ndarray,
    chosen: np.ndarray,
    bounds: np.ndarray,
) -> None:
    """Rows of (start, end, kind, phrase): the first, then longest, cues; a negated sign becomes a denial."""
    count = cue = 0
    for window in range(len(spans)):
        first, left, right = count, spans[window, 1], spans[window, 2]
        while cue < len(windows) and windows[cue] == window:
            start, end, phrase = starts[cue], ends[cue], phrases[cue]
            cue += 1
            # 缺口 is no word in 缺口罩.
            if codes[start] >= 0x80 and (start < left < end < right or left < start < right < end):
                continue
            if count > first and chosen[count - 1, 0] == start:
                count -= 1
            if count == first or chosen[count - 1, 1] <= start:
                chosen[count, 0], chosen[count, 1] = start, end
                chosen[count, 2], chosen[count, 3] = kinds[phrase], phrase
                count += 1
        negator = reach = beyond = _NOWHERE
        for row in range(first, count):
            start, end, kind = chosen[row, 0], chosen[row, 1], chosen[row, 2]
            after = end + (end < len(codes) and codes[end] == _SPACE and codes[end - 1] < 0x80)
            # A negator governs the next word, or the one after a material: "no mask shortage".
            if kind > _DENIED and (start == reach or (kind in (_SCARCE, _WANT) and 0 <= start - beyond <= 1)):
                chosen[negator, 2], chosen[row, 2] = _PLAIN, _DENIED
            elif kind in (_NEGATION, _NONE):
                negator, reach, beyond = row, after, right if after == left else _NOWHERE
            elif kind == _GOODS and start == reach:
                beyond = end
        bounds[window + 1] = count


@compiled
def _list_features(
    codes: np.ndarray,
    spans: np.ndarray,
    chosen: np.ndarray,
    bounds: np.ndarray,
    in_word: np.ndarray,
    simplified: np.ndarray,
    seen: np.ndarray,
    out: np.ndarray,
    filled: np.ndarray,
) -> None:
    """Walk outwards from the keyword, first left and then right, noting each cue and its neighbours."""
    zero = len(spans) * 0  # a literal 0 would compile _note_cue a second time
    for window in range(len(spans)):
        left, right = spans[window, 1], spans[window, 2]
        count, signed = filled[window], False
        for side in range(2):
            edge = spans[window, 1 + side]
            inner = distance = breaks = zero
            for step in range(bounds[window + 1] - bounds[window]):
                row = bounds[window] + step if side else bounds[window + 1] - 1 - step
                start, end, kind, phrase = chosen[row, 0], chosen[row, 1], chosen[row, 2], chosen[row, 3]
                if side == 0 and start < right and end > left and kind > _DENIED:  # as in the keyword 缺水
                    out[count], signed = _FIRST_FACT + kind * _FACTS + _INSIDE, True
                    count = _note_cue(out, count + 1, side, kind, phrase, zero, zero, zero, zero)
                if kind == _PLAIN or (start < right if side else end > left):
                    continue
                gap = 0
                for at in range(edge if side else end, start if side else edge):
                    if codes[at] != _SPACE:
                        gap += 1 if in_word[codes[at]] else _STEP
                    elif not (in_word[codes[at - 1]] or in_word[codes[at + 1]]):
                        breaks += 1  # Chinese posts often pause with a space
                distance += gap
                signed |= kind > _DENIED
                count = _note_cue(out, count, side, kind, phrase, inner, gap, distance, breaks)
                breaks += (kind == _PAUSE) + 2 * (kind == _STOP)
                edge, inner = end if side else start, kind
        out[count], count = _FIRST_FACT + _PRESENT, count + 1  # the intercept
        for at in range(spans[window, 0], spans[window, 3]):
            out[count] = simplified[codes[at]]
            count += 0x3400 <= codes[at] < 0xA000 and not left <= at < right
        kept = filled[window]
        for at in range(kept, count if signed else kept):
            feature = out[kept] = out[at]
            kept += seen[feature] != window
            seen[feature] = window
        filled[window + 1] = kept


@compiled
def _note_cue(
    out: np.ndarray,
    count: int,
    side: int,
    kind: int,
    phrase: int,
    inner: int,
    gap: int,
    distance: int,
    breaks: int,
) -> int:
    """Append one cue's features. `inner` is the kind before it, `gap` away, or 0 for the keyword."""
    facts = _FIRST_FACT + side * _KINDS * _FACTS  # the keyword's own row holds facts about any sign
    sign, touching = kind >= _DENIED, gap <= 2 * _STEP
    out[count], count = _FIRST_FACT + kind * _FACTS + _PRESENT, count + 1
    for level in range(len(_DISTANCES) if sign else 3):
        out[count] = facts + kind * _FACTS + _WITHIN + level
        count += distance <= _DISTANCES[level] and (sign or breaks == 0)
    if touching and inner >= _DENIED:
        out[count], out[count + 1] = facts + inner * _FACTS + _OUTER + kind, facts + _OUTER + kind
        count += 2
    if touching and sign:
        out[count], out[count + 1] = facts + kind * _FACTS + _INNER + inner, facts + _INNER + inner
        count += 2
    for level in range(breaks, 3 if sign else 0):
        out[count], count = facts + kind * _FACTS + _BREAKS + level, count + 1
    if kind > _DENIED:
        out[count], out[count + 1] = CHARACTERS + 3 * phrase, CHARACTERS + 3 * phrase + 1 + side
        count += 1 + (breaks == 0)
    return count
