"""emdi score and train."""

from argparse import Namespace
from collections.abc import Iterator

import pandas as pd
import pyarrow as pa

from emdi_app.cli.inputs import materials_of, options_of, refuse_to_overwrite_input
from emdi_app.cli.output import show
from emdi_app.cli.terminal import note
from emdi_app.spreadsheets import csv_text
from emdi_app.translations import say, t
from emdi_core.files import find_files
from emdi_core.index.demand import material_named
from emdi_core.parallel import in_parallel
from emdi_core.posts import PostReader
from emdi_core.scores.scorer import Scorer
from emdi_core.scores.sentiment import Sentiment
from emdi_core.sums.manifest import is_study
from emdi_core.sums.study import Study
from emdi_core.sums.sums import ANY


def score(args: Namespace) -> None:
    materials, name = materials_of(args), "custom" if args.keywords else args.material
    if name not in (None, ANY):
        materials = (material_named(materials, name),)
    scorer = Scorer(materials, Sentiment.named(args.sentiment or "characters"), need=name is not None)

    def scored(posts: pa.Table) -> tuple[str, str, int]:
        scores = scorer.score(posts["text"], posts["p_positive"])
        table = pd.DataFrame(
            {
                "line": posts["line"].to_numpy(),
                "id": posts["id"].to_pandas(),
                "p_positive": scores["p_positive"],
            }
        )
        table = table.assign(need=(scores["need"] != 0).astype(int)) if scorer.need else table
        return ",".join(table.columns), csv_text(table, header=False), int(scores["foreign"].sum())

    # Held until the end, because a file can still be refused at its last row.
    results = list(in_parallel(scored, _rows(args)))
    print(*(header + "\n" for header, _, _ in results[:1]), *(rows for _, rows, _ in results), sep="", end="")
    if foreign := sum(count for _, _, count in results):
        note(t("Posts in a language with no sentiment model, which get P = 0.5: {count:,}.", count=foreign))


def _rows(args: Namespace) -> Iterator[pa.Table]:
    if is_study(args.file):
        yield from (
            posts.rename_columns({"given": "p_positive"}) for posts in Study.open(args.file).unscored_posts()
        )
        return
    for file in find_files([args.file]):
        reader = PostReader(file, options_of(args), required=("text",))
        yield from reader
        note(*map(say, reader.report.notes))
        for row in reader.report.set_aside:
            note(
                t(
                    "{file}, line {line}, gets P = 0.5: {reason}.",
                    file=file.name,
                    line=row.line,
                    reason=row.reason,
                )
            )


def train(args: Namespace) -> None:
    from emdi_core.scores import labelled

    refuse_to_overwrite_input(args)
    if labelled.is_built_in_corpus(args.sources[0]):
        args.output.mkdir(parents=True, exist_ok=True)
        built = labelled.train_built_in(args.sources[0])
        trained = [(args.output / name, model, quality) for name, model, quality in built]
    else:
        trained = [(args.output, *labelled.train_own(args.sources, options_of(args), args.jieba))]
    rows = []
    for path, model, quality in trained:
        model.save(path)
        rows.append(
            {
                t("Model"): str(path),
                t("Unseen posts"): f"{quality.posts:,}",
                t("Accuracy"): f"{quality.accuracy:.3f}",
                t("Calibration error"): f"{quality.calibration_error:.3f}",
                t("AUC, emotional against neutral"): "–" if quality.auc is None else f"{quality.auc:.3f}",
            }
        )
    show(pd.DataFrame(rows))
