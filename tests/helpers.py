"""Made-up posts for tests."""

from pathlib import Path

import numpy as np
import pandas as pd

FIXTURES = Path(__file__).parent / "fixtures"
INPUTS = FIXTURES / "inputs"
FIRST_ID = 4_466_900_000_000_001


def posts_on(day, count, text="口罩买不到", hours=(0, 24), **columns):
    """`count` distinct posts, spread evenly over the hours, with P = 0 and so S = 0.5 each."""
    seconds = np.linspace(hours[0] * 3600, hours[1] * 3600, count, endpoint=False).astype(int)
    times = pd.Timestamp(day) + pd.to_timedelta(seconds, "s")
    table = {
        "time": times,
        "text": [f"{text} {n}" for n in range(count)],
        "likes": 0,
        "shares": 0,
        "comments": 0,
    }
    return pd.DataFrame({**table, "p_positive": 0.0, **columns})


def daily_posts(counts, start="2020-02-03", **more):
    days = pd.date_range(start, periods=len(counts))
    return pd.concat([posts_on(day, count, **more) for day, count in zip(days, counts, strict=True)])


def random_posts(seed, count, ids=None):
    rng = np.random.default_rng(seed)
    texts = ["买不到口罩，急", "谢谢送来的消毒液", "今天天气很好", "we need masks", "防护服和口罩都不够了"]
    return pd.DataFrame(
        {
            "id": FIRST_ID + (rng.integers(ids, size=count) if ids else np.arange(count) + seed * 10**6),
            "time": pd.Timestamp("2020-02-01") + pd.to_timedelta(rng.integers(10 * 1440, size=count), "min"),
            "text": rng.choice(texts, count),
            **{name: rng.integers(3, size=count) for name in ("likes", "shares", "comments")},
        }
    )


def as_upload(table, name="posts.csv"):
    return name, table.to_csv(index=False).encode()


def written(table, path):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(as_upload(table)[1])
    return path


def same_sums(one, other):
    return all(table.equals(getattr(other.sums, name)) for name, table in vars(one.sums).items())
