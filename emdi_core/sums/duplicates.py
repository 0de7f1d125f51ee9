"""Finds the rows that a better copy replaces, holding only 8 bytes a new post in memory."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from emdi_core.sums.parts import Part, Store

_NO_ROWS = pd.DataFrame({"part": [], "place": []}, dtype=np.int64)


def copies_of_one_key(store: Store, parts: Sequence[Part], first_new: int) -> pd.DataFrame:
    """`part` and `place` of every row but the best of its key. Parts before `first_new` have no copies."""
    rivals = _sharing(store, parts, first_new, "key", ["rank", "tie"])
    if rivals.empty:
        return _NO_ROWS
    # Of identical copies the stored one stays, so that nothing is rewritten.
    order = np.lexsort((-rivals["part"], rivals["tie"], rivals["rank"], rivals["key"]))
    keys = rivals["key"].to_numpy()[order]
    return rivals.iloc[order[:-1][keys[:-1] == keys[1:]]]


def copies_without_id(store: Store, parts: Sequence[Part], first_new: int) -> pd.DataFrame:
    """Rows with no id whose minute and text are those of a row that has one, unless their authors differ."""
    if not 0 < sum(part.with_id for part in parts) < sum(part.posts for part in parts):
        return _NO_ROWS
    rivals = _sharing(store, parts, first_new, "content", ["has_id", "author_key"])
    if rivals.empty:
        return _NO_ROWS
    named, bare = rivals[rivals["has_id"]], rivals[~rivals["has_id"]]
    pair = ["content", "author_key"]
    return bare[
        pd.MultiIndex.from_frame(bare[pair]).isin(pd.MultiIndex.from_frame(named[pair]))
        | bare["content"].isin(named["content"][named["author_key"] == 0])
        | (bare["content"].isin(named["content"]) & (bare["author_key"] == 0))
    ]


def _sharing(
    store: Store, parts: Sequence[Part], first_new: int, by: str, columns: list[str]
) -> pd.DataFrame:
    """Every row whose value of `by` is also that of another, new row."""

    def values_of(part: Part) -> np.ndarray:
        return store.read(part.scores, [by])[by].to_numpy()

    ends = np.cumsum([0, *(part.posts for part in parts[first_new:])])
    new = np.empty(ends[-1], np.uint64)
    for start, end, part in zip(ends, ends[1:], parts[first_new:], strict=False):
        new[start:end] = values_of(part)
    new.sort()
    repeated = [new[1:][new[1:] == new[:-1]]]
    searched = list(range(first_new, len(parts)))
    is_new = _Lookup(new)
    for number, part in enumerate(parts[:first_new]):
        stored = values_of(part)
        if len(seen_again := stored[is_new.places(stored)]):
            repeated.append(seen_again)
            searched.append(number)
    del new, is_new
    shared = _Lookup(np.unique(np.concatenate(repeated)))
    found = []
    for number in searched if len(shared.values) else ():
        table = store.read(parts[number].scores, [by, *columns])
        places = shared.places(table[by].to_numpy())
        found.append(
            table.take(places).to_pandas().assign(part=np.int32(number), place=places.astype(np.int32))
        )
    return pd.concat(found, ignore_index=True) if found else _NO_ROWS


class _Lookup:
    """Sorted fingerprints. A table of their leading bits rules most candidates out without a search."""

    _SHIFT = 64 - 22

    def __init__(self, values: np.ndarray) -> None:
        self.values = values
        self._occupied = np.zeros(1 << (64 - self._SHIFT), bool)
        for chunk in np.array_split(values, len(values) // 1_000_000 + 1):
            self._occupied[chunk >> self._SHIFT] = True

    def places(self, candidates: np.ndarray) -> np.ndarray:
        maybe = np.flatnonzero(self._occupied[candidates >> self._SHIFT])
        nearest = self.values.take(self.values.searchsorted(candidates[maybe]), mode="clip")
        return maybe[nearest == candidates[maybe]]
