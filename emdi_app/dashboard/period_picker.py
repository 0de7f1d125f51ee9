"""The period whose evidence is shown."""

from typing import Any

import pandas as pd
import streamlit as st

from emdi_app.dashboard import state
from emdi_app.translations import t
from emdi_core.situation import Situation


def choose(period: pd.Timestamp) -> None:
    st.session_state["period_shown"] = period


def choose_point(point: dict[str, Any]) -> None:
    choose(pd.Timestamp(point["x"]))


def open_from_overview(point: dict[str, Any]) -> None:
    choose_point(point)
    st.session_state["period_clicked"] = True  # a callback cannot change the page itself


def pick(now: Situation) -> pd.Timestamp:
    """Until one is chosen: the period of a current alert, or else the busiest."""
    table = now.index.table
    periods = table.index[table["collected"] > 0]
    wanted = (st.session_state.get("period_shown"), now.alert, now.recent.peak_period, periods[-1])
    period = next(each for each in wanted if each is not None and each in periods)
    label = now.index.calendar.period.label
    bound = state.bind("evidence_period", label(period), lambda text: choose(pd.Timestamp(text)))
    st.selectbox(t("Click the chart, or choose a period"), periods.map(label), width=300, **bound)
    return period
