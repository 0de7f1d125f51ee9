"""The board, and one material's level, trend and outlook."""

from collections.abc import Sequence

import pandas as pd

from emdi_app.findings.words import change, span, window
from emdi_app.translations import joined, listed, say, t
from emdi_core.forecast import forecast_notes
from emdi_core.index.demand import DemandIndex
from emdi_core.messages import Message
from emdi_core.situation import Situation

_FEWEST_STATING_NEED = 3
_ALERTS_IN_FULL = 2


def alerts(board: Sequence[Situation]) -> list[str]:
    surging = [situation for situation in board if situation.alert is not None]
    others = [situation.index.material for situation in surging[_ALERTS_IN_FULL:]]
    in_full = [_alert(situation) for situation in surging[:_ALERTS_IN_FULL]]
    return [*in_full, t("Also surging: {materials}.", materials=listed(others))] if others else in_full


def _alert(situation: Situation) -> str:
    load, expected = (
        situation.index.table.at[situation.alert, "load"],
        situation.surges.at[situation.alert, "expected"],
    )
    values = {"material": situation.index.material, "day": situation.alert}
    if expected > 0:
        return t(
            "Surge: {material}. On {day} the load was {times:.1f} times what was expected.",
            **values,
            times=load / expected,
        )
    return t("Surge: {material}. On {day} posts appeared where there had been none.", **values)


def headline(board: Sequence[Situation]) -> str:
    if not board:
        return t(
            "No post mentions a listed material. Give your own keywords on the Index page, or load other "
            "posts."
        )
    top = board[0]
    if top.recent.end is None:
        return t(
            "No period has enough posts to rank the materials. Load more posts, or choose a longer period."
        )
    values = {"material": top.index.material, "window": window(top.recent.window), "day": top.recent.end}
    if top.too_few_posts:
        return t(
            "In the {window} to {day} there are too few posts about any material to say what is needed most.",
            **values,
        )
    rising = [situation.index.material for situation in board if situation.state == "rising"]
    neediest = max(board, key=lambda situation: situation.recent_need_posts)
    sentences = [t("Highest demand signal in the {window} to {day}: {material}.", **values)]
    if neediest.recent_need_posts >= _FEWEST_STATING_NEED:
        sentences.append(
            t(
                "Most often said to be lacking: {material} ({posts:,} posts).",
                material=neediest.index.material,
                posts=neediest.recent_need_posts,
            )
        )
    if rising:
        sentences.append(t("Rising: {materials}.", materials=listed(rising)))
    elif not alerts(board):
        sentences.append(t("No material is clearly rising."))
    return joined(sentences)


def level(situation: Situation) -> str:
    index, recent = situation.index, situation.recent
    if not index.tally.sums["posts"].any():
        return no_posts(index)
    if recent.end is None:
        return t("No period is complete enough to read yet.")
    now = t("The index stood at {value:.2f} on {day}.", value=index.demand.iloc[-1], day=recent.end)
    if not recent.below_peak:
        return joined([now, t("That is its highest so far.") if recent.peak_period is not None else ""])
    return joined(
        [
            now,
            t(
                "The load was {below:.0%} below its peak of {peak}.",
                below=recent.below_peak,
                peak=recent.peak_period,
            ),
        ]
    )


def no_posts(index: DemandIndex) -> str:
    if index.settings.need_only:
        return t(
            "No post states a need for this material. Turn off “Only stated need”, or choose another "
            "material."
        )
    return t(
        "No post in these dates mentions this material. Choose another material, other keywords or other "
        "dates."
    )


def trend(situation: Situation) -> str:
    recent, state = situation.recent, situation.state
    if state == "unknown":
        return say(recent.reason) if recent.reason else t("There are too few posts to say.")
    if recent.change is None:
        return _alert(situation) if state == "surge" else t("The load has risen from nothing.")
    compared = t(
        "Against the {window} before, the load of the last {window} is {change}.",
        window=window(recent.window),
        change=change(recent.change),
    )
    if state == "surge":
        return joined([_alert(situation), compared if recent.change > 0 else ""])
    if recent.reason:
        return joined([compared, say(recent.reason)])
    return joined(
        [
            compared,
            t("That could be ordinary ups and downs.")
            if state == "steady"
            else t("That is more than ordinary ups and downs."),
        ]
    )


def outlook(situation: Situation) -> str:
    if isinstance(situation.forecast, Message):
        return say(situation.forecast)
    expected, settings = situation.outlook, situation.index.settings
    if expected is None:
        return t("There are too few recent posts for an outlook.")
    sentence = t(
        "Against the last {window}, the load of the next {ahead} (to {day}) is expected to be {change}, "
        "with an 80% chance of being between {low} and {high}.",
        ahead=span(settings.horizon, settings.period),
        day=expected.period,
        change=change(expected.change),
        window=window(situation.recent.window),
        low=change(expected.low),
        high=change(expected.high),
    )
    return joined([sentence, *map(say, forecast_notes(situation.forecast))])


def stated_need(situation: Situation) -> str:
    if not situation.recent_posts or situation.index.settings.need_only:
        return ""
    return t(
        "Of {posts:,} posts in the last {window}, {need:,} state a shortage or a request.",
        posts=situation.recent_posts,
        window=window(situation.recent.window),
        need=situation.recent_need_posts,
    )


def summary(situation: Situation) -> list[str]:
    if not situation.index.tally.sums["posts"].any():
        return [no_posts(situation.index)]
    return [level(situation), joined([trend(situation), stated_need(situation)]), outlook(situation)]


def board_notes(index: DemandIndex) -> list[str]:
    return [
        t(
            "Load adds up how strongly people write about a material and how far their posts spread. It is "
            "on one scale for all materials. It shows public concern, which is a sign of need and not a "
            "count of it."
        ),
        t(
            "Change compares the latest week with the one before. Outlook is the mean forecast for the next "
            "{ahead} against the latest week; “unsure” means that it could go either way. Stated need "
            "counts the latest week's posts that say the material is lacking or ask for it.",
            ahead=span(index.settings.horizon, index.settings.period),
        ),
    ]


def outcome(situation: Situation, later: pd.Series) -> str:
    """How a replay's outlook fared, given the load that followed."""
    expected = situation.outlook
    if expected is None or later.empty or later.index[-1] < expected.period or later.iloc[1:].isna().all():
        return t("There is no outlook to check, or no data for the period that it was for.")
    actual = later.iloc[1:].mean() / situation.level - 1
    values = {"day": expected.period, "change": change(actual)}
    if expected.low <= actual <= expected.high:
        return t("What happened: up to {day} the load averaged {change}, inside the 80% band.", **values)
    return t("What happened: up to {day} the load averaged {change}, outside the 80% band.", **values)
