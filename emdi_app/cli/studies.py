"""emdi ingest, export, rows, materials and simulate."""

from argparse import Namespace

import emdi_core
from emdi_app.cli.inputs import materials_of, note_files, options_of, sources_of, study_of
from emdi_app.cli.output import show
from emdi_app.cli.terminal import ProgressNotes, note
from emdi_app.drill import drill_file, ledger_file
from emdi_app.findings import data
from emdi_app.spreadsheets import csv_text
from emdi_app.translations import say, t
from emdi_core.materials import BUILT_IN
from emdi_core.sums.manifest import Manifest, is_study


def ingest(args: Namespace) -> None:
    own = Manifest.load(args.study).materials if is_study(args.study) else None
    report = emdi_core.ingest(
        sources_of(args),
        args.study,
        options_of(args),
        materials=materials_of(args, own),
        sentiment=args.sentiment,
        progress=ProgressNotes(),
    )
    note_files(args, report)
    total = Manifest.load(args.study).rows["kept"] if is_study(args.study) else 0
    show(
        say(report.rows.sentence),
        t(
            "Posts updated: {updated:,}. Files unchanged: {unchanged:,}. Posts in the study: {total:,}.",
            updated=report.updated,
            unchanged=report.unchanged_files,
            total=total,
        ),
    )


def export(args: Namespace) -> None:
    emdi_core.export_study(study_of(args, keep_posts=True), args.output, args.credit)
    note(t("Wrote {path}.", path=args.output))


def rows(args: Namespace) -> None:
    print(csv_text(data.set_aside(study_of(args, find_need=False))), end="")


def materials(args: Namespace) -> None:
    print(BUILT_IN.read_text("utf-8"), end="")


def simulate(args: Namespace) -> None:
    drill = emdi_core.simulate(args.seed)
    note(data.simulated())
    _, posts = drill_file(drill)
    if args.ledger:
        args.ledger.write_bytes(ledger_file(drill))
    if args.output:
        args.output.write_bytes(posts)
    else:
        print(posts.decode("utf-8-sig"), end="")
