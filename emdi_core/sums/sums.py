"""The sums that stand for the posts. They are whole numbers, so chunks add up exactly, in any order."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa

from emdi_core.index.formulas import PARTS, intensity_parts
from emdi_core.sums.parts import Store

ANY = "any"
LISTED = "(listed)"  # posts that mention at least one material
UNIT = 1e-9  # of the four parts of the load
SLOT = pd.Timedelta(minutes=10)  # fine enough to see that an hour's collection stopped part-way
MATURE_HOURS = 72  # by now a post has most of its likes
TONES = ["negative", "neutral", "positive"]  # P in the lowest, middle and highest third
_COLUMNS = ["time", "crawled_at", "likes", "shares", "comments", "p_positive", "foreign", "mentions", "need"]

_KEYS = {"collection": ["time"], "mentions": ["material", "need", "time"]}


@dataclass(frozen=True)
class Sums:
    collection: pd.DataFrame  # by slot: collected, foreign, aged (with a crawl time) and their age_minutes
    mentions: pd.DataFrame  # by material, stated need and hour: posts, TONES and PARTS

    @classmethod
    def of(cls, posts: pa.Table, materials: Sequence[str]) -> "Sums":
        """Bit `i` of the posts' `mentions` and `need` is `materials[i]`."""
        columns = {name: posts[name].to_numpy() for name in _COLUMNS}
        return cls(_collection(columns), _mentions(columns, materials))

    @classmethod
    def read(cls, store: Store, files: Mapping[str, str]) -> "Sums":
        return cls(**{kind: store.read(files[kind]).to_pandas() for kind in _KEYS})

    @classmethod
    def empty(cls) -> "Sums":
        types: dict[str, str | type] = {
            "time": "M8[s]",
            "crawled_at": "M8[s]",
            "p_positive": float,
            "foreign": bool,
        }
        return cls.of(pa.table({name: np.array([], types.get(name, int)) for name in _COLUMNS}), [])

    @classmethod
    def total(cls, added: Iterable["Sums"], removed: Iterable["Sums"] = ()) -> "Sums":
        signed = [(1, sums) for sums in added] + [(-1, sums) for sums in removed]
        totals = {}
        for name, keys in _KEYS.items():
            frames = [getattr(sums, name).set_index(keys) * sign for sign, sums in signed]
            summed = pd.concat(frames).groupby(keys).sum()
            totals[name] = summed[summed.iloc[:, 0] != 0].reset_index()
        return cls(**totals)


def _collection(posts: dict[str, np.ndarray]) -> pd.DataFrame:
    age = (posts["crawled_at"] - posts["time"]) / np.timedelta64(1, "m")
    aged = age >= 0
    values = {
        "collected": np.ones(len(age)),
        "foreign": posts["foreign"],
        "aged": aged,
        "age_minutes": np.where(aged, np.minimum(age, MATURE_HOURS * 60), 0),
    }
    slots = pd.DatetimeIndex(posts["time"], name="time").floor(SLOT)
    return pd.DataFrame(values).astype(np.int64).groupby(slots).sum().reset_index()


def _mentions(posts: dict[str, np.ndarray], materials: Sequence[str]) -> pd.DataFrame:
    parts = intensity_parts(posts["p_positive"], posts["likes"], posts["shares"], posts["comments"])
    tone = np.digitize(posts["p_positive"], (1 / 3, 2 / 3))
    values = np.column_stack(
        [np.ones(len(tone)), *(tone == t for t in range(3)), *(np.rint(parts[name] / UNIT) for name in PARTS)]
    ).astype(np.int64)
    hours = posts["time"].astype("M8[h]").astype(np.int64)
    masks = {ANY: 0xFFFFFFFF, LISTED: 0xFFFFFFFF} | {name: 1 << bit for bit, name in enumerate(materials)}
    names, cells, totals = [], [], []
    for name, mask in masks.items():
        rows = np.arange(len(hours)) if name == ANY else np.flatnonzero(posts["mentions"] & mask)
        cell = hours[rows] * 2 + (posts["need"][rows] & mask != 0)
        order = np.argsort(cell, kind="stable")
        distinct, starts = np.unique(cell[order], return_index=True)
        names += [name] * len(distinct)
        cells.append(distinct)
        totals.append(np.add.reduceat(values[rows[order]], starts))
    hour, need = np.divmod(np.concatenate(cells), 2)
    return pd.DataFrame(np.concatenate(totals), columns=["posts", *TONES, *PARTS]).assign(
        material=pd.array(names, "str"), need=need.astype(bool), time=(hour * 3600).astype("M8[s]")
    )
