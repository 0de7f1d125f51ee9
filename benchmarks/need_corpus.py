"""The real posts that stated need is trained and measured on."""

from pathlib import Path

import numpy as np
import pandas as pd


def read_posts(corpora: Path) -> pd.Series:
    """The text of each distinct post of weibo-2020, by id. Of several copies, the longest."""
    rows = pd.concat(pd.read_csv(file, dtype=str) for file in sorted((corpora / "weibo-2020").glob("*.csv")))
    texts = (
        rows[rows["微博id"].notna() & (rows["微博id"] != "微博id")].set_index("微博id")["微博正文"].fillna("")
    )
    texts = texts.sort_values(key=lambda text: -text.str.len(), kind="stable")
    return texts[~texts.index.duplicated()]


def precision_recall_f1(truth: np.ndarray, found: np.ndarray, weight: np.ndarray) -> np.ndarray:
    """Along the last axis, so that resamples can be stacked."""
    both, true, said = ((weight * mask).sum(-1) for mask in (truth & found, truth, found))
    return np.array([both / said, both / true, 2 * both / (true + said)])
