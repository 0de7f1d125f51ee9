"""Widgets for the settings."""

from datetime import date
from functools import partial

import streamlit as st

from emdi_app.dashboard import state
from emdi_app.findings.words import PERIOD_NAMES
from emdi_app.translations import say, t
from emdi_core.index.formulas import PAPER_WEIGHTS, Weights
from emdi_core.settings import MAX_HORIZON

_HORIZON_ENDS = {"hour": 72, "day": 30, "week": 26}


def set_weights(weights: Weights) -> None:
    state.change(**weights._asdict())


def _move_weight(name: str, value: float) -> None:
    """The other two keep their proportions, on the sliders' own steps."""
    exact = state.settings().with_weights(**{name: round(value, 2)})
    other = next(each for each in Weights._fields if each != name)
    set_weights(exact.with_weights(**{name: round(value, 2), other: round(getattr(exact, other), 2)}).weights)


def weights() -> None:
    labels = {"alpha": t("α, likes"), "beta": t("β, shares"), "gamma": t("γ, comments")}
    *columns, last = st.columns([3, 3, 3, 2], gap="medium", vertical_alignment="center")
    for column, (name, label) in zip(columns, labels.items(), strict=True):
        bound = state.bind(name, getattr(state.settings(), name), partial(_move_weight, name))
        column.slider(label, 0.0, 1.0, step=0.01, **bound)
    last.button(
        t("Paper's weights"),
        on_click=set_weights,
        args=(PAPER_WEIGHTS,),
        disabled=state.settings().weights == PAPER_WEIGHTS,
    )


def horizon(lead_time: bool = False) -> None:
    settings = state.settings()
    units = {"hour": t("hours"), "day": t("days"), "week": t("weeks")}
    unit = units[settings.period]
    label = t("Lead time, in {unit}", unit=unit) if lead_time else t("Horizon h, in {unit}", unit=unit)
    longest = _HORIZON_ENDS[settings.period]
    st.slider(
        label, 1, longest if settings.horizon <= longest else MAX_HORIZON, **state.bind_setting("horizon")
    )


def significance() -> None:
    levels = sorted(
        {0.001, 0.005, 0.01, 0.02, 0.03, 0.04, 0.05, 0.075, 0.1, 0.15, 0.2, state.settings().significance}
    )
    st.select_slider(
        t("Significance"),
        levels,
        format_func=lambda level: f"{level * 100:g}%",
        **state.bind_setting("significance"),
    )


def keywords(has_posts: bool) -> None:
    bound = state.bind(
        "keywords", ", ".join(state.settings().keywords), lambda text: state.change(keywords=text.strip())
    )
    st.text_input(
        t("Your own keywords, with commas between them"),
        placeholder="帐篷, tent",
        disabled=not has_posts,
        **bound,
    )


def need_only() -> None:
    st.toggle(
        t("Only stated need"),
        help=t("Count only the posts that say the material is lacking, or ask for it."),
        **state.bind_setting("need_only"),
    )


def _set_date(name: str, edge: date, day: date | None) -> None:
    """The data's own edge is no limit, so that days which arrive later still show."""
    state.change(**{name: None if day == edge else day})


def date_range(first: date, last: date) -> None:
    settings = state.settings()
    for column, name, label, bound in zip(
        st.columns(2), ("start", "end"), (t("From"), t("To")), (first, last), strict=True
    ):
        shown = min(max(getattr(settings, name) or bound, first), last)
        store = state.bind(name, shown, partial(_set_date, name, bound))
        column.date_input(label, min_value=first, max_value=last, format="YYYY-MM-DD", **store)


def period() -> None:
    labels = {name: say(label) for name, label in PERIOD_NAMES.items()}
    st.radio(t("Period"), labels, format_func=labels.__getitem__, **state.bind_setting("period"))


def measure() -> None:
    labels = {"auto": t("Automatic"), "total": t("Total"), "share": t("Share of posts collected")}
    st.radio(t("Measure"), labels, format_func=labels.__getitem__, **state.bind_setting("measure"))


def scale(in_use: float) -> None:
    settings = state.settings()
    labels = {"auto": t("Busiest period reads 0.95"), "paper": t("As printed, s = 1"), "pinned": t("Pinned")}
    kind = settings.scale if isinstance(settings.scale, str) else "pinned"
    bound = state.bind(
        "scale_kind", kind, lambda new: state.change(scale=float(f"{in_use:.6g}") if new == "pinned" else new)
    )
    st.radio(t("Scale"), labels, format_func=labels.__getitem__, **bound)
    if kind == "pinned":
        st.number_input("s", format="%g", **state.bind_setting("scale"))
