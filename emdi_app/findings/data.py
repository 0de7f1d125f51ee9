"""What the data is, and how far it can be trusted."""

import pandas as pd

from emdi_app.findings.words import COUNT_NAMES
from emdi_app.translations import joined, listed, say, t
from emdi_core.index.calendar import GAP, PROVISIONAL
from emdi_core.index.demand import DemandIndex
from emdi_core.sums.study import Study


def simulated() -> str:
    return t("Simulated drill: these posts and figures are made up.")


def only_need() -> str:
    return t("Only posts that state a need are counted.")


def counts(index: DemandIndex) -> str:
    table = index.table
    return t(
        "{collected:,} posts were collected from {first} to {last}; {posts:,} count towards {material}.",
        collected=table["collected"].sum(),
        first=table.index[0],
        last=table.index[-1],
        posts=table["posts"].sum(),
        material=index.material,
    )


def stated_need(index: DemandIndex) -> str:
    need, posts = index.tally.need_posts.sum(), index.table["posts"].sum()
    return t("{need:,} of {posts:,} posts state a shortage or a request", need=need, posts=posts)


def measure(index: DemandIndex) -> str:
    if index.calendar.measure == "share":
        return t(
            "Measure: share. The load is per 1,000 posts collected, so a bigger crawl does not read as more "
            "demand."
        )
    return t("Measure: total. The load is the plain sum over the posts, as in the paper.")


def statuses(index: DemandIndex) -> str:
    status = index.calendar.status
    return t(
        "Periods: {periods:,}. Gaps (too few posts collected): {gaps:,}. Provisional (collection "
        "incomplete): {provisional:,}.",
        periods=len(status),
        gaps=(status == GAP).sum(),
        provisional=(status == PROVISIONAL).sum(),
    )


def import_notes(study: Study) -> list[str]:
    notes = [say(study.rows.sentence)]
    notes += [
        t("Set aside: {count:,}, because {reason}.", count=count, reason=t(reason))
        for reason, count in study.set_aside["reason"].value_counts().items()
    ]
    if foreign := study.sums.collection["foreign"].sum():
        notes.append(
            t(
                "Posts in a language with no sentiment model: {count:,}. They count as collected, and add "
                "no load.",
                count=foreign,
            )
        )
    return [*notes, missing_counts(study)] if study.manifest.missing_counts else notes


def missing_counts(study: Study) -> str:
    return t(
        "Some files have no column for: {names}. Those counts are 0 there, so their weight does nothing for "
        "those posts.",
        names=listed(COUNT_NAMES[name] for name in study.manifest.missing_counts),
    )


def making(study: Study) -> str:
    model = t("Sentiment model: {name}.", name=study.manifest.model)
    return joined(
        [
            model,
            t("Source of the posts: {credit}", credit=study.manifest.credit) if study.manifest.credit else "",
        ]
    )


def limits() -> str:
    return t(
        "Posts show public concern, not stock or consumption. Check against field reports before ordering."
    )


def set_aside(study: Study) -> pd.DataFrame:
    return study.set_aside.assign(reason=study.set_aside["reason"].map(t))
