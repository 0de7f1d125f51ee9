"""The data that a visitor can look at: the operator's study, the two demos and their own upload."""

import os
from pathlib import Path

import streamlit as st

import emdi_core
from emdi_app.bundle import DEMO, STUDY_VARIABLE
from emdi_app.dashboard import show, state
from emdi_app.dashboard.workspace import workspace
from emdi_app.drill import drill_file
from emdi_app.translations import t
from emdi_core.drill import Drill, simulate
from emdi_core.messages import Message, UserError
from emdi_core.sums.manifest import MANIFEST
from emdi_core.sums.study import Study

NAMES = {
    "study": Message("This server's study"),
    "demo": Message("Real Weibo posts, 2020"),
    "drill": Message("Simulated drill"),
    "upload": Message("Your upload"),
}
_CHECK_SECONDS = 5


def choices() -> list[str]:
    offered = {
        "study": STUDY_VARIABLE in os.environ,
        "upload": workspace().study or state.view("data") == "upload",
    }
    return [name for name in NAMES if offered.get(name, True)]


def chosen() -> str:
    names = choices()
    return next((name for name in names if name == state.view("data")), names[0])


def choose(name: str) -> None:
    """Dates and materials belong to the data that they were picked for."""
    if name != chosen():
        state.change(material=None, keywords=(), start=None, end=None, today=None)
        state.set_view("reference", None)
    state.set_view("data", name)


def load(name: str) -> Study:
    """The data, scored with this visitor's model and searched for their materials."""
    own = workspace()
    if name == "upload" and own.study is None:
        raise UserError(
            "This link is for files that were uploaded in another browser. Upload the same files on the "
            "Data page, and the link's settings will apply; or choose other data."
        )
    study = own.study if name == "upload" and own.study else _shared(name)
    if own.sentiment and name in ("upload", "drill"):
        key = (study.version, own.sentiment.digest)
        if key not in own.rescored:
            with show.progress() as progress:
                own.rescored = {
                    key: emdi_core.read_posts(study.folder, sentiment=own.sentiment, progress=progress)
                }
        study = own.rescored[key]
    return searched(study, own.materials) if own.materials and study.manifest.has_posts else study


def searched(study: Study, materials: tuple) -> Study:
    if materials == study.materials:
        return study
    with st.spinner(t("Searching the posts…")):
        return study.with_materials(materials)


def _shared(name: str) -> Study:
    if name == "drill":
        with st.spinner(t("Scoring the drill's posts…")):
            return _drill_study()
    folder = Path(os.environ[STUDY_VARIABLE]) if name == "study" else DEMO
    return _opened(folder, _stamp(folder))


@st.cache_resource(show_spinner=False)
def drill() -> Drill:
    return simulate()


@st.cache_resource(show_spinner=False)
def _drill_study() -> Study:
    return emdi_core.read_posts(drill_file(drill()))


@st.cache_resource(show_spinner=False, max_entries=3)
def _opened(folder: Path, stamp: tuple[int, int] | None) -> Study:
    return Study.open(folder)


def _stamp(folder: Path) -> tuple[int, int] | None:
    status = (folder / MANIFEST).stat() if (folder / MANIFEST).is_file() else None
    return (status.st_mtime_ns, status.st_size) if status else None


def watch_study() -> None:
    """Redraws the page when an ingest has changed the operator's study."""
    folder = Path(os.environ[STUDY_VARIABLE])
    shown = _stamp(folder)

    @st.fragment(run_every=_CHECK_SECONDS)
    def check() -> None:
        if _stamp(folder) != shown:
            st.rerun()

    check()
