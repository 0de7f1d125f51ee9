import streamlit as st

from emdi_app.charts import demand
from emdi_app.dashboard import controls, results, show
from emdi_app.dashboard.visit import Visit, show_page
from emdi_app.findings import forecasts, situation
from emdi_app.translations import say, t
from emdi_core.forecast import forecast_notes
from emdi_core.messages import Message
from emdi_core.situation import Situation
from emdi_core.trend import assess_trend


def algorithm_2(visit: Visit) -> None:
    st.subheader(t("The paper's test and forecast"), anchor=False)
    with st.columns(2)[0]:
        controls.significance()
    with st.spinner(t("Fitting…")):
        trend = assess_trend(visit.index.demand, visit.settings.significance)
    show.sentences(forecasts.paper_test(trend))
    if trend.reason:
        return
    with st.container(horizontal=True):
        st.metric(t("Statistic MK"), f"{trend.statistic:,}")
        st.metric("Z", f"{trend.z:.2f}")
        st.metric("p", forecasts.p_text(trend.p_value))
    show.sentences(forecasts.direction(trend))
    if not trend.significant:
        show.hint(forecasts.no_trend())
        return
    with st.spinner(t("Fitting…")):
        choice = results.holt_winters(visit.study, visit.settings)
    found = choice.forecast(visit.settings.horizon)
    show.sentences(say(choice.reason))
    visit.chart(demand.forecast(visit.index, found, f"holt_winters_{choice.variant}"))
    show.notes(*map(say, forecast_notes(found)))


def body(visit: Visit) -> None:
    visit.require_mentions()
    now = Situation(visit.index)
    show.answer(situation.outlook(now))
    with st.columns(2)[0]:
        controls.horizon()
    if not isinstance(now.forecast, Message):
        visit.chart(demand.forecast(visit.index, now.forecast, "auto"))
    algorithm_2(visit)


show_page("forecast", Message("Where is demand heading?"), body)
