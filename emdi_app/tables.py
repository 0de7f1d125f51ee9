"""Results as tables of text in the current language, shared by the pages, the command line and the brief."""

from collections.abc import Sequence

import pandas as pd

from emdi_app.findings.agreement import VERDICTS, lag_words
from emdi_app.findings.words import DIRECTIONS, STATES, change, weights_text
from emdi_app.translations import say, t
from emdi_core.forecast import MODELS, Comparison
from emdi_core.index.demand import DemandIndex
from emdi_core.situation import Situation
from emdi_core.trend import direction_of
from emdi_core.validation import Correlation, Validation

NOTHING = "–"
BEST = "★"


def board_cells(situation: Situation) -> dict[str, str]:
    recent, outlook = situation.recent, situation.outlook
    if outlook is None:
        ahead = NOTHING
    else:
        ahead = (
            change(outlook.change)
            if outlook.is_clear
            else t("{change}, unsure", change=change(outlook.change))
        )
    unknown = situation.state == "unknown"
    return {
        t("Material"): say(situation.index.material),
        t("Recent load"): f"{situation.level:,.1f}",
        t("Change"): NOTHING if recent.change is None or unknown else change(recent.change),
        t("Trend"): t("Too few posts")
        if unknown and situation.too_few_posts
        else say(STATES[situation.state]),
        t("Outlook"): ahead,
        t("Stated need"): t(
            "{need:,} of {posts:,}", need=situation.recent_need_posts, posts=situation.recent_posts
        ),
    }


def board(situations: Sequence[Situation]) -> pd.DataFrame:
    return pd.DataFrame(map(board_cells, situations))


def board_figures(situations: Sequence[Situation]) -> pd.DataFrame:
    """The board as numbers, for programs and spreadsheets."""
    return pd.DataFrame(
        {
            "material": situation.index.material.name,
            "recent_load": situation.level,
            "change": None if situation.state == "unknown" else situation.recent.change,
            "trend": situation.state,
            "outlook": situation.outlook and situation.outlook.change,
            "outlook_lower_80": situation.outlook and situation.outlook.low,
            "outlook_upper_80": situation.outlook and situation.outlook.high,
            "recent_posts": situation.recent_posts,
            "recent_need_posts": situation.recent_need_posts,
        }
        for situation in situations
    )


def comparison(found: Comparison) -> pd.DataFrame:
    def metric(model: str, name: str, form: str) -> str:
        return f"{BEST + ' ' if found.best[name] == model else ''}{found.table.at[model, name]:{form}}"

    return pd.DataFrame(
        {
            t("Model"): say(MODELS[model].label),
            "RMSE": metric(model, "rmse", ".4f"),
            "MAE": metric(model, "mae", ".4f"),
            "MAPE": metric(model, "mape", ".2%"),
            t("Skill"): f"{row['skill']:+.0%}" if row["skill"] > -10 else "< -1000%",
            t("In 80% band"): f"{row['coverage_80']:.0%}",
            t("In 95% band"): f"{row['coverage_95']:.0%}",
        }
        for model, row in found.table.iterrows()
    )


def forecast(found: pd.DataFrame, index: DemandIndex) -> pd.DataFrame:
    return pd.DataFrame(
        {
            t("Period"): index.calendar.period.label(period),
            t("Demand index"): f"{row['demand_index']:.3f}",
            t("80% band"): f"{row['lower_80']:.3f} – {row['upper_80']:.3f}",
            t("95% band"): f"{row['lower_95']:.3f} – {row['upper_95']:.3f}",
            t("Load"): f"{row['load']:,.2f}",
        }
        for period, row in found.iterrows()
    )


def agreement(validation: Validation, period: str) -> pd.DataFrame:
    def interval(found: Correlation | None) -> str:
        return NOTHING if found is None else f"{found.r:.2f} ({found.low:.2f} … {found.high:.2f})"

    rows = {
        t("Load (sentiment and influence)"): validation.index,
        t("Plain count of posts"): validation.count,
    }
    return pd.DataFrame(
        {
            t("Series"): name,
            t("Correlation of levels"): interval(found.levels),
            t("Correlation of changes"): interval(found.changes),
            t("Posts move"): NOTHING if found.lag is None else lag_words(found.lag, period),
            t("Verdict"): say(VERDICTS[found.verdict]),
        }
        for name, found in rows.items()
        if found
    )


def scenarios(indices: Sequence[DemandIndex]) -> pd.DataFrame:
    def row(situation: Situation) -> dict[str, str]:
        index, cells = situation.index, board_cells(situation)
        return {
            t("Weights"): weights_text(*index.settings.weights),
            t("Busiest period"): say(situation.recent.peak_period or NOTHING),
            t("Overall trend"): say(DIRECTIONS[direction_of(index.demand, index.settings.significance)]),
            **{name: cells[name] for name in (t("Change"), t("Trend"), t("Outlook"))},
        }

    return pd.DataFrame(row(Situation(index)) for index in indices)


def words(apart: pd.DataFrame) -> pd.DataFrame:
    shares = {t("Of its posts"): apart["share"], t("Usually"): apart["usual"]}
    return pd.DataFrame(
        {t("Word"): apart.index, **{name: each.map("{:.0%}".format) for name, each in shares.items()}}
    )
