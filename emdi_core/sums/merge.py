"""Adds a feed's posts to those already stored: one copy of each, and sums to match."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
import pyarrow as pa

from emdi_core.scores.scorer import Scorer
from emdi_core.sums.account import Rows, set_aside_table
from emdi_core.sums.duplicates import copies_of_one_key, copies_without_id
from emdi_core.sums.feed import STRAY, Feed, days_of
from emdi_core.sums.intake import write_parts
from emdi_core.sums.manifest import Manifest
from emdi_core.sums.parts import Part, Store
from emdi_core.sums.sums import Sums

_DROPPED_ROWS_HELD = 500_000


@dataclass
class _Posts:
    """Stored parts followed by new ones, and the sums of them all."""

    store: Store
    stored: list[Part]
    new: list[Part]
    sums: Sums
    materials: list[str]

    @property
    def parts(self) -> list[Part]:
        return self.stored + self.new

    def drop(self, rows: pd.DataFrame) -> None:
        """`rows` gives `part`, a place in `parts`, and `place` within it."""
        parts: list[Part | None] = list(self.parts)
        gone: list[pa.Table] = []
        for number, places in rows.groupby("part")["place"]:
            parts[number], dropped = self.store.without(self.parts[number], places.to_numpy())
            gone.append(dropped)
            if sum(map(len, gone)) > _DROPPED_ROWS_HELD or number == rows["part"].max():
                self.sums = Sums.total([self.sums], [Sums.of(pa.concat_tables(gone), self.materials)])
                gone = []
        first_new = len(self.stored)
        self.stored, self.new = list(filter(None, parts[:first_new])), list(filter(None, parts[first_new:]))


def merge(manifest: Manifest, feed: Feed, store: Store, scorer: Scorer) -> Manifest:
    """The manifest with the feed's posts in it. Writes new files only, and completes `feed.report`."""
    new, sums = write_parts(feed, store, scorer, manifest.has_posts)
    if manifest.tables:
        sums = Sums.total([Sums.read(store, manifest.tables), sums])
    posts = _Posts(store, list(manifest.parts), new, sums, [material.name for material in manifest.materials])
    _drop_disallowed(posts, feed)
    report = feed.report
    for find_copies in (copies_of_one_key, copies_without_id) if posts.new else ():
        copies = find_copies(store, posts.parts, len(posts.stored))
        report.rows += Rows(kept=-len(copies), duplicates=len(copies))
        report.updated += int((copies["part"] < len(posts.stored)).sum())
        posts.drop(copies)
    report.set_aside = set_aside_table(sorted(feed.set_aside))
    manifest = replace(manifest, files=feed.records or {})
    if not report.rows.read:
        return manifest
    earlier = [store.read(name).to_pandas() for kind, name in manifest.tables.items() if kind == "set_aside"]
    tables = {**vars(posts.sums), "set_aside": pd.concat([*earlier, report.set_aside]).drop_duplicates()}
    return replace(
        manifest,
        parts=tuple(posts.parts),
        tables={kind: store.write(table, kind) for kind, table in tables.items()},
        rows=vars(Rows(**manifest.rows) + report.rows),
        simulated=manifest.simulated or feed.simulated,
        missing_counts=tuple(sorted(report.missing_counts.union(manifest.missing_counts))),
    )


def _drop_disallowed(posts: _Posts, feed: Feed) -> None:
    """Drops the rows of refused files, and sets stray dates aside."""
    if not feed.allowed_days or not posts.new:
        return
    bounds = np.array([feed.allowed_days.get(n, (-np.inf, np.inf)) for n in range(len(feed.sources))])
    dropped = []
    for number, part in enumerate(posts.new, len(posts.stored)):
        table = posts.store.read(part.scores, ["file", "line", "time"])
        first, last = bounds[table["file"].to_numpy()].T
        outside = (days_of(table) < first) | (days_of(table) > last)
        dropped.append(pd.DataFrame({"part": number, "place": np.flatnonzero(outside)}))
        for row in table.filter(outside & (first <= last)).to_pylist():
            feed.set_aside.append(
                (feed.sources[row["file"]].name, row["line"], STRAY.template, str(row["time"]))
            )
            feed.report.rows += Rows(kept=-1, set_aside=1)
    posts.drop(pd.concat(dropped))
