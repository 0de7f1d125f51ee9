from typing import Any

import streamlit as st

from emdi_app import tables
from emdi_app.charts import checks, demand
from emdi_app.dashboard import controls, reference_picker, results, show
from emdi_app.dashboard.visit import Visit, show_page
from emdi_app.findings import agreement
from emdi_app.translations import t
from emdi_core.index.demand import DemandIndex
from emdi_core.index.formulas import Weights
from emdi_core.messages import Message
from emdi_core.validation import explore_weights

MOST_PINNED = 4


def pinned_scenarios(index: DemandIndex) -> list[DemandIndex]:
    pins: list[Weights] = st.session_state.setdefault("pins", [])
    weights = index.settings.weights
    with st.container(horizontal=True):
        full = weights in pins or len(pins) == MOST_PINNED
        st.button(
            t("Pin these weights"),
            icon=":material/push_pin:",
            disabled=full,
            on_click=pins.append,
            args=(weights,),
        )
        if pins:
            st.button(t("Unpin all"), on_click=pins.clear)
    return [index.reweighted(pin) for pin in pins]


def agreement_map(visit: Visit) -> None:
    st.subheader(t("Which weights agree best with a reference?"), anchor=False)
    reference = reference_picker.pick(visit)
    if reference is None:
        return
    found = explore_weights(visit.index.parts, reference.series)
    show.sentences(agreement.best_weights(found))
    if found.best:
        st.button(t("Use these weights"), on_click=controls.set_weights, args=(found.best,))

    def use_point(point: dict[str, Any]) -> None:
        if point["curve_number"] == 0:
            controls.set_weights(Weights(*found.grid.iloc[point["point_index"], :3]))

    if found.grid["agreement"].any():
        visit.chart(checks.weight_map(found, visit.settings.weights), on_click=use_point)
        show.notes(
            t(
                "Click a dot to set the sliders. A high correlation is not yet agreement: the Validation "
                "page tests that."
            )
        )


def body(visit: Visit) -> None:
    visit.require_mentions()
    envelope = results.envelope(visit.study, visit.settings)
    show.answer(agreement.envelope(envelope))
    controls.weights()
    pinned = pinned_scenarios(visit.index)
    if pinned:
        show.table(
            tables.scenarios(
                [*pinned, *([] if visit.settings in [each.settings for each in pinned] else [visit.index])]
            )
        )
    visit.chart(demand.envelope(envelope, visit.index, pinned))
    agreement_map(visit)


show_page("weights", Message("Does any conclusion depend on the weights?"), body)
