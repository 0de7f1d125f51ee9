"""Reads sources into a study, all or nothing."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict, replace
from pathlib import Path

from filelock import FileLock, Timeout

from emdi_core.files import InputFile, find_files
from emdi_core.materials import Material, load_materials
from emdi_core.messages import Message, UserError
from emdi_core.posts import ReadOptions
from emdi_core.scores.scorer import Scorer
from emdi_core.scores.sentiment import BUILT_IN, Sentiment
from emdi_core.sums.account import ImportReport
from emdi_core.sums.feed import Feed, Progress
from emdi_core.sums.manifest import DATA, MANIFEST, Manifest, is_study, occupied
from emdi_core.sums.merge import merge
from emdi_core.sums.parts import Store
from emdi_core.sums.study import Study, scratch_folder

# A file, a folder or a study; or an upload's name and content.
Source = str | Path | InputFile | tuple[str, bytes]

_LOCK = "writer.lock"
_OUR_FILE = re.compile(r"[a-z_]+-[0-9a-f]{32}\.parquet|pending\.json")


def read_posts(
    sources: Source | Sequence[Source],
    options: ReadOptions | None = None,
    *,
    materials: Sequence[Material] | None = None,
    sentiment: str | Sentiment | None = None,
    keep_posts: bool = True,
    find_need: bool = True,
    progress: Progress = lambda share, posts: None,
    skip_refused: bool = False,
) -> Study:
    """The sources as a study in a temporary folder. `keep_posts` and `find_need` can be spared, for speed.

    A refused file raises UserError; with `skip_refused` it is only listed, in `.report.refused`.
    """
    scratch = scratch_folder()
    folder = Path(scratch.name)
    scorer = Scorer(tuple(materials or load_materials()), _sentiment(sentiment or "characters"), find_need)
    feed = Feed(_expand(sources), options or ReadOptions(), progress)
    with _writing(folder):
        manifest = merge(replace(_blank(scorer), has_posts=keep_posts), feed, Store(folder / DATA), scorer)
        if feed.report.refused and not skip_refused:
            raise next(iter(feed.report.refused.values()))
        _require_posts(manifest, feed.report)
        manifest.save(folder)
    return Study(folder, manifest, feed.report, scratch)


def ingest(
    sources: Source | Sequence[Source],
    study: str | Path,
    options: ReadOptions | None = None,
    *,
    materials: Sequence[Material] | None = None,
    sentiment: str | Sentiment | None = None,
    progress: Progress = lambda share, posts: None,
) -> ImportReport:
    """Adds the sources' posts to a study, making it if need be. Refused files are listed in the report.

    The materials, sentiment model and time zone default to the study's own, and must not differ from them.
    """
    folder, options = Path(study), options or ReadOptions()
    inputs = _expand(sources)
    with _writing(folder):
        before = Manifest.load(folder) if is_study(folder) else None
        own_model = before.model if before and before.model in BUILT_IN else "characters"
        own_materials = before.materials if before else load_materials()
        scorer = Scorer(tuple(materials or own_materials), _sentiment(sentiment or own_model))
        before = before or _blank(scorer)
        options = replace(options, timezone=options.timezone or before.reading.get("timezone"))
        _require_same_making(before, scorer, options, folder)
        store = Store(folder / DATA)
        feed = Feed(inputs, options, progress, dict(before.files))
        after = merge(before, feed, store, scorer)
        if not feed.report.refused:
            _require_posts(after, feed.report)
        if after.parts and after != before:
            for name in after.file_names - before.file_names:
                store.flush(name)
            replace(after, reading=asdict(options)).save(folder)
    return feed.report


def _sentiment(model: str | Sentiment) -> Sentiment:
    return model if isinstance(model, Sentiment) else Sentiment.named(str(model))


def _blank(scorer: Scorer) -> Manifest:
    return Manifest(scorer.materials, scorer.sentiment.name if scorer.sentiment else "", scorer.digests, {})


def _expand(sources: Source | Sequence[Source]) -> list[InputFile | Study]:
    is_upload = isinstance(sources, tuple) and isinstance(sources[-1], bytes)
    listed: Sequence = [sources] if isinstance(sources, str | Path | InputFile) or is_upload else sources
    given = [Path(source) if isinstance(source, str) else source for source in listed]
    files = [source for source in given if isinstance(source, InputFile)]
    files += find_files(
        source for source in given if not is_study(source) and not isinstance(source, InputFile)
    )
    # A study may be kept inside the crawler's folder; its own files are not posts.
    outside = [file for file in files if not (file.path and _belongs_to_study(file.path))]
    return [*(Study.open(source) for source in given if is_study(source)), *outside]


def _belongs_to_study(path: Path) -> bool:
    return path.name == MANIFEST or (path.parent.name == DATA and bool(_OUR_FILE.fullmatch(path.name)))


def _require_posts(manifest: Manifest, report: ImportReport) -> None:
    if not manifest.parts:
        for error in report.refused.values():
            raise error
        raise UserError("No posts were found. Give a file or folder with at least one complete row.")


def _require_same_making(manifest: Manifest, scorer: Scorer, options: ReadOptions, folder: Path) -> None:
    if not manifest.has_posts:
        raise UserError(
            "{folder} was exported without posts, so none can be added. Ingest into a new folder.",
            folder=str(folder),
        )
    changed = (
        (manifest.materials != scorer.materials, Message("keyword list")),
        (
            manifest.digests["sentiment"] != scorer.digests["sentiment"],
            Message("sentiment model ({name})", name=manifest.model),
        ),
        (manifest.digests["need"] != scorer.digests["need"], Message("stated-need detector")),
    )
    for differs, what in changed:
        if differs:
            raise UserError(
                "{folder} was made with another {what}, and the two must not be mixed. Use the study's own, "
                "or score its posts again with: emdi ingest {folder} --study NEW_FOLDER",
                folder=str(folder),
                what=what,
            )
    if manifest.reading.get("timezone") not in (None, options.timezone):
        raise UserError(
            "{folder} keeps its times in {zone}. Leave --timezone out, or ingest into a new folder.",
            folder=str(folder),
            zone=manifest.reading["timezone"],
        )


@contextmanager
def _writing(folder: Path) -> Iterator[None]:
    """One writer at a time. Files that no manifest names are cleared away."""
    try:
        if not is_study(folder) and folder.exists() and {p.name for p in folder.iterdir()} - {DATA, _LOCK}:
            raise occupied(folder)
        (folder / DATA).mkdir(parents=True, exist_ok=True)
        with FileLock(folder / _LOCK, blocking=False):
            before = _clear_unused(folder, set())
            try:
                yield
            finally:
                # The files just replaced stay until the next run, for readers that are part-way through them.
                _clear_unused(folder, before)
    except Timeout:
        raise UserError(
            "Another ingest is writing to {folder}. Try again when it has finished.", folder=str(folder)
        ) from None
    except OSError as error:
        raise UserError(
            "Could not write to {folder} ({reason}). Nothing was lost. Free some space or check the "
            "permissions, and run again.",
            folder=str(folder),
            reason=error.strerror or str(error),
        ) from error


def _clear_unused(folder: Path, spared: set[str]) -> set[str]:
    used = Manifest.load(folder).file_names if is_study(folder) else set()
    for path in (folder / DATA).iterdir():
        if _OUR_FILE.fullmatch(path.name) and path.name not in used and path.name not in spared:
            path.unlink()
    return used
