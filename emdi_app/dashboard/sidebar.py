"""The controls that every page has: data, material, replay and language."""

from datetime import date, timedelta
from typing import TYPE_CHECKING

import streamlit as st

from emdi_app.dashboard import sources, state
from emdi_app.translations import LANGUAGES, language, say, t
from emdi_core.index.demand import EVERY_POST
from emdi_core.messages import UserError

if TYPE_CHECKING:
    from emdi_app.dashboard.visit import Visit


def draw(visit: "Visit") -> None:
    with st.sidebar:
        names = {name: say(sources.NAMES[name]) for name in sources.choices()}
        st.selectbox(
            t("Data"),
            names,
            format_func=names.__getitem__,
            **state.bind("data", visit.source, sources.choose),
        )
        of_the_data = st.container()
        st.segmented_control(
            t("Language"),
            LANGUAGES,
            format_func=LANGUAGES.__getitem__,
            required=True,
            label_visibility="collapsed",
            **state.bind("language", language.get(), lambda code: state.set_view("language", code)),
        )
    try:
        first, last = visit.listed_study.dates
        material = visit.index.material.name
    except UserError:
        return  # the page says what is wrong, and offers a way out
    with of_the_data:
        _material(visit, material)
        if first < last:
            _replay(visit.settings.today, max(first, visit.settings.start or first), last)


def choose_material(name: str) -> None:
    if name != "custom" or not state.settings().keywords:
        state.change(material=name, keywords=())


def _material(visit: "Visit", current: str) -> None:
    labels = {material.name: say(material) for material in (*visit.study.materials, EVERY_POST)}
    st.selectbox(
        t("Material"),
        labels,
        format_func=labels.__getitem__,
        **state.bind("material", current, choose_material),
    )


def _replay(today: date | None, first: date, last: date) -> None:
    middle = first + (last - first) // 2
    switch = state.bind("replay", today is not None, lambda on: state.change(today=middle if on else None))
    st.toggle(t("Replay a past day"), help=t("Every page then uses only the posts up to that day."), **switch)
    if today and first < last:
        slider = state.bind("today", min(max(today, first), last), lambda day: state.change(today=day))
        st.slider(t("Today"), first, last, step=timedelta(days=1), format="YYYY-MM-DD", **slider)
