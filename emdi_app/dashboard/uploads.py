"""Uploading posts. A file that cannot be read as it is waits, while the page asks about it."""

from typing import Any

import streamlit as st

from emdi_app.dashboard import show, sources
from emdi_app.dashboard.questions import ask_columns, ask_option
from emdi_app.dashboard.workspace import Waiting, workspace
from emdi_app.translations import listed, t
from emdi_core import limits
from emdi_core.files import InputFile, NeedsOption, find_files
from emdi_core.messages import UserError
from emdi_core.posts import ReadOptions
from emdi_core.posts.previews import doubt_about_counts

_SHOWN_REFUSALS = 5


def uploader() -> None:
    key = f"posts_{st.session_state.setdefault('uploads', 0)}"
    label = t("Posts: CSV, Excel, JSON or Parquet, one file or many, zipped or not")
    uploaded = st.file_uploader(label, accept_multiple_files=True, key=key, max_upload_size=limits.UPLOAD_MB)
    with st.expander(t("Reading options"), type="compact"):
        show.notes(t("Set these before uploading. EMDI asks for any other option when a file needs it."))
        left, right = st.columns(2)
        given = ask_option("timezone", "all", left) | ask_option("collected_at", "all", right)
    if uploaded:
        _add(find_files((file.name, file.getvalue()) for file in uploaded), given, {})
    if workspace().waiting:
        _waiting_files(given)


def _add(files: list[InputFile], given: dict[str, Any], answers: dict[str, Any]) -> None:
    own = workspace()
    before = own.study and own.study.version
    try:
        refused = _load(files, ReadOptions(**given | answers), "columns" in answers)
    except UserError as error:  # an illegal option, or nothing to read: files that waited keep their question
        st.session_state["complaint"] = error.message
    else:
        for file in files:
            own.waiting.pop(file.name, None)
            if file.name in refused:
                own.waiting[file.name] = Waiting(file, refused[file.name], answers)
    if own.study and own.study.version != before:
        sources.choose("upload")
    # A new key empties the uploader, so that the server holds the posts once, on disk.
    st.session_state["uploads"] += 1
    st.rerun()


def _load(files: list[InputFile], options: ReadOptions, columns_answered: bool) -> dict[str, UserError]:
    with show.progress() as progress:
        doubts = {} if columns_answered else {file.name: doubt_about_counts(file, options) for file in files}
        refused: dict[str, UserError] = {name: doubt for name, doubt in doubts.items() if doubt}
        clear = [file for file in files if file.name not in refused]
        return refused | (workspace().add(clear, options, progress) if clear else {})


def _waiting_files(given: dict[str, Any]) -> None:
    waiting = workspace().waiting
    for each in list(waiting.values())[:_SHOWN_REFUSALS]:
        show.problem(each.error.message)
    if len(waiting) > _SHOWN_REFUSALS:
        show.notes(t("Not loaded: {names}", names=listed(waiting)))
    question = st.container()
    st.button(t("Leave these files out"), on_click=waiting.clear)
    if mendable := [each for each in waiting.values() if isinstance(each.error, NeedsOption)]:
        with question:
            _ask_about(mendable, given)


def _ask_about(mendable: list[Waiting], given: dict[str, Any]) -> None:
    """The first file's answer is tried on every file that waits for the same thing."""
    first = mendable[0]
    option = _option_of(first)
    with st.form(f"question_{option}"):
        answer = (
            ask_columns(first.file, first.answers) if option == "columns" else ask_option(option, "file", st)
        )
        if st.form_submit_button(t("Read again"), type="primary"):
            alike = [
                each.file for each in mendable if (_option_of(each), each.answers) == (option, first.answers)
            ]
            _add(alike, given, first.answers | answer)


def _option_of(waiting: Waiting) -> str:
    return getattr(waiting.error, "option", "")
