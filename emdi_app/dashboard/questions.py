"""Asking for the reading option that a file needs."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import streamlit as st

from emdi_app.dashboard import show
from emdi_app.translations import t
from emdi_core.files import InputFile
from emdi_core.masking import mask
from emdi_core.messages import Message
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
