"""An order plan, or its refusal."""

from emdi_app.findings.words import about, span
from emdi_app.translations import joined, say, t
from emdi_core.index.demand import DemandIndex
from emdi_core.quantities import OrderPlan, Refusal


def order(plan: OrderPlan | Refusal, index: DemandIndex) -> list[str]:
    """The answer first, and then what it rests on."""
    if isinstance(plan, Refusal):
        return [joined([t("No quantity can be given."), say(plan.refusal)])]
    values = {
        "order": plan.order,
        "level": plan.service_level,
        "span": span(plan.lead_time, index.settings.period),
        "material": index.material,
    }
    if plan.at_least:
        answer = t(
            "{material}: order at least {order:,} units, for a {level:.0%} chance of covering the next "
            "{span} of hand-outs.",
            **values,
        )
    elif plan.order:
        answer = t(
            "{material}: order {order:,} units, for a {level:.0%} chance of covering the next {span}.",
            **values,
        )
    else:
        answer = t(
            "{material}: no order is needed. Stock on hand and on order has at least a {level:.0%} chance "
            "of covering the next {span}.",
            **values,
        )
    total = t(
        "The expected total is about {total:,.0f} units, with an 80% chance of being between {low:,.0f} and "
        "{high:,.0f}.",
        total=about(plan.total),
        low=about(plan.lower_80),
        high=about(plan.upper_80),
    )
    caveat = (
        t("In a shortage, hand-outs measure supply, so the real need may be higher.") if plan.at_least else ""
    )
    return [answer, joined([total, caveat]), _stock(plan), *map(say, plan.notes)]


def _stock(plan: OrderPlan) -> str:
    if plan.runs_out_early is None:
        return t("Stock on hand should outlast the lead time.")
    if plan.runs_out is None:
        return t(
            "Stock on hand should outlast the lead time, but could run out on {early}.",
            early=plan.runs_out_early,
        )
    early = (
        t("It could be as early as {early}.", early=plan.runs_out_early)
        if plan.runs_out_early < plan.runs_out
        else ""
    )
    return joined([t("Stock on hand is expected to run out on {day}.", day=plan.runs_out), early])


def calibration(plan: OrderPlan) -> str:
    found = plan.calibration
    return t(
        "One unit of load stands for about {units:,.1f} units in the ledger. On periods it had not seen, "
        "this missed by {error:,.0f} units a period, against {baseline:,.0f} for the ledger's own recent "
        "mean.",
        units=found.units_per_load,
        error=found.error,
        baseline=found.baseline_error,
    )
