"""emdi index, board and forecast."""

from argparse import Namespace
from typing import Any

from emdi_app import tables
from emdi_app.cli.inputs import index_of
from emdi_app.cli.output import show, show_json
from emdi_app.findings import forecasts, situation
from emdi_app.spreadsheets import csv_text
from emdi_app.translations import say, t
from emdi_core.forecast import (
    COMPARED,
    PAPER_ORIGINS,
    Comparison,
    backtest,
    choose_holt_winters,
    compare,
    forecast_notes,
)
from emdi_core.index.demand import DemandIndex
from emdi_core.messages import Message, UserError
from emdi_core.situation import Situation, build_board
from emdi_core.sums.study import Study
from emdi_core.trend import Trend, assess_trend


def about(study: Study, found: DemandIndex) -> dict[str, Any]:
    """What every JSON result starts with."""
    used = {"material": found.material.name, "measure": found.calendar.measure, "scale": found.scale}
    return {**used, "simulated": study.manifest.simulated, "settings": found.settings}


def index(args: Namespace) -> None:
    _, found = index_of(args)
    print(csv_text(found.table.rename(index=found.calendar.period.label)), end="")


def board(args: Namespace) -> None:
    study, found = index_of(args)
    situations = build_board(study, found.settings)
    if args.json:
        show_json({**about(study, found), "board": tables.board_figures(situations)})
    else:
        show(*situation.alerts(situations), situation.headline(situations), tables.board(situations))


def forecast(args: Namespace) -> None:
    study, found = index_of(args)
    now, trend = Situation(found), assess_trend(found.demand, found.settings.significance)
    paper_text, paper_json = _algorithm_2(found, trend)
    compared = _comparison(found, args.paper_dates)
    if args.json:
        show_json(
            {
                **about(study, found),
                "forecast": None if isinstance(now.forecast, Message) else now.forecast.rename_axis("period"),
                "no_forecast_because": now.forecast if isinstance(now.forecast, Message) else None,
                "recent": {**vars(now.recent), "state": now.state, "alert": now.alert},
                "trend": trend,
                "holt_winters": paper_json,
                "comparison": None if isinstance(compared, Message) else compared.table,
                "no_comparison_because": compared if isinstance(compared, Message) else None,
            }
        )
        return
    show(
        t("Recommended forecast: {material}", material=found.material),
        situation.level(now),
        situation.trend(now),
        situation.outlook(now),
    )
    show("" if isinstance(now.forecast, Message) else tables.forecast(now.forecast, found))
    show(
        forecasts.paper_test(trend),
        f"MK = {trend.statistic}, Z = {trend.z:.2f}, p = {forecasts.p_text(trend.p_value)}",
        forecasts.direction(trend),
    )
    show(*paper_text)
    if isinstance(compared, Message):
        show(say(compared))
    else:
        show(forecasts.best_model(compared, found.settings), tables.comparison(compared))
        show(forecasts.table_key(), forecasts.paper_ranking(compared), *forecasts.left_out(compared))


def _algorithm_2(found: DemandIndex, trend: Trend) -> tuple[list[Any], dict[str, Any]]:
    """The paper's own forecast, or why it gives none: as text, and as data."""
    try:
        if not trend.significant:
            return [forecasts.no_trend(), ""], {"forecast": None, "reason": forecasts.no_trend()}
        choice = choose_holt_winters(found.load, found.settings.scale)
    except UserError as error:
        return [say(error.message), ""], {"forecast": None, "reason": error.message}
    table = choice.forecast(found.settings.horizon).rename_axis("period")
    figures = {
        name: getattr(choice, name) for name in ("variant", "additive_rmse", "multiplicative_rmse", "reason")
    }
    return [say(choice.reason), *map(say, forecast_notes(table)), tables.forecast(table, found)], {
        "forecast": table,
        **figures,
    }


def _comparison(found: DemandIndex, paper_dates: bool) -> Comparison | Message:
    settings, origins = found.settings, PAPER_ORIGINS if paper_dates else None
    try:
        return compare(
            backtest(found.load, model, settings.horizon, settings.scale, origins) for model in COMPARED
        )
    except UserError as error:
        return error.message
