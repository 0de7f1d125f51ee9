"""The trend test and the comparison of forecasts."""

from emdi_app.findings.words import DIRECTIONS, span
from emdi_app.translations import joined, say, t
from emdi_core.forecast import MODELS, Comparison
from emdi_core.settings import Settings
from emdi_core.trend import Trend


def no_trend() -> str:
    return t("No significant trend in emergency material demand index data")


def p_text(p_value: float) -> str:
    return f"{p_value:.3f}" if p_value >= 0.001 else f"{p_value:.1e}"


def paper_test(trend: Trend) -> str:
    if trend.reason:
        return say(trend.reason)
    if not trend.significant:
        return t(
            "At the {level:g}% level, the paper's Mann-Kendall test finds no trend.",
            level=trend.significance * 100,
        )
    return t(
        "At the {level:g}% level, the paper's Mann-Kendall test finds a significant trend: {direction}.",
        level=trend.significance * 100,
        direction=DIRECTIONS["rising" if trend.z > 0 else "falling"],
    )


def direction(trend: Trend) -> str:
    return t(
        "Allowing for each period resembling the one before, the verdict on the whole range is: {direction}.",
        direction=DIRECTIONS[trend.direction],
    )


def best_model(comparison: Comparison, settings: Settings) -> str:
    checks = t(
        "Each model made {count} forecasts, {ahead} ahead, for {first} to {last}.",
        count=len(comparison.targets),
        ahead=span(settings.horizon, settings.period),
        first=comparison.targets[0],
        last=comparison.targets[-1],
    )
    if comparison.nothing_beats_last_value:
        return joined([t("No model beats simply repeating the last value."), checks])
    best = comparison.best["mae"]
    verdict = t(
        "Closest on average: {model}, with {skill:.1%} less error than repeating the last value.",
        model=MODELS[best].label,
        skill=comparison.table.at[best, "skill"],
    )
    return joined([verdict, checks])


def paper_ranking(comparison: Comparison) -> str:
    if comparison.paper_best is None:
        return t("The paper's ranking cannot be checked, since not all of its models could run.")
    claim = t(
        "The paper ranks multiplicative Holt-Winters best on MAE and MAPE, and linear regression on RMSE."
    )
    if comparison.paper_ranking_holds:
        return joined([claim, t("That ranking holds on this data.")])
    best = {metric: MODELS[model].label for metric, model in comparison.paper_best.items()}
    return joined(
        [
            claim,
            t(
                "That ranking does not hold on this data. The best of its models: {mae} on MAE; {mape} on "
                "MAPE; {rmse} on RMSE.",
                **best,
            ),
        ]
    )


def left_out(comparison: Comparison) -> list[str]:
    return [
        t("{model} is left out. {reason}", model=MODELS[model].label, reason=reason)
        for model, reason in comparison.left_out.items()
    ]


def table_key() -> str:
    return t(
        "★ marks the best. RMSE, MAE and MAPE are errors of the index, so lower is better. Skill is the "
        "share of the last value's MAE that a model saves. A well-made 80% band holds about 80% of the "
        "outcomes."
    )
