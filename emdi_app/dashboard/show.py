"""Putting results on a page. Nothing here is read as Markdown or HTML, so users' text stays text."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import copy_context
from typing import Any

import pandas as pd
import streamlit as st

from emdi_app.charts.style import Chart
from emdi_app.markup import piece
from emdi_app.spreadsheets import csv_file
from emdi_app.translations import say, t
from emdi_core.messages import Message

_MARKDOWN = re.compile(r"[\\`*_{}\[\]<>#|~$&!]|^[-+=]|(?<=^\d)[.)]")
# Streamlit finds links, icons and arrows even in escaped text; a word joiner in the middle hides them.
_STILL_FOUND = re.compile(
    r":(?=//|[\w+/-]+:|[\w-]+\\\[)|www(?=\.)|(?<=\w)@|-(?=\\>|- )|\\<(?=[-=])|\\>(?==)", re.IGNORECASE
)


def literal(text: str) -> str:
    return _STILL_FOUND.sub("\\g<0>\u2060", _MARKDOWN.sub(r"\\\g<0>", " ".join(text.split())))


def answer(sentence: str) -> None:
    st.markdown(f"##### {literal(sentence)}", anchors=False)


def sentences(*texts: str) -> None:
    st.markdown("  \n".join(literal(text) for text in texts if text))


def notes(*texts: str) -> None:
    st.caption("  \n".join(literal(text) for text in texts if text))


def problem(message: Message | str) -> None:
    st.error(literal(say(message)), icon=":material/error:")


def hint(text: str) -> None:
    st.info(literal(text), icon=":material/info:")


def table(cells: pd.DataFrame) -> None:
    st.html(piece("table", cells))


def posts(shown: pd.DataFrame) -> None:
    if len(shown):
        st.html(piece("posts", shown))


def chart(found: Chart, simulated: bool, on_click: Callable[[dict[str, Any]], None] | None = None) -> None:
    title = t("{title} (simulated)", title=found.title) if simulated else found.title
    key = f"chart_{found.name}"

    def clicked() -> None:
        for point in st.session_state[key].selection.points[:1] if on_click else ():
            on_click(point)  # type: ignore[misc]

    with st.container(gap=None):
        st.markdown(f"**{literal(title)}**")
        st.plotly_chart(
            found.figure,
            key=key,
            height=found.figure.layout.height,
            config={"displayModeBar": False},
            on_select=clicked if on_click else "ignore",
            selection_mode="points",
            alt=title,
        )
        name = f"{'simulated_' * simulated}{found.name}.csv"
        download(t("Chart data"), lambda: csv_file(found.data), name, type="tertiary", key=f"{key}_data")


def download(label: str, content: Callable[[], bytes | str], file_name: str, **style: Any) -> None:
    """The content is made only when it is asked for, in another thread but in this language."""
    context = copy_context()
    st.download_button(
        label,
        lambda: context.copy().run(content),
        file_name,
        on_click="ignore",
        icon=":material/download:",
        **style,
    )


@contextmanager
def progress() -> Iterator[Callable[[float, int], None]]:
    bar = st.progress(0.0, t("Reading…"))

    def advance(share: float, rows: int) -> None:
        bar.progress(min(share, 1.0), t("{posts:,} rows read ({share:.0%})", posts=rows, share=share))

    try:
        yield advance
    finally:
        bar.empty()
