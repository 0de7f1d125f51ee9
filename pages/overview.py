from dataclasses import replace

import pandas as pd
import streamlit as st

from emdi_app.charts import demand
from emdi_app.dashboard import board, downloads, period_picker, results, show, state
from emdi_app.dashboard.navigation import page
from emdi_app.dashboard.visit import Visit, show_page
from emdi_app.findings import data, situation
from emdi_app.translations import say, t
from emdi_core.messages import Message
from emdi_core.situation import Situation


def what_followed(visit: Visit) -> pd.Series | None:
    """In a replay, and once the visitor asks: the load from the last known period to the horizon."""
    if not visit.settings.today or not st.toggle(
        t("Reveal what happened next"), **state.kept("reveal", False)
    ):
        return None
    known = visit.index
    settings = replace(
        visit.settings, today=None, material=known.material.name, measure=known.calendar.measure
    )
    return (
        results.index(visit.study, settings)
        .load.iloc[max(len(known.load) - 1, 0) :]
        .head(settings.horizon + 1)
    )


def every_material(visit: Visit) -> None:
    situations = results.board(visit.study, visit.settings)
    for alert in situation.alerts(situations):
        st.warning(show.literal(alert), icon=":material/warning:")
    show.answer(situation.headline(situations))
    board.draw(situations, visit.index.material.name)


def one_material(visit: Visit) -> None:
    now = Situation(visit.index)
    st.subheader(show.literal(say(visit.index.material)), anchor=False)
    show.sentences(*situation.summary(now))
    later = what_followed(visit)
    if later is not None:
        show.hint(situation.outcome(now, later))
    visit.chart(demand.overview(now, later), on_click=period_picker.open_from_overview)
    show.notes(t("Click a point to see the evidence for it."), data.measure(visit.index), data.limits())


def body(visit: Visit) -> None:
    if st.session_state.pop("period_clicked", False):
        st.switch_page(page("evidence"))
    # The chart goes out first, so that the browser draws it while the board is worked out.
    top = st.container()
    one_material(visit)
    with top:
        every_material(visit)
    downloads.brief_buttons(visit)
    with st.expander(t("How to read this")):
        show.sentences(
            *situation.board_notes(visit.index), data.statuses(visit.index), data.making(visit.study)
        )


show_page("overview", Message("What is needed, and is it getting worse?"), body)
