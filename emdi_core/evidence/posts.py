"""The posts behind a load."""

from dataclasses import dataclass

import pandas as pd

from emdi_core.index.demand import DemandIndex
from emdi_core.index.formulas import Weights, influence, intensity_parts, weigh
from emdi_core.masking import mask
from emdi_core.sums.study import Study


@dataclass(frozen=True)
class PeriodPosts:
    heaviest: pd.DataFrame  # one row for each text: time, text, P, I, S, need and its number of copies
    copied_share: float  # of the load, from the text whose copies weigh most
    copies: int  # of that text; 0 when no text is repeated
    copied_text: str


def posts_of(
    study: Study, index: DemandIndex, period: pd.Timestamp | None = None, sample: int | None = None
) -> pd.DataFrame:
    """The scores of the posts that the index counts, in one period or in all."""
    return study.posts(index.material.name, *index.calendar.span(period), index.settings.need_only, sample)


def with_terms(posts: pd.DataFrame, weights: Weights) -> pd.DataFrame:
    counts = posts["likes"], posts["shares"], posts["comments"]
    intensity = weigh(intensity_parts(posts["p_positive"], *counts), weights)
    return posts.assign(P=posts["p_positive"], I=influence(*counts, weights), S=intensity)


def readable(study: Study, posts: pd.DataFrame, weights: Weights) -> pd.DataFrame:
    """The posts with their masked texts, and P, I and S."""
    shown = with_terms(posts, weights).assign(text=study.texts(posts).map(mask))
    return shown[["time", "text", "likes", "shares", "comments", "P", "I", "S", "need"]]


def period_posts(study: Study, index: DemandIndex, period: pd.Timestamp, most: int = 8) -> PeriodPosts:
    weights = index.settings.weights
    posts = with_terms(posts_of(study, index, period), weights).sort_values(["S", "key"], ascending=False)
    by_wording = posts.groupby("wording")["S"].agg(["sum", "size"])
    distinct = posts.drop_duplicates("wording")
    top = distinct.head(most)
    heaviest = readable(study, top, weights).assign(copies=top["wording"].map(by_wording["size"]))
    repeated = by_wording[(by_wording["size"] > 1) & (by_wording["sum"] > 0)]
    if repeated.empty:
        return PeriodPosts(heaviest, 0.0, 0, "")
    wording = repeated["sum"].idxmax()
    text = readable(study, distinct[distinct["wording"] == wording], weights)["text"].iloc[0]
    share = repeated.at[wording, "sum"] / posts["S"].sum()
    return PeriodPosts(heaviest, float(share), int(repeated.at[wording, "size"]), text)
