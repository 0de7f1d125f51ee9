"""Finds every material's keywords in one pass over the characters."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np

from emdi_core.compiled import compiled
from emdi_core.materials import Material
from emdi_core.scores.characters import Characters, characters_of

_BITS = 32
_SPACED_SCRIPTS_END = 0x590  # Latin, Greek, Cyrillic and Armenian lie below
_HALF_WIDTH = {code + 0xFEE0: code for code in range(0x21, 0x7F)}


class Hits(NamedTuple):
    """Phrase `label[i]` stands at `codes[start[i]:end[i]]`, in text `text[i]`. Ordered by start, then end."""

    text: np.ndarray
    start: np.ndarray
    end: np.ndarray
    label: np.ndarray

    def where(self, chosen: np.ndarray) -> "Hits":
        return Hits(*(column[chosen] for column in self))

    def bits(self, texts: int) -> np.ndarray:
        bits = np.zeros(texts, np.uint32)
        np.bitwise_or.at(bits, self.text, (1 << self.label).astype(np.uint32))
        return bits


@dataclass(frozen=True)
class Mentions:
    bits: np.ndarray  # uint32 for each post; bit i is materials[i]
    hits: Hits  # labelled with the material's position


class Trie(NamedTuple):
    """Phrases as a tree of prefixes, numbered so that a node's children, and its labels, are each a run."""

    roots: np.ndarray  # the node for each first character
    seconds: np.ndarray  # for each first character, bit (c % 32) is set if c may follow it
    letters: np.ndarray
    first_child: np.ndarray
    first_label: np.ndarray
    labels: np.ndarray


def find_mentions(characters: Characters, materials: Sequence[Material]) -> Mentions:
    codes, offsets = characters
    hits = find_phrases(codes, offsets[:-1], offsets[1:], _keyword_trie(tuple(materials)))
    hits = _without_excluded(hits, len(codes))
    return Mentions(hits.bits(len(offsets) - 1), hits)


def find_phrases(codes: np.ndarray, starts: np.ndarray, ends: np.ndarray, trie: Trie) -> Hits:
    """Every phrase, overlapping ones too, in the texts `codes[starts[i]:ends[i]]`."""
    room = int((ends - starts).sum()) // 4
    while True:
        found = np.empty((4, room), np.int64)
        room = _scan(codes, starts, ends, word_characters(), *trie, found)
        if room <= found.shape[1]:
            return Hits(*found[:, :room])


def trie_of(phrases: Iterable[tuple[str, int]]) -> Trie:
    """Phrases with their labels, folded as posts are."""
    texts, labels = zip(*phrases, strict=True)
    codes, offsets = characters_of(texts)
    spelt = [tuple(part.tolist()) for part in np.split(codes, offsets[1:-1])]
    prefixes = {phrase[:length] for phrase in spelt for length in range(1, len(phrase) + 1)}
    nodes = [(), *sorted(prefixes, key=lambda prefix: (len(prefix), prefix))]
    number = {prefix: node for node, prefix in enumerate(nodes)}
    ended = np.array(sorted({(number[phrase], label) for phrase, label in zip(spelt, labels, strict=True)}))
    letters = np.array([0, *(prefix[-1] for prefix in nodes[1:])], np.uint16)
    every_node = np.arange(len(nodes) + 1)
    first_child = np.searchsorted([number[prefix[:-1]] for prefix in nodes[1:]], every_node) + 1
    roots, seconds = np.zeros((2, 0x10000), np.uint32)
    roots[letters[1 : first_child[1]]] = np.arange(1, first_child[1])
    for phrase in filter(None, spelt):
        seconds[phrase[0]] |= 1 << phrase[1] % 32 if len(phrase) > 1 else 0xFFFFFFFF
    first_label = np.searchsorted(ended[:, 0], every_node)
    return Trie(roots, seconds, letters, first_child, first_label, ended[:, 1].copy())


@cache
def word_characters() -> np.ndarray:
    """Which codes are letters or digits of a script that puts spaces between its words."""
    table = np.zeros(0x10000, np.bool_)
    table[:_SPACED_SCRIPTS_END] = [chr(code).isalnum() for code in range(_SPACED_SCRIPTS_END)]
    return table


@lru_cache(maxsize=16)
def _keyword_trie(materials: tuple[Material, ...]) -> Trie:
    if not 1 <= len(materials) <= _BITS:
        raise ValueError(f"Expected 1 to {_BITS} materials, got {len(materials)}")
    return trie_of(
        (spelling, label)
        for position, material in enumerate(materials)
        for phrases, label in ((material.keywords, position), (material.exclude, position + _BITS))
        for phrase in phrases
        for spelling in _spellings(phrase)
    )


def _spellings(phrase: str) -> set[str]:
    """The phrase and its English plural, each with spaces and with hyphens."""
    word = phrase.translate(_HALF_WIDTH).lower()
    forms = {word}
    if re.search("[a-z0-9]$", word):
        forms.add(
            re.sub("(?<=[^aeiou])y$", "ie", word) + ("es" if re.search("([sxz]|[cs]h)$", word) else "s")
        )
    if word.endswith("o"):
        forms.add(word + "es")
    return forms | {re.sub(r"\b[ -]\b", joint, form) for form in forms for joint in " -"}


def _without_excluded(hits: Hits, length: int) -> Hits:
    excluding = hits.label >= _BITS
    if not excluding.any():
        return hits
    # Each material gets its own stretch of positions, so that one search serves them all.
    shift = hits.label % _BITS * (length + 1)
    start, end = hits.start + shift, hits.end + shift
    order = np.argsort(start[excluding])
    reach = np.maximum.accumulate(np.append(-1, end[excluding][order]))
    return hits.where(end > reach[np.searchsorted(start[excluding][order], start, "right")])


@compiled
def _scan(
    codes: np.ndarray,
    starts: np.ndarray,
    ends: np.ndarray,
    in_word: np.ndarray,
    roots: np.ndarray,
    seconds: np.ndarray,
    letters: np.ndarray,
    first_child: np.ndarray,
    first_label: np.ndarray,
    labels: np.ndarray,
    found: np.ndarray,
) -> int:
    """Fill `found` as far as it has room, and return the number of hits."""
    count = 0
    for text in range(len(starts)):
        first, end = starts[text], ends[text]
        for start in range(first, end):
            # Unsigned positions spare numba a check for negative indices on every access.
            code, following = codes[np.uint64(start)], codes[np.uint64(start + (start + 1 < end))]
            if not seconds[code] >> (following & 31) & 1:
                continue
            if in_word[code] and start > first and in_word[codes[start - 1]]:
                continue
            node, at = np.int64(roots[code]), start + 1
            while True:
                if at == end or not (in_word[codes[at]] and in_word[codes[at - 1]]):
                    for entry in range(first_label[node], first_label[node + 1]):
                        if count < found.shape[1]:
                            found[0, count], found[1, count] = text, start
                            found[2, count], found[3, count] = at, labels[entry]
                        count += 1
                child, stop = first_child[node], first_child[node + 1]
                while at < end and child < stop and letters[child] != codes[at]:
                    child += 1
                if at == end or child == stop:
                    break
                node, at = child, at + 1
    return count
