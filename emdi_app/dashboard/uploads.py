"""Uploading posts, and asking about a file that could not be read as it was."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import streamlit as st

from emdi_app.dashboard import show, sources
from emdi_app.dashboard.workspace import workspace
from emdi_app.translations import t
from emdi_core import limits
from emdi_core.files import InputFile, NeedsOption, find_files
from emdi_core.masking import mask
from emdi_core.messages import Message, UserError
from emdi_core.posts import ReadOptions, preview

_FIELDS = {
    "time": Message("Time"),
    "text": Message("Text"),
    "likes": Message("Likes"),
    "shares": Message("Shares"),
    "comments": Message("Comments"),
    "id": Message("Post id"),
}
_ENCODINGS = ("gb18030", "utf-8", "big5", "utf-16", "cp1252")
_SHOWN_REFUSALS = 5


def uploader() -> None:
    # A new key empties the widget, so that the server holds the posts once, on disk.
    turn = st.session_state.setdefault("uploads", 0)
    label = t("Posts: CSV, Excel, JSON or Parquet, one file or many, zipped or not")
    uploaded = st.file_uploader(
        label, accept_multiple_files=True, key=f"posts_{turn}", max_upload_size=limits.UPLOAD_MB
    )
    with st.expander(t("Reading options"), type="compact"):
        show.notes(t("Set these before uploading. EMDI asks for any other option when a file needs it."))
        left, right = st.columns(2)
        given = ask_option("timezone", "all", left) | ask_option("collected_at", "all", right)
    st.session_state["reading"] = given
    if uploaded:
        st.session_state["uploads"] += 1
        _add(find_files((file.name, file.getvalue()) for file in uploaded), {})
    _waiting_files()


def _add(files: Sequence[InputFile], answers: dict[str, Any]) -> None:
    own = workspace()
    before = own.study and own.study.version
    st.session_state["answers"] = answers
    try:
        options = ReadOptions(**st.session_state["reading"] | answers)
        with show.progress() as progress:
            own.add(list(files), options, progress)
    except UserError as error:
        asked = {name: earlier for name, (_, earlier) in own.waiting.items()}
        own.waiting |= {file.name: (file, asked.get(file.name, error)) for file in files}
        st.session_state["complaint"] = error.message if asked else None
    if own.study and own.study.version != before:
        sources.choose("upload")
    st.rerun()


def _waiting_files() -> None:
    own = workspace()
    if not own.waiting:
        return
    for _, error in list(own.waiting.values())[:_SHOWN_REFUSALS]:
        show.problem(error.message)
    if len(own.waiting) > _SHOWN_REFUSALS:
        show.notes(t("Not loaded: {names}", names=", ".join(own.waiting)))
    for file, error in own.waiting.values():
        if isinstance(error, NeedsOption):
            _question(file, error.option)
            break
    st.button(t("Leave these files out"), on_click=own.waiting.clear)


def _question(file: InputFile, option: str) -> None:
    """One answer is tried on every file that waits for the same option."""
    earlier = st.session_state.get("answers", {})
    with st.form(f"question_{option}"):
        answer = ask_columns(file, earlier) if option == "columns" else ask_option(option, "file", st)
        if st.form_submit_button(t("Read again"), type="primary"):
            alike = [
                each for each, error in workspace().waiting.values() if getattr(error, "option", "") == option
            ]
            _add(alike, earlier | answer)


def ask_columns(
    file: InputFile, earlier: dict[str, Any], fields: Sequence[str] = tuple(_FIELDS)
) -> dict[str, Any]:
    options = replace(ReadOptions(**earlier), columns=())
    top = preview(file, options)
    show.sentences(t("Which column is which in {name}?", name=file.name))
    st.dataframe(top.astype("str").map(mask, na_action="ignore"), hide_index=True)
    known = {options.field_of(name): name for name in reversed(top.columns)}
    chosen = {}
    for column, field in zip(st.columns(3) * 2, fields, strict=False):
        place = list(top.columns).index(known[field]) if field in known else None
        chosen[field] = column.selectbox(
            t(_FIELDS[field].template), top.columns, place, placeholder=t("None")
        )
    return {
        "columns": tuple((field, name or "") for field, name in chosen.items() if name != known.get(field))
    }


def ask_option(option: str, key: str, place: Any) -> dict[str, Any]:
    key = f"{key}_{option}"
    if option == "year":
        value = place.number_input(t("The year of these dates"), 2000, 2099, None, key=key)
    elif option == "date_order":
        orders = {
            "dmy": t("Day first: 01/02 is 1 February"),
            "mdy": t("Month first: 01/02 is 2 January"),
            "ymd": t("Year first"),
        }
        value = place.radio(
            t("Order of day and month"), orders, None, format_func=orders.__getitem__, key=key
        )
    elif option == "encoding":
        value = place.selectbox(t("Encoding"), _ENCODINGS, accept_new_options=True, key=key)
    elif option == "collected_at":
        value = place.text_input(t("When the posts were collected"), placeholder="2020-02-03T23:59", key=key)
    else:
        value = place.text_input(t("Time zone to convert to"), placeholder="Asia/Shanghai", key=key)
    return {option: value} if value else {}
