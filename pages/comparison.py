import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from emdi_app import tables
from emdi_app.charts import checks
from emdi_app.dashboard import controls, results, show, state
from emdi_app.dashboard.visit import Visit, show_page
from emdi_app.findings import forecasts
from emdi_app.translations import t
from emdi_core.forecast import COMPARED, MODELS, PAPER_ORIGINS, Backtest, compare
from emdi_core.messages import Message
from emdi_core.settings import Settings


def ask_paper_dates(visit: Visit) -> bool:
    """The paper's dates go with its horizon."""
    if visit.settings.period != "day" or not visit.index.load.index.isin(PAPER_ORIGINS).any():
        return False

    def switch(on: bool) -> None:
        st.session_state["paper_dates_on"] = on
        state.change(horizon=Settings.horizon if on else visit.settings.horizon)

    on = st.session_state.get("paper_dates_on", False) and visit.settings.horizon == Settings.horizon
    return st.toggle(
        t("The paper's dates: April 2020, 15 days ahead"), **state.bind("paper_dates", on, switch)
    )


def run_backtests(visit: Visit, paper_dates: bool, progress: DeltaGenerator) -> list[Backtest]:
    """The table grows a row at a time, the quick models first."""
    table, tests = st.empty(), []
    for done, model in enumerate(COMPARED, 1):
        tests.append(results.backtest(visit.study, visit.settings, model, paper_dates))
        if not all(test.reason for test in tests):
            progress.progress(done / len(COMPARED), t("Checked: {model}", model=MODELS[model].label))
            with table:
                show.table(tables.comparison(compare(tests)))
    return tests


def body(visit: Visit) -> None:
    visit.require_mentions()
    answer = st.empty()
    left, right = st.columns(2, gap="large", vertical_alignment="center")
    with left:
        controls.horizon()
    with right:
        paper_dates = ask_paper_dates(visit)
    tests = run_backtests(visit, paper_dates, answer)
    found = compare(tests)
    with answer:
        show.answer(forecasts.best_model(found, visit.settings))
    show.notes(forecasts.table_key())
    show.sentences(forecasts.paper_ranking(found), *forecasts.left_out(found))
    visit.chart(checks.backtests(visit.index, tests, found))
    visit.chart(checks.error_by_horizon(tests))


show_page("comparison", Message("Which forecast has been closest?"), body)
