"""Large files of real mask posts, every text made distinct, in shuffled time order. Never committed."""

import json
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd

from emdi_core import read_posts

FIRST_DAY, DAYS = pd.Timestamp("2019-12-01"), 152
_CHUNK = 100_000


def mask_posts(corpora: Path) -> pd.DataFrame:
    study = read_posts(corpora / "weibo-2020")
    posts = study.posts("masks", pd.Timestamp("2000"), pd.Timestamp("2100"))
    return posts[["likes", "shares", "comments"]].assign(text=study.texts(posts))


def chunks(real: pd.DataFrame, rows: int, seed: int = 0, day: int | None = None) -> Iterator[pd.DataFrame]:
    """Posts over the paper's 152 days, with a surge and a decay; or all on one later day."""
    rng, days = np.random.default_rng(seed), np.arange(DAYS)
    volume = (0.1 + np.exp(-np.abs(days - 60) / np.where(days < 60, 6, 45))) * rng.lognormal(0, 0.15, DAYS)
    for start in range(0, rows, _CHUNK):
        size = min(_CHUNK, rows - start)
        posts = real.iloc[rng.integers(len(real), size=size)].reset_index(drop=True)
        ids = pd.Series(4_466_900_000_000_001 + seed * 10**9 + start + np.arange(size)).astype("str")
        on = rng.choice(days, size, p=volume / volume.sum()) if day is None else day
        times = FIRST_DAY + pd.to_timedelta(on * 1440 + rng.integers(1440, size=size), "min")
        posts = posts.assign(id=ids, time=times, text=posts["text"] + " " + ids.str[-10:])
        yield posts[["id", "time", "text", "likes", "shares", "comments"]]


def clean(posts: pd.DataFrame, first: bool) -> bytes:
    return posts.to_csv(index=False, header=first).encode()


def gb18030(posts: pd.DataFrame, first: bool) -> bytes:
    return posts.to_csv(index=False, header=first).encode("gb18030")


def json_lines(posts: pd.DataFrame, first: bool) -> bytes:
    rows = posts.astype({"time": "str"}).to_dict("records")
    return "".join(
        json.dumps(row | {"user": {"id": "1"}}, ensure_ascii=False) + "\n" for row in rows
    ).encode()


def messy(posts: pd.DataFrame, first: bool) -> bytes:
    """Counts as pages show them, two time spellings, repeated headers, blank and bad rows, 5% copies."""
    chinese = posts["time"].dt.strftime("%Y年%m月%d日 %H:%M 来自 网页")
    posts = posts.assign(
        time=chinese.where(posts.index % 2 == 0, posts["time"].astype("str")),
        likes="赞[" + posts["likes"].astype("str") + "]",
        shares=("转发 " + posts["shares"].astype("str")).where(posts["shares"] > 0, "转发"),
    )
    runs = (posts[start : start + 2000] for start in range(0, len(posts), 2000))
    return "".join(
        pd.concat([run, run[:100]]).to_csv(index=False) + ",,,,,\n\n1,2,3\n" for run in runs
    ).encode()


def written(path: Path, posts: Iterator[pd.DataFrame], form=clean) -> Path:
    """A file that is already there is used again."""
    if not path.exists():
        with path.with_suffix(".part").open("wb") as file:
            for number, chunk in enumerate(posts):
                file.write(form(chunk, number == 0))
        path.with_suffix(".part").rename(path)
    return path
