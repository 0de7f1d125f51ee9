"""The small phrases that sentences are made of."""

import pandas as pd

from emdi_app.translations import t
from emdi_core.messages import Message

STATES = {
    "surge": Message("Surge"),
    "rising": Message("Rising"),
    "falling": Message("Falling"),
    "steady": Message("No clear change"),
    "unknown": Message("Too little data"),
}
DIRECTIONS = {"rising": Message("rising"), "falling": Message("falling"), "none": Message("no clear trend")}
STATUSES = {"observed": Message("observed"), "gap": Message("gap"), "provisional": Message("provisional")}
PERIOD_NAMES = {"hour": Message("Hour"), "day": Message("Day"), "week": Message("Week")}
COUNT_NAMES = {"likes": Message("likes"), "shares": Message("shares"), "comments": Message("comments")}
_SPANS = {
    "hour": (Message("1 hour"), Message("{count} hours")),
    "day": (Message("1 day"), Message("{count} days")),
    "week": (Message("1 week"), Message("{count} weeks")),
}


def span(count: int, period: str) -> str:
    return t(_SPANS[period][count != 1].template, count=count)


def window(length: pd.Timedelta) -> str:
    return span(length.days, "day") if length.days > 1 else span(length // pd.Timedelta(hours=1), "hour")


def change(fraction: float) -> str:
    """A change in words, such as "30% lower"."""
    if fraction >= 2:
        return t("{times:.1f} times as high", times=fraction + 1)
    if abs(fraction) < 0.005:
        return t("about the same")
    return t("{size:.0%} higher", size=fraction) if fraction > 0 else t("{size:.0%} lower", size=-fraction)


def about(quantity: float) -> float:
    """Three figures: more would claim a precision that a forecast does not have."""
    return float(f"{quantity:.3g}")


def weights_text(alpha: float, beta: float, gamma: float) -> str:
    return f"α {alpha:.2f}, β {beta:.2f}, γ {gamma:.2f}"
