"""Choosing or uploading the series that the index is compared with."""

from collections.abc import Callable

import streamlit as st

from emdi_app import references
from emdi_app.bundle import TEMPLATES
from emdi_app.dashboard import show, sources, state
from emdi_app.dashboard.visit import Visit
from emdi_app.dashboard.workspace import workspace
from emdi_app.references import Reference
from emdi_app.translations import say, t
from emdi_core.messages import UserError

_OWN, _DRILL = "own", "drill"


def chosen(visit: Visit, ledgers_only: bool = False) -> str:
    names = _choices(visit, ledgers_only)
    if state.view("reference") in names:
        return str(state.view("reference"))
    return _OWN if workspace().reference and visit.source == "upload" else next(iter(names))


def later(visit: Visit) -> Callable[[], Reference | None]:
    """The chosen series, read only when it is needed. One that nobody chose is used only where it applies."""
    name, index, own = chosen(visit), visit.index, workspace().reference_series
    if name == _OWN:
        return lambda: own
    if name == _DRILL:
        drill = references.drill_reference(sources.drill().ledger)
        return lambda: drill if drill.material == index.material.name else None
    if state.view("reference"):
        return lambda: references.bundled_reference(name)
    return lambda: references.default_reference(index)


def pick(visit: Visit, ledgers_only: bool = False) -> Reference | None:
    names, name = _choices(visit, ledgers_only), chosen(visit, ledgers_only)
    if len(names) > 1:
        bound = state.bind("reference", name, lambda new: state.set_view("reference", new))
        st.selectbox(
            t("Ledger") if ledgers_only else t("Reference series"),
            names,
            format_func=names.__getitem__,
            width=480,
            **bound,
        )
    if name == _OWN:
        return _own()
    return (
        references.drill_reference(sources.drill().ledger)
        if name == _DRILL
        else references.bundled_reference(name)
    )


def _choices(visit: Visit, ledgers_only: bool) -> dict[str, str]:
    drill = {_DRILL: say(references.DRILL_LEDGER)} if visit.source == "drill" else {}
    bundled = {} if ledgers_only else {key: say(name) for key, (_, name, _) in references.BUNDLED.items()}
    return drill | bundled | {_OWN: t("Your own file")}


def _own() -> Reference | None:
    # Imported here because the reader loads compiled code, which the bundled data does not need.
    from emdi_app.dashboard.questions import ask_columns, ask_option
    from emdi_core.files import NeedsOption
    from emdi_core.posts import ReadOptions, read_reference

    own = workspace()
    with st.expander(
        show.literal(own.reference.name) if own.reference else t("Upload a file"),
        expanded=not own.reference_series,
    ):
        st.file_uploader(
            t("A column of dates, and one or more of quantities"),
            key="reference_file",
            on_change=_take_upload,
        )
        show.download(t("Template"), (TEMPLATES / "ledger.csv").read_bytes, "ledger_template.csv")
        if own.reference is None:
            return None
        answers = own.reference_answers
        try:
            options = ReadOptions(**answers)
            columns = list(read_reference(own.reference, options).table.columns)
            kept = [name for name in own.reference_columns if name in columns] or columns
            bound = state.bind(
                "reference_columns", kept, lambda names: setattr(own, "reference_columns", names)
            )
            st.multiselect(t("Columns to sum"), columns, **bound)
            own.reference_series = references.own_reference(own.reference, options, kept)
        except NeedsOption as error:
            show.problem(error.message)
            with st.form("reference_question"):
                wanted = error.option
                answer = (
                    ask_columns(own.reference, answers, ["time"])
                    if wanted == "columns"
                    else ask_option(wanted, "reference", st)
                )
                if st.form_submit_button(t("Read again")):
                    answers.update(answer)
                    st.rerun()
        except UserError as error:
            answers.clear()
            show.problem(error.message)
    return own.reference_series


def _take_upload() -> None:
    if file := st.session_state["reference_file"]:
        own = workspace()
        try:
            own.reference = references.one_file((file.name, file.getvalue()))
        except UserError as error:
            st.session_state["complaint"] = error.message
            return
        own.reference_series, own.reference_answers, own.reference_columns = None, {}, []
        state.set_view("reference", _OWN)
