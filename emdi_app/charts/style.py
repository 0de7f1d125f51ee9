"""What every chart shares. The colours are Okabe and Ito's, which colour-blind readers can tell apart."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from emdi_app.translations import language, t
from emdi_core.index.formulas import BUSIEST, NO_MENTIONS, Scale

INDEX, REFERENCE, ALERT, QUIET = "#1f83c4", "#009e73", "#d55e00", "#8a8a8a"
NEED = "#cc79a7"
MODEL_STYLES = {
    "auto": ("#e69f00", "solid"),
    "holt_winters_additive": ("#56b4e9", "dash"),
    "holt_winters_multiplicative": ("#9467bd", "solid"),
    "lstm": ("#b5651d", "dashdot"),
    "linear": ("#a6a600", "longdash"),
    "naive": (QUIET, "dot"),
}
Trace = dict[str, Any]


@dataclass(frozen=True)
class Chart:
    name: str  # of the file that its data downloads as
    title: str
    figure: go.Figure
    data: pd.DataFrame


def model_style(model: str) -> tuple[str, str]:
    return MODEL_STYLES.get(model, (QUIET, "dash"))


def line(
    series: pd.Series, name: str, colour: str, dash: str = "solid", width: float = 3, **more: Any
) -> Trace:
    style = {"color": colour, "dash": dash, "width": width}
    return {**_xy(series), "mode": "lines", "name": name, "legendgroup": name, "line": style, **more}


def _lone_dots(traces: list[Trace]) -> Iterator[Trace]:
    """A missing value breaks a line, so a value between two breaks needs a dot to be seen."""
    for trace in traces:
        if trace.get("mode") == "lines" and trace["line"]["width"]:
            seen = np.pad(np.isfinite(trace["y"]), 1)
            if (alone := seen[1:-1] & ~seen[:-2] & ~seen[2:]).any():
                dots = {"mode": "markers", "marker": {"size": 7, "color": trace["line"]["color"]}}
                yield (
                    trace
                    | dots
                    | {
                        "x": trace["x"][alone],
                        "y": trace["y"][alone],
                        "showlegend": False,
                        "hoverinfo": "skip",
                    }
                )


def points(series: pd.Series, name: str, colour: str, symbol: str, size: int = 11) -> list[Trace]:
    marker = {"color": colour, "symbol": symbol, "size": size, "line": {"width": 2, "color": colour}}
    return [{**_xy(series), "mode": "markers", "name": name, "marker": marker}] if len(series) else []


def bars(series: pd.Series, name: str, colour: str) -> Trace:
    return {**_xy(series), "type": "bar", "name": name, "marker": {"color": colour}, "yhoverformat": ",.0f"}


def band(lower: pd.Series, upper: pd.Series, name: str, colour: str, opacity: float) -> list[Trace]:
    red, green, blue = bytes.fromhex(colour[1:])
    edge = {
        "mode": "lines",
        "line": {"width": 0},
        "hoverinfo": "skip",
        "legendgroup": name,
        "connectgaps": True,
    }
    fill = {"fill": "tonexty", "fillcolor": f"rgba({red},{green},{blue},{opacity})", "name": name}
    return [{**_xy(lower), **edge, "showlegend": False}, {**_xy(upper), **edge, **fill}]


def _xy(series: pd.Series) -> Trace:
    return {"type": "scatter", "x": series.index.to_numpy(), "y": series.to_numpy(dtype=float)}


def figure(traces: list[Trace], y_title: str, x_title: str | None = None, **layout: Any) -> go.Figure:
    """Without `x_title`, the horizontal axis is time."""
    day = "%-m月%-d日" if language.get() == "zh" else "%-d %b"
    stops = [
        {"dtickrange": [None, 86_399_999], "value": f"%H:%M<br>{day}"},
        {"dtickrange": [86_400_000, None], "value": f"{day}<br>%Y"},
    ]
    time_axis: dict[str, Any] = {
        "title": {"text": t("Date")},
        "tickformatstops": stops,
        "hoverformat": "%Y-%m-%d %H:%M",
        "tickangle": 0,
    }
    if not x_title and len(times := {time for trace in traces for time in trace["x"][:2]}) == 1:
        # Around a single point, Plotly would count in milliseconds.
        time_axis["range"] = [pd.Timestamp(min(times)) + pd.Timedelta(days=days) for days in (-3, 3)]
    # Fixed ranges, so that a drag or a swipe on a phone cannot push the data out of view.
    text = {"tickfont": {"size": 14}, "automargin": False, "fixedrange": True}
    shared = {
        "height": 380,
        "margin": {"l": 64, "r": 16, "t": 36, "b": 76},  # set, since fitting them redraws the chart
        "legend": {
            "orientation": "h",
            "x": 0,
            "y": 1.02,
            "yanchor": "bottom",
            "traceorder": "normal",
            "font": {"size": 14},
        },
        "showlegend": True,
        "hovermode": "x unified",
        "dragmode": False,
        "xaxis": {**({"title": {"text": x_title}} if x_title else time_axis), **text},
        "yaxis": {"title": {"text": y_title}, "hoverformat": ".3f", **text, **layout.pop("yaxis", {})},
    }
    undimmed = {"unselected": {"marker": {"opacity": 1}}}  # after a click
    return go.Figure([trace | undimmed for trace in (*traces, *_lone_dots(traces))], shared | layout)


def index_figure(traces: list[Trace], scale: Scale, **layout: Any) -> go.Figure:
    """A figure of D, with its two landmarks."""
    marks = {NO_MENTIONS: t("no mentions")} | ({BUSIEST: t("busiest so far")} if scale == "auto" else {})
    rule = {
        "type": "line",
        "xref": "paper",
        "x0": 0,
        "x1": 1,
        "layer": "below",
        "line": {"color": QUIET, "width": 1, "dash": "dot"},
    }
    label = {
        "xref": "paper",
        "x": 0,
        "xanchor": "left",
        "showarrow": False,
        "font": {"color": QUIET, "size": 13},
    }
    return figure(
        traces,
        t("Demand index"),
        yaxis={"range": [0.44, 1.02]},
        shapes=[{**rule, "y0": value, "y1": value} for value in marks],
        annotations=[
            {
                **label,
                "y": value,
                "yanchor": "top" if value == NO_MENTIONS else "bottom",
                "text": f"{value} = {text}",
            }
            for value, text in marks.items()
        ],
        **layout,
    )
