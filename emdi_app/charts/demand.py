"""Charts of the index, its forecasts and the posts behind it."""

from collections.abc import Sequence

import pandas as pd

from emdi_app.charts import style
from emdi_app.charts.style import Chart, Trace
from emdi_app.findings.words import weights_text
from emdi_app.translations import say, t
from emdi_core.forecast import MODELS
from emdi_core.index.calendar import OBSERVED, PROVISIONAL
from emdi_core.index.demand import DemandIndex
from emdi_core.index.formulas import PAPER_WEIGHTS, to_index
from emdi_core.situation import Situation
from emdi_core.validation import Envelope

_SCENARIO_DASHES = ("dash", "dot", "dashdot", "longdash")


def index_traces(index: DemandIndex, clickable: bool = False) -> list[Trace]:
    values, status = index.table["demand_index"], index.table["status"]
    dots = (
        {"mode": "lines+markers", "marker": {"size": 5}} if clickable else {}
    )  # a bare line takes no clicks
    return [
        style.line(values.where(status == OBSERVED), t("Demand index"), style.INDEX) | dots,
        *style.points(values[status == PROVISIONAL], t("Provisional"), style.INDEX, "circle-open", 9),
    ]


def forecast_traces(index: DemandIndex, forecast: pd.DataFrame, model: str) -> list[Trace]:
    """The forecast and its bands, starting from the last observed point."""
    start = pd.DataFrame(dict.fromkeys(forecast.columns, index.demand.iloc[-1:]))
    path, colour = pd.concat([start, forecast]), style.model_style(model)[0]
    return [
        *style.band(path["lower_95"], path["upper_95"], t("95% band"), colour, 0.13),
        *style.band(path["lower_80"], path["upper_80"], t("80% band"), colour, 0.25),
        style.line(path["demand_index"], say(MODELS[model].label), colour),
    ]


def _surge_traces(situation: Situation) -> list[Trace]:
    values = situation.index.table["demand_index"]
    return style.points(values[situation.surges["alert"]], t("Surge"), style.ALERT, "triangle-up")


def _peak_title(situation: Situation) -> str:
    if situation.recent.peak_period is None:
        return say(situation.index.material)
    return t(
        "{material}: busiest on {day}", material=situation.index.material, day=situation.recent.peak_period
    )


def overview(situation: Situation, later: pd.Series | None = None) -> Chart:
    """`later` is the load that followed, in a replay."""
    index, forecast = situation.index, situation.forecast
    traces, data = (
        [*index_traces(index, True), *_surge_traces(situation)],
        index.table.assign(surge=situation.surges["alert"]),
    )
    if isinstance(forecast, pd.DataFrame) and index.load.any():
        traces += forecast_traces(index, forecast, "auto")
        data = data.join(forecast.add_prefix("forecast_"), how="outer").rename_axis("period")
    if later is not None:
        traces.append(style.line(to_index(later, index.scale), t("What happened next"), style.INDEX, "dot"))
    return Chart("overview", _peak_title(situation), style.index_figure(traces, index.settings.scale), data)


def clickable(situation: Situation, chosen: pd.Timestamp) -> Chart:
    index = situation.index
    values = index.table["demand_index"]
    traces = [
        *index_traces(index, True),
        *_surge_traces(situation),
        *style.points(values[[chosen]], t("Chosen"), style.ALERT, "circle-open", 20),
    ]
    figure = style.index_figure(traces, index.settings.scale, height=320)
    return Chart("evidence", _peak_title(situation), figure, index.table)


def against_paper(index: DemandIndex, need: DemandIndex) -> Chart:
    """`need` counts only the posts that state a need, and is drawn on the index's scale."""
    paper, stated = index.reweighted(PAPER_WEIGHTS), to_index(need.load, index.scale)
    difference = (index.table["demand_index"] - paper.table["demand_index"]).abs()
    if index.settings.weights == paper.settings.weights or not difference.notna().any():
        title = t("{material}, at the paper's weights", material=index.material)
    else:
        title = t(
            "Largest difference from the paper's weights: {size:.4f}, on {day}",
            size=difference.max(),
            day=difference.idxmax(),
        )
    faint = style.line(paper.demand, t("Paper's weights"), style.QUIET, width=6, opacity=0.4)
    beside = [] if index.settings.need_only else [style.line(stated, t("Stated need"), style.NEED, width=2)]
    figure = style.index_figure([faint, *beside, *index_traces(index)], index.settings.scale, height=350)
    return Chart(
        "index",
        title,
        figure,
        index.table.assign(paper_weights=paper.table["demand_index"], stated_need=stated),
    )


def forecast(index: DemandIndex, found: pd.DataFrame, model: str) -> Chart:
    title = t(
        "{model}: an index of {value:.2f} on {day}",
        model=MODELS[model].label,
        value=found["demand_index"].iloc[-1],
        day=found.index[-1],
    )
    figure = style.index_figure(
        [*index_traces(index), *forecast_traces(index, found, model)], index.settings.scale
    )
    return Chart(f"forecast_{model}", title, figure, found.rename_axis("period"))


def envelope(found: Envelope, index: DemandIndex, pinned: Sequence[DemandIndex]) -> Chart:
    traces = [
        *style.band(found.lower, found.upper, t("Any weights"), style.INDEX, 0.3),
        style.line(index.demand, t("Demand index"), style.INDEX, width=2),
    ]
    data = pd.DataFrame({"lowest": found.lower, "highest": found.upper, "demand_index": index.demand})
    for scenario, dash in zip(pinned, _SCENARIO_DASHES, strict=False):
        name = weights_text(*scenario.settings.weights)
        traces.append(style.line(scenario.demand, name, style.QUIET, dash, 2))
        data[name] = scenario.demand
    title = t("No choice of weights moves the index by more than {spread:.3f}", spread=found.largest_spread)
    return Chart("envelope", title, style.index_figure(traces, index.settings.scale), data)


def posts(index: DemandIndex) -> Chart:
    table = index.table[["collected", "posts"]].assign(need_posts=index.tally.need_posts)
    traces = [
        style.bars(table["collected"], t("Collected"), style.QUIET),
        style.bars(table["posts"], t("About the material"), style.INDEX),
    ]
    title = t(
        "Most posts were collected on {day}: {count:,}",
        day=table["collected"].idxmax(),
        count=table["collected"].max(),
    )
    return Chart("posts", title, style.figure(traces, t("Posts"), barmode="overlay", height=320), table)
