"""64-bit fingerprints of ids and texts. Studies store them, so the function must never change."""

import numpy as np
import pyarrow as pa

from emdi_core.scores.characters import Characters, compiled, utf8_of

_MULTIPLIER = np.uint64(0x9FB21C651E98DF25)
_HALF = np.uint64(32)


def hash_strings(strings: pa.Array) -> np.ndarray:
    """Zero for a missing or empty string."""
    return _hash_slices(*utf8_of(strings))


def hash_characters(characters: Characters) -> np.ndarray:
    data = characters.codes.view(np.uint8)
    data.flags.writeable = False  # as in utf8_of, so one compilation serves both
    return _hash_slices(data, characters.offsets * 2)


def combine(*columns: np.ndarray) -> np.ndarray:
    """One fingerprint for each row of several 64-bit columns."""
    mixed = np.zeros(len(columns[0]), np.uint64)
    for column in columns:
        mixed = (mixed ^ column.view(np.uint64)) * _MULTIPLIER
        mixed ^= mixed >> _HALF
    return mixed


@compiled
def _hash_slices(data: np.ndarray, offsets: np.ndarray) -> np.ndarray:
    hashes = np.empty(len(offsets) - 1, np.uint64)
    for row in range(len(hashes)):
        start, end = offsets[row], offsets[row + 1]
        whole = end - (end - start) % 8
        mixed = np.uint64(end - start) * _MULTIPLIER
        for word in data[start:whole].view(np.uint64):
            mixed = (mixed ^ word) * _MULTIPLIER
            mixed ^= mixed >> _HALF
        for at in range(whole, end):
            mixed = (mixed ^ np.uint64(data[at])) * _MULTIPLIER
            mixed ^= mixed >> _HALF
        hashes[row] = mixed
    return hashes
