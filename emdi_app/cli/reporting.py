"""emdi report."""

from argparse import Namespace

from emdi_app import references
from emdi_app.brief import Brief
from emdi_app.cli.checks import stock_of
from emdi_app.cli.inputs import index_of, reference_of, refuse_to_overwrite_input
from emdi_app.cli.terminal import note
from emdi_app.command_line import options_text
from emdi_app.translations import t
from emdi_core.messages import UserError

_INPUT_OPTIONS = ("encoding", "year", "date_order", "collected_at", "timezone", "sentiment", "materials")


def report(args: Namespace) -> None:
    if args.output.suffix.lower() not in (".html", ".htm", ".xlsx"):
        raise UserError("Give --output a name that ends in .html for the brief, or .xlsx for its tables.")
    refuse_to_overwrite_input(args)
    if args.records and not args.reference:
        raise UserError("An order needs a ledger. Give one with --ledger FILE.")
    reference, (study, index) = reference_of(args) if args.reference else None, index_of(args)
    inputs = [*args.sources, *(word for pair in args.column for word in ("--column", pair))]
    inputs += options_text({name: getattr(args, name) for name in _INPUT_OPTIONS})
    brief = Brief(
        study,
        index.settings,
        reference or references.default_reference(index),
        stock_of(args) if args.records else None,
        args.refused,
        inputs,
    )
    args.output.write_bytes(
        brief.workbook() if args.output.suffix.lower() == ".xlsx" else brief.html().encode()
    )
    note(t("Wrote {path}.", path=args.output))
