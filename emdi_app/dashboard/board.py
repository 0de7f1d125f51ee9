"""The situation board: a row for each material, whose name opens it."""

from collections.abc import Sequence

import streamlit as st

from emdi_app import tables
from emdi_app.charts.sketches import sparkline
from emdi_app.dashboard import show
from emdi_app.dashboard.sidebar import choose_material
from emdi_app.markup import piece
from emdi_app.translations import t
from emdi_core.situation import Situation

_IN_VIEW = 4


def draw(board: Sequence[Situation], current: str) -> None:
    """The top rows, any that worsens and the open material are in view; the rest are one click down."""
    if not board:
        return
    names = list(tables.board_cells(board[0]))
    st.html(piece("board_head", [names[1], t("History"), *names[2:]]))
    folded, top_level = [], max(situation.level for situation in board)
    with st.container(gap="xxsmall"):
        for rank, situation in enumerate(board):
            if (
                rank < _IN_VIEW
                or situation.state in ("surge", "rising")
                or situation.index.material.name == current
            ):
                _row(situation, top_level, current)
            else:
                folded.append(situation)
    show.notes(
        t("Load is how much, and how strongly, people post about a material. Click a name to open it.")
    )
    if folded:
        more = st.expander(
            t("More materials ({count})", count=len(folded)),
            type="compact",
            key="more_materials",
            on_change="rerun",
        )
        with more, st.container(gap="xxsmall"):
            for situation in folded if more.open else ():
                _row(situation, top_level, current)


def _row(situation: Situation, top_level: float, current: str) -> None:
    name = situation.index.material.name
    (_, label), *cells = tables.board_cells(situation).items()
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall", key=f"row_{name}"):
        st.button(
            show.literal(label),
            key=f"open_{name}",
            width=176,
            type="primary" if name == current else "secondary",
            wrap=True,
            on_click=choose_material,
            args=(name,),
        )
        share = situation.level / top_level if top_level else 0
        st.html(piece("board_row", cells, share, sparkline(situation.index.load), situation.state))
