"""The one set-up call that every page starts with."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import streamlit as st

from emdi_app.charts.style import Chart
from emdi_app.dashboard import results, show, sidebar, sources, state
from emdi_app.dashboard.navigation import PAGES, page, require_navigation
from emdi_app.dashboard.workspace import cookie_script, workspace
from emdi_app.findings import data, situation
from emdi_app.markup import render
from emdi_app.translations import say, t
from emdi_core.index.demand import DemandIndex
from emdi_core.messages import Message, UserError
from emdi_core.settings import Settings
from emdi_core.sums.study import Study, with_custom


@dataclass
class Visit:
    """What a page shows. The study and the index can raise UserError, which `show_page` reports."""

    source: str
    settings: Settings

    @cached_property
    def listed_study(self) -> Study:
        """Before any keywords of the visitor's own."""
        return sources.load(self.source)

    @cached_property
    def study(self) -> Study:
        return sources.searched(
            self.listed_study, with_custom(self.listed_study.materials, self.settings.keywords)
        )

    @cached_property
    def index(self) -> DemandIndex:
        return results.index(self.study, self.settings)

    @property
    def inputs(self) -> list[str]:
        """How the command line names this data."""
        own, has_posts = workspace(), self.study.manifest.has_posts
        words = [{"study": "STUDY", "upload": "YOUR_FILES"}.get(self.source, self.source)]
        words += ["--materials", "materials.toml"] if own.materials and has_posts else []
        return words + (
            ["--sentiment", own.sentiment.name]
            if own.sentiment and self.source in ("upload", "drill")
            else []
        )

    @property
    def left_out(self) -> list[str]:
        return list(workspace().waiting) if self.source == "upload" else []

    def chart(self, found: Chart, on_click: Callable[[dict[str, Any]], None] | None = None) -> None:
        show.chart(found, self.study.manifest.simulated, on_click)

    def require_data(self) -> DemandIndex:
        return self.index

    def require_mentions(self) -> None:
        if not self.index.tally.sums["posts"].any():
            raise UserError("{reason}", reason=situation.no_posts(self.index))

    def offer_drill(self, key: str) -> None:
        if not self.listed_study.manifest.has_posts:
            show.hint(
                t(
                    "This data holds sums and word counts, and no posts. The drill has posts to read, and "
                    "so will your own upload."
                )
            )
            st.button(t("Open the drill"), key=f"drill_{key}", on_click=sources.choose, args=("drill",))


def show_page(name: str, question: Message, body: Callable[[Visit], None]) -> None:
    require_navigation()
    st.set_page_config(page_title=f"{say(PAGES[name][0])} · EMDI")
    visit = Visit(sources.chosen(), state.settings())
    st.header(say(question), anchor=False)
    notices = st.container()
    try:
        with notices:  # where the data's progress shows, so that the page below keeps its place
            sidebar.draw(visit)
        if name != "data":  # the page where missing data is supplied
            visit.require_data()
        body(visit)
        results.warm_up(visit.study, visit.settings)
    except UserError as error:
        show.problem(error.message)
        _ways_out(name, visit)
    _notices(notices, visit)
    state.write_url()
    with st.sidebar:
        st.html(f"<style>{render('dashboard.css')}</style>{cookie_script()}", unsafe_allow_javascript=True)
        if visit.source == "study":
            sources.watch_study()


def _notices(place: Any, visit: Visit) -> None:
    loaded = vars(visit).get("listed_study")
    badges = [data.simulated()] if loaded and loaded.manifest.simulated else []
    if visit.settings.today:
        badges.append(t("Replay: today is {day}.", day=visit.settings.today))
    if visit.settings.start or visit.settings.end:
        badges.append(t("Only some dates are shown."))
    if visit.settings.need_only:
        badges.append(data.only_need())
    if visit.left_out:
        badges.append(t("Files not loaded: {count}. See the Data page.", count=len(visit.left_out)))
    with place:
        if badges:
            st.markdown(" ".join(f":orange-background[{badge}]" for badge in badges))
        if complaint := st.session_state.pop("complaint", None):
            show.problem(complaint)


def _ways_out(name: str, visit: Visit) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        if visit.settings != Settings():
            st.button(t("Reset the settings"), on_click=state.reset)
        if visit.source != "drill":
            st.button(t("Open the drill"), key="drill_way_out", on_click=sources.choose, args=("drill",))
        if name != "data":
            st.page_link(page("data"))
