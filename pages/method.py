import streamlit as st

from emdi_app.dashboard import show, state
from emdi_app.dashboard.visit import Visit, show_page
from emdi_app.dashboard.workspace import workspace
from emdi_app.findings import method
from emdi_app.translations import say, t
from emdi_core.messages import Message


def try_a_post(visit: Visit) -> None:
    st.subheader(t("Try a post"), anchor=False)
    text = st.text_input(
        t("A sentence, in Chinese or English"),
        max_chars=2000,
        **state.kept("trial", "跑了五家药店都买不到口罩，急死人了"),
    )
    starting = {"likes": (t("Likes"), 120), "shares": (t("Shares"), 34), "comments": (t("Comments"), 5)}
    counts = [
        column.number_input(label, 0, 10**9, **state.kept(f"trial_{name}", count))
        for column, (name, (label, count)) in zip(st.columns(3), starting.items(), strict=True)
    ]
    with st.spinner(t("Scoring…")):
        from emdi_core.scores.trial import (
            try_post,
        )  # loads compiled code, so after the page has started to draw

        trial = try_post(text, counts, visit.settings.weights, visit.study.materials, workspace().sentiment)
    with st.container(horizontal=True):
        st.metric(t("P, chance of positive"), f"{trial.p_positive:.2f}")
        st.metric(t("I, influence"), f"{trial.influence:.2f}")
        st.metric(t("S, adds to the load"), f"{trial.intensity:.2f}")
    show.sentences(method.trial(trial))
    show.notes(*method.working(trial, counts, visit.settings.weights))


def body(visit: Visit) -> None:
    show.answer(
        t(
            "Each post counts by how strongly it feels and how far it spread. A period's posts add up to "
            "its load."
        )
    )
    try_a_post(visit)
    st.subheader(t("The formulas"), anchor=False)
    for explanation, formula in method.FORMULAS:
        show.sentences(say(explanation))
        st.latex(formula)
    st.subheader(t("Where EMDI departs from the paper, and why"), anchor=False)
    for title, reason in method.DEPARTURES:
        with st.expander(say(title)):
            show.sentences(say(reason))


show_page("method", Message("How is the index made?"), body)
