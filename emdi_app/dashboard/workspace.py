"""What one browser has uploaded. A cookie finds it again after a reload; no link ever does."""

import secrets
import time
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

import streamlit as st

from emdi_core.materials import Material
from emdi_core.messages import Message, UserError
from emdi_core.sums.manifest import Manifest, is_study
from emdi_core.sums.study import Study, scratch_folder

if TYPE_CHECKING:
    from emdi_app.references import Reference
    from emdi_core.files import InputFile
    from emdi_core.posts import ReadOptions
    from emdi_core.scores.sentiment import Sentiment
    from emdi_core.sums.feed import Progress

_COOKIE = "emdi_browser"
_IDLE_SECONDS = 12 * 3600


@dataclass(frozen=True)
class Waiting:
    """A file that is not loaded, why not, and the reading options that were given for it."""

    file: "InputFile"
    error: UserError
    answers: dict[str, Any]


@dataclass
class Workspace:
    study: Study | None = None
    waiting: dict[str, Waiting] = field(default_factory=dict)  # by file name
    notes: list[Message] = field(default_factory=list)  # of the last upload
    reference: "InputFile | None" = None
    reference_answers: dict[str, Any] = field(default_factory=dict)  # its reading options
    reference_columns: list[str] = field(default_factory=list)
    reference_series: "Reference | None" = None
    materials: tuple[Material, ...] | None = None  # an edited list
    sentiment: "Sentiment | None" = None  # other than the default
    rescored: dict[tuple[str, str], Study] = field(default_factory=dict)
    last_used: float = 0.0
    _scratch: Any = None

    def add(
        self, files: "list[InputFile]", options: "ReadOptions", progress: "Progress"
    ) -> dict[str, UserError]:
        """Good files join those already loaded. Returns the others' names, with their reasons."""
        from emdi_core.sums.ingest import ingest

        self._scratch = self._scratch or scratch_folder()
        folder = Path(self._scratch.name)
        report = ingest(files, folder, options, progress=progress)
        self.notes = report.notes
        if is_study(folder):
            self.study = Study(folder, Manifest.load(folder), report, self._scratch)
        return report.refused

    def forget_uploads(self) -> None:
        if self._scratch:
            self._scratch.cleanup()
        self.study, self._scratch, self.waiting, self.notes, self.rescored = None, None, {}, [], {}
        self.reference = self.reference_series = None


_WORKSPACES: dict[str, Workspace] = {}


def workspace() -> Workspace:
    token = st.session_state.get("browser")
    if token not in _WORKSPACES:
        token = st.context.cookies.get(_COOKIE)
        token = st.session_state["browser"] = token if token in _WORKSPACES else secrets.token_urlsafe(24)
    found = _WORKSPACES.setdefault(token, Workspace())
    found.last_used = time.monotonic()
    for other, each in list(_WORKSPACES.items()):
        if 0 < each.last_used < found.last_used - _IDLE_SECONDS:
            _WORKSPACES.pop(other, None)
    return found


def cookie_script() -> str:
    cookie = f"{_COOKIE}={st.session_state['browser']}; path=/; SameSite=Strict"
    return f'<script>document.cookie = "{cookie}"</script>'
