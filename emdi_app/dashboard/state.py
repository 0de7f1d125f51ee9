"""A visitor's settings and view. They live in the session, and the URL mirrors them."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import streamlit as st

from emdi_app.translations import LANGUAGES, language
from emdi_core.messages import UserError
from emdi_core.settings import Settings

_VIEW = ("language", "data", "reference")  # in the URL beside the settings


def settings() -> Settings:
    return st.session_state["settings"]


def view(name: str) -> str | None:
    return st.session_state["view"].get(name)


def set_view(name: str, value: str | None) -> None:
    st.session_state["view"][name] = value


def change(**values: Any) -> None:
    """Illegal values leave the settings as they are, and the next page says why."""
    try:
        st.session_state["settings"] = replace(settings(), **values)
    except UserError as error:
        st.session_state["complaint"] = error.message


def reset() -> None:
    st.session_state["settings"] = Settings()


def read_url() -> None:
    """Settings come from the URL only when the session starts: later it can lag behind a moving slider."""
    if "settings" not in st.session_state:
        url = st.query_params.to_dict()
        st.session_state["view"] = {name: url.get(name) for name in _VIEW}
        try:
            st.session_state["settings"] = Settings.from_text(url)
        except UserError as error:
            st.session_state["complaint"] = error.message
            reset()
    # Each rerun has a new thread, which starts in English.
    code = view("language") or (st.context.locale or "en")[:2]
    language.set(code if code in LANGUAGES else "en")


def write_url() -> None:
    url = {name: value for name, value in st.session_state["view"].items() if value} | settings().to_text()
    if url != st.query_params.to_dict():
        st.query_params.from_dict(url)


def bind(name: str, value: Any, store: Callable[[Any], None]) -> dict[str, Any]:
    """A widget's arguments, so that it shows `value` and hands the user's change to `store`."""
    # A widget keeps its option's text, so one in another language must be another widget.
    key = f"{name}_{language.get()}"
    if key not in st.session_state or st.session_state[key] != value:
        st.session_state[key] = value
    return {"key": key, "on_change": lambda: store(st.session_state[key])}


def bind_setting(name: str) -> dict[str, Any]:
    return bind(name, getattr(settings(), name), lambda value: change(**{name: value}))


def kept(name: str, default: Any) -> dict[str, Any]:
    """The same, for a value that outlives a change of page but is not in the URL."""
    values = st.session_state.setdefault("kept", {})
    return bind(name, values.get(name, default), lambda value: values.update({name: value}))
