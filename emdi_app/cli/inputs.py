"""From a command's arguments to settings, studies and references."""

from argparse import Namespace
from pathlib import Path
from typing import TYPE_CHECKING

from emdi_app.bundle import DEMO
from emdi_app.cli.terminal import ProgressNotes, note
from emdi_app.findings import data
from emdi_app.translations import say, t
from emdi_core.index.demand import DemandIndex, build_index
from emdi_core.materials import Material, load_materials
from emdi_core.messages import UserError
from emdi_core.settings import Settings
from emdi_core.sums.account import ImportReport
from emdi_core.sums.manifest import is_study
from emdi_core.sums.study import Study, with_custom

if TYPE_CHECKING:
    from emdi_app.references import Reference
    from emdi_core.posts import ReadOptions
    from emdi_core.sums.ingest import Source

# The reader and the scorers load compiled code, so they are imported only where a file is read.


def settings_of(args: Namespace) -> Settings:
    return Settings.from_text(vars(args))


def options_of(args: Namespace) -> "ReadOptions":
    from emdi_core.posts import ReadOptions

    if malformed := [pair for pair in args.column if "=" not in pair]:
        raise UserError(
            "Write --column as FIELD=NAME, such as text=content, not “{value}”.", value=malformed[0]
        )
    columns = tuple(pair.split("=", 1) for pair in args.column)
    return ReadOptions(columns, args.encoding, args.year, args.date_order, args.collected_at, args.timezone)


def materials_of(args: Namespace, otherwise: tuple[Material, ...] | None = None) -> tuple[Material, ...]:
    listed = load_materials(args.materials) if args.materials or not otherwise else otherwise
    return with_custom(listed, settings_of(args).keywords)


def sources_of(args: Namespace) -> "list[Source]":
    def source(name: str) -> "Source":
        if name == "drill" and not Path(name).exists():
            from emdi_app.drill import drill_file
            from emdi_core.drill import simulate

            return drill_file(simulate())
        return DEMO if name == "demo" and not Path(name).exists() else Path(name)

    return [source(name) for name in args.sources]


def study_of(args: Namespace, keep_posts: bool = False, find_need: bool = True) -> Study:
    """A single study is opened as it is; anything else is read and scored."""
    materials, sources = materials_of(args), sources_of(args)
    if len(sources) == 1 and is_study(sources[0]) and not args.sentiment:
        study = Study.open(sources[0])
        study = study.with_materials(materials_of(args, study.materials))
    else:
        from emdi_core.sums.ingest import read_posts

        study = read_posts(
            sources,
            options_of(args),
            materials=materials,
            sentiment=args.sentiment,
            progress=ProgressNotes(),
            keep_posts=keep_posts,
            find_need=find_need,
            skip_refused=True,
        )
        note_files(args, study.report or ImportReport())
    note(*([data.simulated()] if study.manifest.simulated else []), *data.import_notes(study))
    return study


def index_of(args: Namespace) -> tuple[Study, DemandIndex]:
    settings = settings_of(args)
    study = study_of(args, find_need=settings.need_only or args.command in ("board", "report"))
    index = build_index(study, settings)
    note(data.counts(index), data.measure(index), data.statuses(index))
    return study, index


def note_files(args: Namespace, report: ImportReport, most: int = 10) -> None:
    """The other files still give their result, but a refused one makes the exit status 2."""
    note(*dict.fromkeys(map(say, report.notes)))
    for row in report.set_aside.head(most).itertuples():
        note(
            t(
                "{file}, line {line}: {reason} ({value})",
                file=row.file,
                line=row.line,
                reason=t(row.reason),
                value=row.value,
            )
        )
    if len(report.set_aside) > most:
        note(t("emdi rows lists every row that was set aside."))
    note(*(t("Left out: {reason}", reason=error.message) for error in report.refused.values()))
    args.refused = list(report.refused)


def reference_of(args: Namespace) -> "Reference":
    from emdi_app import references

    name, path = args.reference, Path(args.reference)
    if name in references.BUNDLED and not path.exists():
        reference = references.bundled_reference(name)
    elif name == "drill" and not path.exists():
        from emdi_core.drill import simulate

        reference = references.drill_reference(simulate().ledger)
    else:
        columns = args.reference_columns.split(",") if args.reference_columns else None
        reference = references.own_reference(references.one_file(path), options_of(args), columns)
    note(*map(say, reference.about))
    return reference


def refuse_to_overwrite_input(args: Namespace) -> None:
    inputs = filter(None, [*args.sources, getattr(args, "reference", None)])
    if args.output.is_file() and any(Path(name).resolve() == args.output.resolve() for name in inputs):
        raise UserError("{path} is one of the inputs. Give --output another name.", path=str(args.output))
