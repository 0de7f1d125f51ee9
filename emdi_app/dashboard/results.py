"""Cached results. A study's version is unique to its content, so no visitor can get another's."""

import threading
from dataclasses import replace
from importlib import import_module

import pandas as pd
import streamlit as st

from emdi_app.charts.sketches import PlacedWord, word_cloud
from emdi_core import forecast, validation
from emdi_core.evidence.posts import posts_of
from emdi_core.evidence.words import Words, words_of
from emdi_core.index.demand import DemandIndex, Tally, build_index
from emdi_core.index.formulas import PAPER_WEIGHTS
from emdi_core.settings import Settings
from emdi_core.situation import Situation, build_board
from emdi_core.sums.study import Study

_SAMPLE_POSTS = 6
_WARM_UP_SECONDS = 2  # until then the browser needs the processor
_cached = st.cache_resource(
    show_spinner=False,
    max_entries=64,
    hash_funcs={Study: lambda study: study.version, Settings: repr},
)


def _untested(settings: Settings) -> Settings:
    """The settings that decide the load and the index, and no others."""
    return replace(settings, significance=Settings.significance, horizon=Settings.horizon)


def _unweighted(settings: Settings) -> Settings:
    """The settings that decide which posts count."""
    return replace(_untested(settings), scale="auto", **PAPER_WEIGHTS._asdict())


def index(study: Study, settings: Settings) -> DemandIndex:
    return DemandIndex(_tally(study, _unweighted(settings)), settings)


@_cached
def _tally(study: Study, settings: Settings) -> Tally:
    return build_index(study, settings).tally


def board(study: Study, settings: Settings) -> list[Situation]:
    return _board(study, replace(settings, material=None))


@_cached
def _board(study: Study, settings: Settings) -> list[Situation]:
    return build_board(study, settings)


def holt_winters(study: Study, settings: Settings) -> forecast.HoltWintersChoice:
    return _holt_winters(study, _untested(settings))


@_cached
def _holt_winters(study: Study, settings: Settings) -> forecast.HoltWintersChoice:
    return forecast.choose_holt_winters(index(study, settings).load, settings.scale)


@_cached
def backtest(study: Study, settings: Settings, model: str, paper_dates: bool) -> forecast.Backtest:
    origins = forecast.PAPER_ORIGINS if paper_dates else None
    return forecast.backtest(index(study, settings).load, model, settings.horizon, settings.scale, origins)


def envelope(study: Study, settings: Settings) -> validation.Envelope:
    return _envelope(study, replace(settings, **PAPER_WEIGHTS._asdict()))


@_cached
def _envelope(study: Study, settings: Settings) -> validation.Envelope:
    found = index(study, settings)
    return validation.weight_envelope(found.parts, found.posts, settings.scale, settings.significance)


def words(study: Study, settings: Settings, period: pd.Timestamp | None = None) -> Words:
    return _words(study, _unweighted(settings), period and period.isoformat())


@_cached
def _words(study: Study, settings: Settings, period: str | None) -> Words:
    return words_of(study, index(study, settings), pd.Timestamp(period) if period else None)


def cloud(study: Study, settings: Settings) -> list[PlacedWord]:
    return _cloud(study, _unweighted(settings))


@_cached
def _cloud(study: Study, settings: Settings) -> list[PlacedWord]:
    return word_cloud(words(study, settings).posts)


def sample(study: Study, settings: Settings) -> pd.DataFrame:
    return _sample(study, _unweighted(settings))


@_cached
def _sample(study: Study, settings: Settings) -> pd.DataFrame:
    return posts_of(study, index(study, settings), sample=_SAMPLE_POSTS).sort_values("time")


@st.cache_resource(show_spinner=False)
def warm_up(_study: Study, _settings: Settings) -> None:
    """Once, soon after the first page is drawn: prepares what the other pages are slow to start without."""

    def prepare() -> None:
        for module in ("statsmodels.tsa.holtwinters", "pymannkendall"):
            import_module(module)
        words(_study, _settings)

    timer = threading.Timer(_WARM_UP_SECONDS, prepare)
    timer.daemon = True
    timer.start()
