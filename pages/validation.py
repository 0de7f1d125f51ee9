import streamlit as st

from emdi_app import tables
from emdi_app.charts import checks
from emdi_app.dashboard import reference_picker, show
from emdi_app.dashboard.visit import Visit, show_page
from emdi_app.findings import agreement
from emdi_app.translations import say, t
from emdi_core.messages import Message
from emdi_core.validation import validate


def body(visit: Visit) -> None:
    index, answer = visit.index, st.container()
    reference = reference_picker.pick(visit)
    if reference is None:
        with answer:
            show.answer(t("Upload a series of real quantities to compare the index with."))
        return
    show.notes(*map(say, reference.about))
    found = validate(index.load, reference.series, index.counts, visit.settings.scale)
    with answer:
        show.answer(agreement.verdict(found))
        show.sentences(*agreement.details(found, visit.settings.period))
    if found.periods:
        visit.chart(checks.against_reference(found))
        show.table(tables.agreement(found, visit.settings.period))
        show.notes(agreement.table_key())


show_page("validation", Message("Does the index track real demand?"), body)
