"""One period's evidence."""

import pandas as pd

from emdi_app.findings.words import STATUSES
from emdi_app.translations import joined, t
from emdi_core.evidence.posts import PeriodPosts
from emdi_core.evidence.words import Words
from emdi_core.index.calendar import OBSERVED
from emdi_core.index.demand import DemandIndex
from emdi_core.situation import Situation
from emdi_core.sums.study import Study
from emdi_core.sums.sums import TONES

_QUOTED_CHARACTERS = 40


def period_summary(now: Situation, period: pd.Timestamp) -> str:
    row = now.index.table.loc[period]
    counted = t(
        "{material}, {day}: {posts:,} of the {collected:,} posts collected, and {need:,} of them state a "
        "need.",
        material=now.index.material,
        day=period,
        posts=row["posts"],
        collected=row["collected"],
        need=now.index.tally.need_posts[period],
    )
    status = "" if row["status"] == OBSERVED else t("Status: {status}.", status=STATUSES[row["status"]])
    return joined([counted, t("This was a surge.") if now.surges.at[period, "alert"] else "", status])


def tones(index: DemandIndex, period: pd.Timestamp) -> str:
    counts = index.tally.sums.loc[period, TONES]
    if not counts.any():
        return ""
    return t(
        "Tone: {positive:.0%} positive, {neutral:.0%} neutral, {negative:.0%} negative.",
        **counts / counts.sum(),
    )


def copies(found: PeriodPosts) -> str:
    if not found.copies:
        return t("No text was posted more than once.")
    text = found.copied_text[:_QUOTED_CHARACTERS] + "…" * (len(found.copied_text) > _QUOTED_CHARACTERS)
    return t(
        "{share:.0%} of the load came from {count:,} copies of one text: “{text}”",
        share=found.copied_share,
        count=found.copies,
        text=text,
    )


def sample(words: Words, study: Study) -> str:
    text = t("From a fixed sample of {count:,} posts.", count=words.sampled)
    return joined(
        [text, "" if study.manifest.has_posts else t("Personal names and rare words are left out.")]
    )


def terms_key() -> str:
    return t(
        "P is the chance that a post is positive, I its influence, and S what it adds to the load. "
        "Phone numbers, ID numbers and @names are hidden."
    )
