"""Charts that check the index and its forecasts against what happened, and the order that follows."""

from collections.abc import Sequence

import pandas as pd

from emdi_app.charts import style
from emdi_app.charts.style import Chart, Trace
from emdi_app.findings.words import about, weights_text
from emdi_app.translations import say, t
from emdi_core.forecast import MODELS, Backtest, Comparison
from emdi_core.index.demand import DemandIndex
from emdi_core.index.formulas import PAPER_WEIGHTS, Weights
from emdi_core.quantities import OrderPlan
from emdi_core.validation import Validation, WeightMap


def _model_lines(table: pd.DataFrame) -> list[Trace]:
    return [
        style.line(table[model], say(MODELS[model].label), *style.model_style(model), 2) for model in table
    ]


def backtests(index: DemandIndex, tests: Sequence[Backtest], found: Comparison) -> Chart:
    actual = index.demand[found.targets[0] : found.targets[-1]]
    table = pd.DataFrame(
        {test.model: test.forecasts["forecast"] for test in tests if not test.reason}
    ).reindex(actual.index)
    traces = [style.line(actual, t("What happened"), style.INDEX, width=4), *_model_lines(table)]
    title = t("Closest to what happened: {model}", model=MODELS[found.best["mae"]].label)
    return Chart(
        "backtest", title, style.figure(traces, t("Demand index"), height=420), table.assign(actual=actual)
    )


def error_by_horizon(tests: Sequence[Backtest]) -> Chart:
    table = pd.DataFrame({test.model: test.mae_by_horizon for test in tests if not test.reason})
    title = t("Lowest error over all horizons: {model}", model=MODELS[table.mean().idxmin()].label)
    figure = style.figure(
        _model_lines(table), "MAE", t("Periods ahead"), yaxis={"rangemode": "tozero"}, height=420
    )
    return Chart("error_by_horizon", title, figure, table)


def against_reference(validation: Validation) -> Chart:
    table = validation.normalised.rename_axis("period")
    table = table.asfreq(table.index.diff().min()) if len(table) > 1 else table
    traces = [
        style.line(table["index"], t("Demand index"), style.INDEX),
        style.line(table["reference"], t("Reference series"), style.REFERENCE, "dash"),
    ]
    title = t("The index against the reference")
    if validation.correlation is not None:
        title = t(
            "Correlation {r:.2f} over {periods} periods", r=validation.correlation, periods=validation.periods
        )
    return Chart("validation", title, style.figure(traces, t("Lowest = 0, highest = 1"), height=340), table)


def weight_map(found: WeightMap, current: Weights) -> Chart:
    """Drawn on plain axes, because Plotly's own triangle ignores clicks on its edge."""
    grid = found.grid
    key = {"title": {"text": t("Correlation"), "side": "top"}, "orientation": "h", "y": 0, "yanchor": "top"}
    dots = {"color": grid["agreement"].to_numpy(), "colorscale": "Viridis", "size": 14, "symbol": "hexagon"}
    traces = [
        {
            **_in_triangle(grid),
            "marker": {**dots, "colorbar": {**key, "thickness": 12, "nticks": 4}},
            "text": [f"{weights_text(*weights)}: {r:.3f}" for *weights, r in grid.to_numpy()],
            "hoverinfo": "text",
            "showlegend": False,
        }
    ]
    for weights, name, symbol in (
        (PAPER_WEIGHTS, t("Paper's weights"), "x-thin-open"),
        (current, t("Your weights"), "circle-open"),
    ):
        marker = {"symbol": symbol, "size": 16, "color": style.ALERT, "line": {"width": 3}}
        traces.append(
            {**_in_triangle(pd.DataFrame([weights])), "name": name, "marker": marker, "hoverinfo": "skip"}
        )
    corners = ((0.5, 0.94, t("α, likes")), (0.06, -0.08, t("β, shares")), (0.94, -0.08, t("γ, comments")))
    hidden = {"visible": False, "constrain": "domain", "fixedrange": True}
    figure = style.figure(
        traces,
        "",
        "α, β, γ",
        xaxis={**hidden, "range": [-0.1, 1.1]},
        yaxis={**hidden, "range": [-0.14, 1], "scaleanchor": "x"},
        annotations=[
            {"x": x, "y": y, "text": text, "showarrow": False, "font": {"size": 14}} for x, y, text in corners
        ],
        hovermode="closest",
        height=460,
        margin={"l": 0, "r": 0, "t": 36, "b": 76},
    )
    title = t(
        "Over all weights, the correlation with the reference runs from {low:.2f} to {high:.2f}",
        low=grid["agreement"].min(),
        high=grid["agreement"].max(),
    )
    return Chart("weights", title, figure, grid)


def _in_triangle(weights: pd.DataFrame) -> Trace:
    x, y = weights["gamma"] + weights["alpha"] / 2, weights["alpha"] * 3**0.5 / 2
    return {"type": "scatter", "mode": "markers", "x": x.tolist(), "y": y.tolist()}


def running_total(plan: OrderPlan, stock: float) -> Chart:
    path, colour = plan.path.rename_axis("period"), style.model_style("auto")[0]
    traces = [
        *style.band(path["lower_80"], path["upper_80"], t("80% band"), colour, 0.25),
        style.line(path["total"], t("Running total"), colour),
        style.line(pd.Series(stock, path.index), t("Stock on hand and on order"), style.QUIET, "dash"),
    ]
    title = t("About {total:,.0f} units by {day}", total=about(plan.total), day=path.index[-1])
    return Chart(
        "order",
        title,
        style.figure(traces, t("Units"), yaxis={"rangemode": "tozero", "hoverformat": ",.0f"}, height=340),
        path,
    )
