"""emdi validate, weights and order."""

from argparse import Namespace

from emdi_app import tables
from emdi_app.cli.inputs import index_of, reference_of
from emdi_app.cli.output import show, show_json
from emdi_app.cli.results import about
from emdi_app.findings import agreement, orders
from emdi_app.references import Stock, plan_for
from emdi_core import validation
from emdi_core.index.demand import DemandIndex
from emdi_core.index.formulas import Weights
from emdi_core.messages import UserError
from emdi_core.quantities import OrderPlan
from emdi_core.settings import Settings


def validate(args: Namespace) -> None:
    reference, (study, index) = reference_of(args), index_of(args)
    found = validation.validate(index.load, reference.series, index.counts, index.settings.scale)
    if args.json:
        show_json({**about(study, index), "verdict": found.index.verdict, **vars(found)})
    else:
        period = index.settings.period
        show(agreement.verdict(found), *agreement.details(found, period), tables.agreement(found, period))


def weights(args: Namespace) -> None:
    reference, (study, index) = reference_of(args) if args.reference else None, index_of(args)
    settings = index.settings
    envelope = validation.weight_envelope(index.parts, index.posts, settings.scale, settings.significance)
    fit = validation.explore_weights(index.parts, reference.series) if reference else None
    scenarios = tables.scenarios([index, *(_pinned(index, text) for text in args.pin)])
    if args.json:
        depends = envelope.depends_on_weights
        show_json(
            {
                **about(study, index),
                "depends_on_weights": depends,
                "envelope": envelope,
                "fit": fit,
                "scenarios": scenarios,
            }
        )
    else:
        show(agreement.envelope(envelope), *([agreement.best_weights(fit)] if fit else []), scenarios)


def _pinned(index: DemandIndex, text: str) -> DemandIndex:
    if text.count(",") != 2:
        raise UserError("Write --pin as three weights, such as 0.1,0.8,0.1, not “{value}”.", value=text)
    return index.reweighted(
        Settings.from_text(dict(zip(Weights._fields, text.split(","), strict=True))).weights
    )


def stock_of(args: Namespace) -> Stock:
    return Stock(args.records, args.on_hand, args.on_order, args.service_level)


def order(args: Namespace) -> None:
    reference, (study, index) = reference_of(args), index_of(args)
    plan = plan_for(index, reference, stock_of(args))
    if args.json:
        show_json({**about(study, index), "plan": plan})
    else:
        show(*orders.order(plan, index), *([orders.calibration(plan)] if isinstance(plan, OrderPlan) else []))
