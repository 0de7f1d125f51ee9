import streamlit as st

from emdi_app.charts import checks
from emdi_app.dashboard import controls, reference_picker, show, sources, state
from emdi_app.dashboard.visit import Visit, show_page
from emdi_app.findings import orders
from emdi_app.references import Stock, plan_for
from emdi_app.translations import say, t
from emdi_core.messages import Message
from emdi_core.quantities import OrderPlan


def ask_stock(drill_ledger: bool) -> Stock | None:
    """Only the user knows what their ledger records; the drill's follows need."""
    kinds = {"need": t("Need: what was asked for or used"), "handouts": t("Hand-outs: what could be given")}
    asked = state.kept("drill_records", "need") if drill_ledger else state.kept("records", None)
    records = st.radio(
        t("What does the ledger record?"),
        kinds,
        None,
        format_func=kinds.__getitem__,
        horizontal=True,
        **asked,
    )
    columns = st.columns(4, gap="medium")
    on_hand = columns[0].number_input(t("Stock on hand"), min_value=0, step=1000, **state.kept("on_hand", 0))
    on_order = columns[1].number_input(
        t("Stock on order"), min_value=0, step=1000, **state.kept("on_order", 0)
    )
    with columns[2]:
        controls.horizon(lead_time=True)
    level = columns[3].slider(t("Service level"), 50, 99, format="%d%%", **state.kept("service_level", 90))
    return Stock(records, on_hand, on_order, level / 100) if records else None  # type: ignore[arg-type]


def body(visit: Visit) -> None:
    answer = st.container()
    ledger = reference_picker.pick(visit, ledgers_only=True)
    if ledger is None:
        with answer:
            show.answer(
                t(
                    "Posts alone cannot give a quantity. Upload a ledger of the units needed or handed out "
                    "each day."
                )
            )
        if visit.source != "drill":
            st.button(t("Try it on the drill"), on_click=sources.choose, args=("drill",))
        return
    stock = ask_stock(ledger.material is not None)
    st.session_state["stock"] = ledger.options, stock  # for the brief
    if stock is None:
        with answer:
            show.answer(
                t(
                    "Say what the ledger records. In a shortage, hand-outs measure supply, and give only a "
                    "lower bound."
                )
            )
        return
    plan = plan_for(visit.index, ledger, stock)
    first, *rest = orders.order(plan, visit.index)
    with answer:
        show.answer(first)
        show.sentences(*rest)
    if isinstance(plan, OrderPlan):
        visit.chart(checks.running_total(plan, stock.on_hand + stock.on_order))
        with st.expander(t("What this rests on")):
            show.sentences(orders.calibration(plan), *map(say, ledger.about))


show_page("orders", Message("How many should we order?"), body)
