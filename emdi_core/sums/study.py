"""A study, open for reading: period sums, and usually the scored posts behind them."""

import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import date
from functools import cached_property
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa

from emdi_core.materials import Material, custom_material
from emdi_core.messages import UserError
from emdi_core.parallel import in_parallel
from emdi_core.sums.account import ImportReport, Rows, set_aside_table
from emdi_core.sums.manifest import DATA, Manifest, damaged
from emdi_core.sums.parts import Part, Store
from emdi_core.sums.sums import ANY, Sums

_SCORES = ["mentions", "need", "p_positive", "foreign", "wording", "row", "file"]
_POST_COLUMNS = [
    "time",
    "key",
    "likes",
    "shares",
    "comments",
    "p_positive",
    "mentions",
    "need",
    "wording",
    "row",
]
_SEARCHES_KEPT = 4


def scratch_folder() -> tempfile.TemporaryDirectory:
    """Readable by this user alone, and removed when nothing refers to it."""
    return tempfile.TemporaryDirectory(prefix="emdi-", ignore_cleanup_errors=True)


class Study:
    def __init__(
        self, folder: Path, manifest: Manifest, report: ImportReport | None = None, keep: object = None
    ) -> None:
        """`report` is of the run that made it, if that was just now. `keep` lives as long as the study."""
        self.folder, self.manifest, self.report, self._keep = folder, manifest, report, keep
        self.store = Store(folder / DATA)
        self._searches: dict[tuple[Material, ...], Study] = {}
        try:
            self.sums = Sums.read(self.store, manifest.tables)
        except (OSError, KeyError, pa.ArrowException) as error:
            raise damaged(folder) from error

    @classmethod
    def open(cls, folder: str | Path) -> "Study":
        return cls(Path(folder), Manifest.load(Path(folder)))

    @property
    def name(self) -> str:
        return self.folder.resolve().name

    @property
    def version(self) -> str:
        """Differs whenever the content does."""
        return self.manifest.tables["mentions"]

    @property
    def materials(self) -> tuple[Material, ...]:
        return self.manifest.materials

    @property
    def dates(self) -> tuple[date, date]:
        first, last = self.sums.collection["time"].iloc[[0, -1]]
        return first.date(), last.date()

    @property
    def rows(self) -> Rows:
        return Rows(**self.manifest.rows)

    @cached_property
    def set_aside(self) -> pd.DataFrame:
        name = self.manifest.tables.get("set_aside")
        return self.store.read(name).to_pandas() if name else set_aside_table([])

    @cached_property
    def words(self) -> pd.DataFrame:
        """The word counts that stand in for the posts of an exported study."""
        return self.store.read(self.manifest.tables["words"]).to_pandas()

    @cached_property
    def size(self) -> int:
        return sum((self.store.folder / name).stat().st_size for name in self.manifest.file_names)

    @cached_property
    def _mentions(self) -> dict[str, pd.DataFrame]:
        return {
            name: rows.drop(columns="material").set_index("time")
            for name, rows in self.sums.mentions.groupby("material")
        }

    def mentions(self, material: str) -> pd.DataFrame:
        """The material's sums, by hour and stated need."""
        return self._mentions.get(material, self._mentions[ANY].iloc[:0])

    def posts(
        self,
        material: str,
        start: pd.Timestamp,
        stop: pd.Timestamp,
        need_only: bool = False,
        sample: int | None = None,
    ) -> pd.DataFrame:
        """The scores of the material's posts, from `start` until just before `stop`.

        A `sample` is the posts with the smallest keys. Keys are fingerprints, so it is fair and fixed.
        """
        self._require_posts()
        parts, names = self.manifest.parts, [each.name for each in self.materials]
        mask = 0xFFFFFFFF if material == ANY else 1 << names.index(material)

        def of_part(number: int) -> pa.Table:
            table = self.store.between(parts[number], start, stop, _POST_COLUMNS)
            if need_only or material != ANY:
                table = table.filter(table["need" if need_only else "mentions"].to_numpy() & mask != 0)
            if sample and len(table) > sample:
                table = table.take(np.argpartition(table["key"].to_numpy(), sample)[:sample])
            return table.append_column("part", pa.array(np.full(len(table), number, np.int32)))

        within = [
            n
            for n, part in enumerate(parts)
            if pd.Timestamp(part.first) < stop and pd.Timestamp(part.last) >= start
        ]
        posts = pa.concat_tables(in_parallel(of_part, within or [0])).to_pandas()
        posts = posts.nsmallest(sample, "key") if sample else posts
        return posts.assign(need=posts["need"] & mask != 0).drop(columns="mentions")

    def texts(self, posts: pd.DataFrame) -> pd.Series:
        """The unmasked texts of some rows of `posts`."""
        found = [
            self.store.texts(self.manifest.parts[number], rows.to_numpy())["text"]
            .to_pandas()
            .set_axis(rows.index)
            for number, rows in posts.groupby("part")["row"]
        ]
        return pd.concat(found).reindex(posts.index) if found else pd.Series(dtype="str")

    def unscored_posts(self) -> Iterator[pa.Table]:
        """The posts as they were before scoring, to be read into another study."""
        self._require_posts()
        for part in self.manifest.parts:
            yield self._whole(part).drop_columns(_SCORES)

    def with_keywords(self, keywords: Sequence[str]) -> "Study":
        """The study with the keywords as one more material, named "custom"."""
        return self.with_materials(with_custom(self.materials, keywords))

    def with_materials(self, materials: Sequence[Material]) -> "Study":
        """The same posts searched for other materials. The study on disk is not touched."""
        wanted = tuple(materials)
        if wanted == self.materials:
            return self
        study = self._searches.get(wanted) or self._searched_for(wanted)
        self._searches = dict([*self._searches.items(), (wanted, study)][-_SEARCHES_KEPT:])
        return study

    def _searched_for(self, materials: tuple[Material, ...]) -> "Study":
        self._require_posts()
        # Imported here because compiled loops take a second to load, and most views need only the sums.
        from emdi_core.scores.scorer import Scorer
        from emdi_core.sums.intake import collect

        scratch, scorer = scratch_folder(), Scorer(materials)
        store = Store(Path(scratch.name) / DATA)
        store.folder.mkdir()

        def search(part: Part) -> tuple[Part, Sums]:
            posts = self._whole(part)
            for name, bits in scorer.score(posts["text"]).items():
                posts = posts.drop_columns(name).append_column(name, pa.array(bits))
            texts = str((self.store.folder / str(part.texts)).resolve())
            written = store.write_scores(posts.drop_columns(["id", "text"]), texts, part.text_rows)
            return written, Sums.of(posts, [material.name for material in materials])

        parts, sums = collect(in_parallel(search, self.manifest.parts))
        tables = {
            kind: store.write(table, kind)
            for kind, table in {**vars(sums), "set_aside": self.set_aside}.items()
        }
        digests = self.manifest.digests | {"need": scorer.digests["need"]}
        manifest = replace(
            self.manifest, materials=materials, parts=tuple(parts), tables=tables, digests=digests
        )
        return Study(Path(scratch.name), manifest, self.report, (scratch, self._keep))

    def _whole(self, part: Part) -> pa.Table:
        scores = self.store.read(part.scores)
        texts = self.store.texts(part, scores["row"].to_numpy())
        return scores.append_column("id", texts["id"]).append_column("text", texts["text"])

    def _require_posts(self) -> None:
        if not self.manifest.has_posts:
            raise UserError(
                "This data holds sums and no posts, so it cannot be searched or scored again. "
                "Pick a listed material, or use data with posts, such as the drill or your own files."
            )


def with_custom(materials: Sequence[Material], keywords: Sequence[str]) -> tuple[Material, ...]:
    if not keywords:
        return tuple(materials)
    custom = custom_material(keywords)
    return (*(material for material in materials if material.name != custom.name), custom)
