"""Word counts. jieba is slow, so they come from a fixed sample of the posts."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd

from emdi_core.evidence.posts import posts_of
from emdi_core.index.demand import DemandIndex
from emdi_core.masking import mask
from emdi_core.segmenter import segmenter
from emdi_core.sums.study import Study

OVERALL_SAMPLE, PERIOD_SAMPLE = 600, 100
_LONGEST_TEXT = 1000
_FEWEST_TO_STAND_OUT = 3
_LINK = re.compile(r"https?://[!-~]+")
_WORD = re.compile(r"[\u3400-\u9fff]{2,}|[A-Za-z]{3,20}|[A-Za-z]{1,2}\d\d")


@dataclass(frozen=True)
class Words:
    posts: pd.Series  # for each word, how many sampled posts hold it; commonest first
    sampled: int

    @classmethod
    def count(cls, posts: Iterable[Iterable[str]]) -> "Words":
        each = [{word.lower() for word in words} for words in posts]
        return cls.ordered(
            pd.Series(Counter(word for words in each for word in words), dtype="int64"), len(each)
        )

    @classmethod
    def ordered(cls, posts: pd.Series, sampled: int) -> "Words":
        return cls(posts.sort_index().sort_values(ascending=False, kind="stable"), sampled)

    def apart_from(self, usual: "Words", most: int = 12) -> pd.DataFrame:
        """The words whose share of posts most exceeds their usual share, weighed against chance."""
        posts = self.posts[self.posts >= _FEWEST_TO_STAND_OUT]
        share = posts / self.sampled
        usual_share = usual.posts.reindex(posts.index, fill_value=0) / max(usual.sampled, 1)
        expected = self.sampled * (usual_share + 1 / max(usual.sampled, 1))
        surprise = (posts * np.log(posts / expected) - (posts - expected))[posts > expected]
        table = pd.DataFrame({"share": share, "usual": usual_share})
        return table.loc[surprise[surprise > 2].nlargest(most).index]


def words_in(text: str) -> set[str]:
    # Without jieba's guessing of new words, an unknown personal name falls into single characters.
    tokens = segmenter().cut(_LINK.sub(" ", mask(text[:_LONGEST_TEXT])), HMM=False)
    return {word for word in set(tokens) if _WORD.fullmatch(word) and word.lower() not in _stop_words()}


def words_of(study: Study, index: DemandIndex, period: pd.Timestamp | None = None) -> Words:
    """The words of the index's posts, in one period or in all."""
    if not study.manifest.has_posts:
        return _stored_words(study, index, period)
    sample = posts_of(study, index, period, OVERALL_SAMPLE if period is None else PERIOD_SAMPLE)
    return Words.count(map(words_in, study.texts(sample)))


def _stored_words(study: Study, index: DemandIndex, period: pd.Timestamp | None) -> Words:
    """A study without posts has counts for each day, and for all days together (with no day)."""
    table = study.words[study.words["material"] == index.material.name]
    start, stop = index.calendar.span(period)
    if study.sums.collection["time"].between(start, stop, inclusive="left").all():
        rows = table[table["day"].isna()]
    else:
        rows = table[table["day"].between(start.floor("D"), stop, inclusive="left")]
    return Words.ordered(
        rows.groupby("word")["posts"].sum(), int(rows.drop_duplicates("day")["sampled"].sum())
    )


@cache
def _stop_words() -> frozenset[str]:
    return frozenset(Path(__file__).with_name("stop_words.txt").read_text("utf-8").split())
