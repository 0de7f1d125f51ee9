"""A visitor's own list of materials and sentiment model."""

import io
from dataclasses import replace

import pandas as pd
import streamlit as st

from emdi_app.dashboard import show, state
from emdi_app.dashboard.visit import Visit
from emdi_app.dashboard.workspace import workspace
from emdi_app.translations import say, t
from emdi_core.materials import MAX_MATERIALS, Material, custom_material, materials_text
from emdi_core.messages import UserError
from emdi_core.scores.sentiment import Sentiment, load_model


def materials_editor(visit: Visit) -> None:
    own, materials = workspace(), visit.listed_study.materials
    editable = visit.listed_study.manifest.has_posts
    rows = [
        {"name": each.name, "label": say(each), "keywords": ", ".join(each.keywords)} for each in materials
    ]
    columns = {
        "name": None,
        "label": t("Material"),
        "keywords": st.column_config.TextColumn(t("Keywords"), width="large"),
    }
    with st.form("materials", border=False):
        key = f"materials_{visit.listed_study.version}"
        edited = st.data_editor(
            pd.DataFrame(rows),
            column_config=columns,
            num_rows="dynamic",
            height="content",
            hide_index=True,
            disabled=not editable,
            key=key,
        )
        if st.form_submit_button(t("Search for these materials"), disabled=not editable):
            try:
                _use_materials(_edited_materials(edited.fillna(""), materials))
                st.rerun()
            except UserError as error:
                show.problem(error.message)
    with st.container(horizontal=True):
        show.download(
            t("This list, for the command line"), lambda: materials_text(materials), "materials.toml"
        )
        if own.materials:
            st.button(t("Back to the built-in list"), on_click=_use_materials, args=(None,))
    visit.offer_drill("materials")


def _use_materials(materials: tuple[Material, ...] | None) -> None:
    workspace().materials = materials
    if state.settings().material not in [each.name for each in materials or ()]:
        state.change(material=None)


def _edited_materials(rows: pd.DataFrame, before: tuple[Material, ...]) -> tuple[Material, ...]:
    known = {material.name: material for material in before}
    fresh = (name for number in range(1, 2 * MAX_MATERIALS) if (name := f"own_{number}") not in known)
    rows = rows[(rows["label"] != "") | (rows["keywords"] != "")]
    if not 1 <= len(rows) <= MAX_MATERIALS:
        raise UserError("List from 1 to {most} materials.", most=MAX_MATERIALS)
    materials = []
    for name, label, text in rows.itertuples(index=False):
        keywords = custom_material(text or label).keywords
        material = known.get(name) or Material(next(fresh), "", "", ())
        if label != say(material) or not label:
            material = replace(material, label_en=label or keywords[0], label_zh=label or keywords[0])
        materials.append(replace(material, keywords=keywords))
    return tuple(materials)


def sentiment_choice() -> None:
    own = workspace()
    current = own.sentiment.name if own.sentiment else "characters"
    labels = {"characters": t("Characters (fast)"), "jieba": t("jieba words (slow)")}
    labels.setdefault(current, show.literal(current))

    def choose(name: str) -> None:
        own.sentiment = None if name == "characters" else Sentiment.named("jieba")

    def use_upload() -> None:
        if file := st.session_state["own_model"]:
            try:
                own.sentiment = Sentiment.with_model(
                    load_model(io.BytesIO(file.getvalue()), file.name), file.name
                )
            except UserError as error:
                st.session_state["complaint"] = error.message

    st.radio(
        t("Model for Chinese posts"),
        labels,
        format_func=labels.__getitem__,
        **state.bind("sentiment", current, choose),
    )
    st.file_uploader(
        t("Or a model of your own, from emdi train"),
        key="own_model",
        on_change=use_upload,
        max_upload_size=20,
    )
    show.notes(
        t(
            "The choice applies to your upload and to the drill. Other data keeps the model that it was "
            "made with."
        )
    )
