import pandas as pd
import streamlit as st

from emdi_app import tables
from emdi_app.charts import demand
from emdi_app.dashboard import period_picker, results, show
from emdi_app.dashboard.visit import Visit, show_page
from emdi_app.findings import evidence
from emdi_app.translations import t
from emdi_core.evidence.posts import period_posts
from emdi_core.messages import Message
from emdi_core.situation import Situation


def heaviest_posts(visit: Visit, period: pd.Timestamp) -> None:
    st.subheader(t("The posts that weigh most"), anchor=False)
    if visit.study.manifest.has_posts:
        found = period_posts(visit.study, visit.index, period)
        show.sentences(evidence.copies(found))
        show.posts(found.heaviest)
        show.notes(evidence.terms_key())
    visit.offer_drill("posts")


def telling_words(visit: Visit, period: pd.Timestamp) -> None:
    st.subheader(t("Words that set it apart"), anchor=False)
    with st.spinner(t("Counting words…")):
        words = results.words(visit.study, visit.settings, period)
        apart = words.apart_from(results.words(visit.study, visit.settings))
    if apart.empty:
        show.sentences(t("No word stands out."))
    else:
        show.table(tables.words(apart))
        show.notes(evidence.sample(words, visit.study))


def body(visit: Visit) -> None:
    visit.require_mentions()
    now, answer = Situation(visit.index), st.container()
    period = period_picker.pick(now)
    with answer:
        show.answer(evidence.period_summary(now, period))
        show.sentences(evidence.tones(visit.index, period))
    visit.chart(demand.clickable(now, period), on_click=period_picker.choose_point)
    if visit.index.table.at[period, "posts"]:
        left, right = st.columns([3, 2], gap="large")
        with left:
            heaviest_posts(visit, period)
        with right:
            telling_words(visit, period)


show_page("evidence", Message("Why does the index read as it does?"), body)
