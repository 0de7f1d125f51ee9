"""Scores posts and writes them as parts, on every core, while the reader goes on."""

from collections.abc import Iterable, Iterator

import pyarrow as pa

from emdi_core.parallel import in_parallel
from emdi_core.scores.scorer import Scorer
from emdi_core.sums.identity import identify
from emdi_core.sums.parts import Part, Store
from emdi_core.sums.sums import Sums

_PART_BYTES, _PART_ROWS = 32 << 20, 1 << 17
_SUMS_HELD = 8


def write_parts(
    tables: Iterable[pa.Table], store: Store, scorer: Scorer, keep_texts: bool
) -> tuple[list[Part], Sums]:
    """The parts, duplicates still in them, and their sums."""
    names = [material.name for material in scorer.materials]

    def work(group: list[pa.Table]) -> tuple[Part, Sums]:
        posts = pa.concat_tables(group)
        posts = posts if "key" in posts.column_names else identify(posts)
        for name, values in scorer.score(posts["text"], posts["given"]).items():
            posts = posts.append_column(name, pa.array(values))
        return store.write_part(posts, keep_texts), Sums.of(posts, names)

    return collect(in_parallel(work, _grouped(tables)))


def collect(results: Iterable[tuple[Part, Sums]]) -> tuple[list[Part], Sums]:
    parts, sums = [], [Sums.empty()]
    for part, part_sums in results:
        parts.append(part)
        sums.append(part_sums)
        if len(sums) > _SUMS_HELD:
            sums = [Sums.total(sums)]
    return parts, Sums.total(sums)


def _grouped(tables: Iterable[pa.Table]) -> Iterator[list[pa.Table]]:
    """Small files share a part."""
    group: list[pa.Table] = []
    size = rows = 0
    for table in filter(len, tables):
        if group and (size >= _PART_BYTES or rows >= _PART_ROWS or table.schema != group[0].schema):
            yield group
            group, size, rows = [], 0, 0
        group.append(table)
        size, rows = size + table.nbytes, rows + len(table)
    if group:
        yield group
