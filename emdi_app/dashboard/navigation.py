"""The list of pages."""

import streamlit as st
from streamlit.navigation.page import StreamlitPage

from emdi_app.bundle import ROOT
from emdi_app.dashboard import state
from emdi_app.translations import say
from emdi_core.messages import Message

PAGES = {
    "overview": (Message("Overview"), "dashboard"),
    "evidence": (Message("Evidence"), "forum"),
    "orders": (Message("Orders"), "inventory_2"),
    "data": (Message("Data"), "upload_file"),
    "index": (Message("Index"), "tune"),
    "weights": (Message("Weights"), "change_history"),
    "forecast": (Message("Forecast"), "trending_up"),
    "comparison": (Message("Comparison"), "leaderboard"),
    "validation": (Message("Validation"), "fact_check"),
    "method": (Message("Method"), "menu_book"),
}


def page(name: str) -> StreamlitPage:
    title, icon = PAGES[name]
    return st.Page(
        ROOT / "pages" / f"{name}.py",
        title=say(title),
        icon=f":material/{icon}:",
        url_path="home" if name == "overview" else name,
        default=name == "overview",
    )


def navigation() -> StreamlitPage:
    # Without an icon of its own first, the browser would fetch the page's icon from Google.
    st.set_page_config(page_icon=str(ROOT / "static" / "icon.svg"), layout="wide")
    state.read_url()
    st.session_state["navigation_shown"] = True
    # The first page lives at /, and should also answer to its name.
    by_name = st.Page(
        lambda: st.switch_page(page("overview"), query_params=st.query_params.to_dict()),
        url_path="overview",
        title="EMDI",
        visibility="hidden",
    )
    return st.navigation([*map(page, PAGES), by_name], expanded=True)


def require_navigation() -> None:
    """A link straight to a page on a fresh server skips app.py, until st.navigation has been called once."""
    if not st.session_state.get("navigation_shown"):
        navigation()
        st.rerun()
