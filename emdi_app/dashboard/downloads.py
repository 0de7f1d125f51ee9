"""Buttons for the brief and for studies."""

import shutil
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

import streamlit as st

from emdi_app.dashboard import reference_picker, show
from emdi_app.dashboard.visit import Visit
from emdi_app.translations import t
from emdi_core import sharing
from emdi_core.sums.study import Study, scratch_folder

if TYPE_CHECKING:
    from emdi_app.brief import Brief


def brief_buttons(visit: Visit) -> None:
    reference, inputs, left_out = reference_picker.later(visit), visit.inputs, visit.left_out
    # What one ledger records says nothing of another.
    ledger, stock = st.session_state.get("stock", (None, None))

    def brief() -> "Brief":
        from emdi_app.brief import Brief

        found = reference()
        own_stock = stock if found and found.options == ledger else None
        return Brief(visit.study, visit.settings, found, own_stock, left_out, inputs)

    name = f"{'simulated_' * visit.study.manifest.simulated}brief"
    with st.container(horizontal=True):
        show.download(t("The brief, to print"), lambda: brief().html(), f"{name}.html", type="primary")
        show.download(t("Its tables, as a workbook"), lambda: brief().workbook(), f"{name}.xlsx")


def study_buttons(visit: Visit) -> None:
    study = visit.study
    with st.container(horizontal=True):
        if visit.source == "upload":
            show.download(t("Save as a study"), lambda: _zipped(sharing.save_study, study), "study.zip")
        show.download(
            t("Export without posts, to share"),
            lambda: _zipped(sharing.export_study, study),
            "study_without_posts.zip",
        )
    show.notes(t("Unzip it, and open it with: emdi app study. An export can take half a minute."))


def _zipped(write: Callable[[Study, Path], None], study: Study) -> bytes:
    with scratch_folder() as scratch:
        write(study, Path(scratch) / "study")
        return Path(shutil.make_archive(f"{scratch}/packed", "zip", scratch, "study")).read_bytes()
