from dataclasses import replace

import streamlit as st

from emdi_app.charts import demand
from emdi_app.command_line import command_for
from emdi_app.dashboard import controls, results, show
from emdi_app.dashboard.visit import Visit, show_page
from emdi_app.findings import data, situation
from emdi_app.translations import t
from emdi_core.messages import Message
from emdi_core.situation import Situation


def more_settings(visit: Visit) -> None:
    controls.keywords(visit.listed_study.manifest.has_posts)
    visit.offer_drill("keywords")
    controls.date_range(*visit.study.dates)
    period, measure, scale = st.columns(3)
    with period:
        controls.period()
    with measure:
        controls.measure()
    with scale:
        controls.scale(visit.index.scale)


def body(visit: Visit) -> None:
    index = visit.index
    show.answer(situation.level(Situation(index)))
    controls.weights()
    visit.chart(
        demand.against_paper(index, results.index(visit.study, replace(visit.settings, need_only=True)))
    )
    show.notes(
        t(
            "Counts enter through their logarithms and tend to rise together, so on real posts the weights "
            "move the curve only a little."
        ),
        data.measure(index),
        data.missing_counts(visit.study) if visit.study.manifest.missing_counts else "",
    )
    with st.container(horizontal=True, vertical_alignment="center"):
        controls.need_only()
        show.notes(data.stated_need(index))
    with st.expander(t("Keywords, dates, period, measure and scale")):
        more_settings(visit)
    with st.expander(t("The same numbers from the command line")):
        st.code(command_for("index", visit.inputs, index), "shell", wrap_lines=True)


show_page("index", Message("How does the index respond to its weights?"), body)
