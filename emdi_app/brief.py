"""The brief: one HTML file that opens offline and prints on A4, and its tables as one workbook."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import pandas as pd
import plotly.graph_objects as go
from plotly.offline import get_plotlyjs

from emdi_app import spreadsheets, tables
from emdi_app.charts import checks, demand
from emdi_app.charts.style import Chart
from emdi_app.command_line import command_for, options_text
from emdi_app.findings import agreement, data, forecasts, orders, situation
from emdi_app.markup import render
from emdi_app.references import Reference, Stock, plan_for
from emdi_app.translations import language, listed, say, t
from emdi_core.forecast import COMPARED, backtest, compare
from emdi_core.index.demand import DemandIndex, build_index
from emdi_core.messages import UserError
from emdi_core.quantities import Refusal
from emdi_core.settings import Settings
from emdi_core.situation import Situation, build_board
from emdi_core.sums.study import Study
from emdi_core.validation import validate


@dataclass(frozen=True)
class Section:
    sentences: Sequence[str]
    chart: Chart | None = None
    table: pd.DataFrame | None = None
    notes: Sequence[str] = ()
    sheets: dict[str, pd.DataFrame] = field(default_factory=dict)  # its figures, for the workbook


@dataclass(frozen=True)
class Brief:
    study: Study
    settings: Settings
    reference: Reference | None = None
    stock: Stock | None = None  # with it, the brief says how many to order
    left_out: Sequence[str] = ()  # files that were refused
    inputs: Sequence[str] = ("SOURCE",)  # the rest of the command that writes this brief

    def html(self) -> str:
        return render(
            "brief.html",
            language=language.get(),
            title=t("Emergency material brief, {day}", day=self._index.table.index[-1]),
            simulated=self.study.manifest.simulated,
            warnings=self._warnings,
            sections=[{"title": title, **vars(section)} for title, section in self._sections.items()],
            draw=_static,
            plotly=get_plotlyjs(),
            command=self._command,
        )

    def workbook(self) -> bytes:
        about = self._warnings
        about += [
            text for section in self._sections.values() for text in (*section.sentences, *section.notes)
        ]
        sheets = {
            name: table for section in self._sections.values() for name, table in section.sheets.items()
        }
        return spreadsheets.workbook(
            {t("Findings"): pd.DataFrame({t("Findings"): [*about, self._command]}), **sheets}
        )

    @cached_property
    def _index(self) -> DemandIndex:
        return build_index(self.study, self.settings)

    @cached_property
    def _board(self) -> list[Situation]:
        return build_board(self.study, self.settings)

    @property
    def _warnings(self) -> list[str]:
        simulated = [data.simulated()] if self.study.manifest.simulated else []
        partial = [t("Not loaded: {names}", names=listed(self.left_out))] if self.left_out else []
        only_need = [data.only_need()] if self.settings.need_only else []
        return [*simulated, *partial, *only_need, *situation.alerts(self._board)]

    @property
    def _command(self) -> str:
        options = {
            **(self.reference.options if self.reference else {}),
            **(vars(self.stock) if self.stock else {}),
            "language": language.get(),
            "output": "brief.html",
        }
        return command_for("report", [*self.inputs, *options_text(options)], self._index)

    @cached_property
    def _sections(self) -> dict[str, Section]:
        builders = {
            t("What is needed"): self._needs,
            t("Outlook: {material}", material=self._index.material): self._outlook,
        }
        if self.reference and self.stock:
            builders[t("How many to order")] = self._order
        builders[t("How good the forecasts have been")] = self._comparison
        builders[t("Does the index track real demand?")] = self._validation
        builders[t("Data quality")] = self._quality
        return {title: _or_reason(build) for title, build in builders.items()}

    def _needs(self) -> Section:
        sheets = {t("Board"): tables.board_figures(self._board)}
        return Section(
            [situation.headline(self._board)],
            None,
            tables.board(self._board),
            situation.board_notes(self._index),
            sheets,
        )

    def _outlook(self) -> Section:
        found = Situation(self._index)
        sheets = {t("Index"): self._index.table}
        if isinstance(found.forecast, pd.DataFrame):
            sheets[t("Forecast")] = found.forecast.rename_axis("period")
        return Section(situation.summary(found), demand.overview(found), sheets=sheets)

    def _order(self) -> Section:
        assert self.reference and self.stock
        plan = plan_for(self._index, self.reference, self.stock)
        sentences = orders.order(plan, self._index)
        if isinstance(plan, Refusal):
            return Section(sentences)
        return Section(
            sentences, notes=[orders.calibration(plan)], sheets={t("Orders"): plan.path.rename_axis("period")}
        )

    def _comparison(self) -> Section:
        found = compare(
            backtest(self._index.load, model, self.settings.horizon, self.settings.scale)
            for model in COMPARED
        )
        sentences = [
            forecasts.best_model(found, self.settings),
            forecasts.paper_ranking(found),
            *forecasts.left_out(found),
        ]
        return Section(
            sentences, None, tables.comparison(found), [forecasts.table_key()], {t("Comparison"): found.table}
        )

    def _validation(self) -> Section:
        if self.reference is None:
            return Section(
                [t("No reference series was given, so agreement with real demand has not been checked.")]
            )
        found = validate(self._index.load, self.reference.series, self._index.counts, self.settings.scale)
        table = tables.agreement(found, self.settings.period)
        sentences = [agreement.verdict(found), *agreement.details(found, self.settings.period)]
        chart = checks.against_reference(found) if found.periods else None
        return Section(
            sentences,
            chart,
            table,
            [agreement.table_key(), say(self.reference.name), *map(say, self.reference.about)],
            {t("Validation"): table},
        )

    def _quality(self) -> Section:
        sentences = [
            data.counts(self._index),
            data.measure(self._index),
            data.statuses(self._index),
            *data.import_notes(self.study),
        ]
        return Section(sentences, notes=[data.making(self.study), data.limits()])


def _or_reason(build: Callable[[], Section]) -> Section:
    try:
        return build()
    except UserError as error:
        return Section([say(error.message)])


def _static(chart: Chart) -> str:
    figure = go.Figure(chart.figure).update_layout(
        template="simple_white", width=680, height=330, font_size=12
    )
    return figure.to_html(
        full_html=False, include_plotlyjs=False, config={"staticPlot": True}, div_id=chart.name
    )
