"""Scores posts and writes them as parts, on every core, while the reader goes on."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

import pyarrow as pa

from emdi_core.scores.scorer import Scorer
from emdi_core.sums.identity import identify
from emdi_core.sums.parts import Part, Store
from emdi_core.sums.sums import Sums

_PART_BYTES, _PART_ROWS = 32 << 20, 1 << 17
_WORKERS = min(os.cpu_count() or 1, 6)  # each holds a part in memory
_SUMS_HELD = 8
_Item = TypeVar("_Item")
_Result = TypeVar("_Result")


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


def in_parallel(work: Callable[[_Item], _Result], items: Iterable[_Item]) -> Iterator[_Result]:
    """Like map, in order, taking only as many items ahead as the workers can use."""
    with ThreadPoolExecutor(_WORKERS) as pool:
        running: deque[Future[_Result]] = deque()
        for item in items:
            running.append(pool.submit(work, item))
            if len(running) > _WORKERS:
                yield running.popleft().result()
        while running:
            yield running.popleft().result()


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
