"""Copies of a study for other people: whole, or as sums and word counts with no posts."""

import shutil
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa

from emdi_core.evidence.words import PERIOD_SAMPLE, Words, words_in
from emdi_core.masking import mask
from emdi_core.segmenter import FIELD_WORDS, segmenter
from emdi_core.sums.manifest import DATA, Manifest, occupied
from emdi_core.sums.parts import Part, Store
from emdi_core.sums.study import Study
from emdi_core.sums.sums import ANY

FEWEST_POSTS = 5  # a rarer word could point to its author
_WELL_KNOWN = 500  # occurrences in jieba's dictionary
_SAMPLE_BUDGET = 25_000
_WORDS_A_DAY, _WORDS_OVERALL = 100, 2000


def save_study(study: Study, folder: str | Path) -> None:
    """The whole study, with phone numbers, ID numbers and @names masked in its posts."""
    store, manifest = _empty_store(Path(folder)), study.manifest

    def masked(part: Part) -> Part:
        texts = study.store.read(str(part.texts))
        hidden = pa.array([mask(text or "") for text in texts["text"].to_pylist()], pa.string())
        return replace(part, texts=store.write_texts(pa.table({"id": texts["id"], "text": hidden})))

    copied = {*manifest.tables.values(), *(part.scores for part in manifest.parts)}
    _write(study, replace(manifest, parts=tuple(map(masked, manifest.parts))), store, copied)


def export_study(study: Study, folder: str | Path, credit: str = "") -> None:
    """Sums and word counts only: no text, id, file name, personal name or rare word."""
    store, manifest = _empty_store(Path(folder)), study.manifest
    sums = {kind: manifest.tables[kind] for kind in vars(study.sums)}
    words = _word_table(study) if manifest.has_posts else study.words
    tables = sums | {"words": store.write(words, "words", compression="zstd")}
    shared = replace(manifest, has_posts=False, parts=(), tables=tables, credit=credit or manifest.credit)
    _write(
        study,
        replace(shared, reading={"timezone": manifest.reading.get("timezone")}),
        store,
        set(sums.values()),
    )


def _empty_store(folder: Path) -> Store:
    if folder.exists() and (folder.is_file() or any(folder.iterdir())):
        raise occupied(folder)
    (folder / DATA).mkdir(parents=True)
    return Store(folder / DATA)


def _write(study: Study, manifest: Manifest, store: Store, files: set[str]) -> None:
    for name in files:
        shutil.copyfile(study.store.folder / name, store.folder / name)
    replace(manifest, files={}).save(store.folder.parent)


def _word_table(study: Study) -> pd.DataFrame:
    samples = dict(_samples(study))
    sizes = np.concatenate([sample.groupby("day").size() for sample in samples.values()])
    a_day = max(
        n
        for n in range(PERIOD_SAMPLE + 1)
        if n <= FEWEST_POSTS or np.minimum(sizes, n).sum() <= _SAMPLE_BUDGET
    )
    segment, tables = cache(_common_words_in), []
    for material, sample in samples.items():
        sample = sample.groupby("day").head(a_day)
        words = study.texts(sample).map(segment)
        for day, each in [(None, words), *words.groupby(sample["day"])]:
            counted = Words.count(each)
            common = counted.posts[counted.posts >= FEWEST_POSTS].head(
                _WORDS_A_DAY if day else _WORDS_OVERALL
            )
            rows = common.rename_axis("word").rename("posts").reset_index()
            tables.append(rows.assign(material=material, day=day, sampled=counted.sampled))
    return pd.concat(tables).astype({"word": "str", "material": "str", "day": "M8[s]"})


def _samples(study: Study) -> Iterator[tuple[str, pd.DataFrame]]:
    times = study.sums.collection["time"]
    for material in (ANY, *(each.name for each in study.materials)):
        posts = study.posts(material, times.iloc[0], times.iloc[-1] + pd.Timedelta(days=1)).sort_values("key")
        yield material, posts.assign(day=posts["time"].dt.floor("D")).groupby("day").head(PERIOD_SAMPLE)


def _common_words_in(text: str) -> list[str]:
    """Leaves out what jieba's dictionary calls a personal name, and capitalised words, which may be one."""
    return [
        word for word in words_in(text) if word not in _names() and not (word.isalpha() and word[0].isupper())
    ]


@cache
def _names() -> frozenset[str]:
    with segmenter().get_dict_file() as dictionary:
        entries = (line.decode().split() for line in dictionary)
        # The dictionary files some people under places and other proper nouns, so the rare ones go too.
        names = frozenset(
            word
            for word, count, kind in entries
            if kind.startswith("nr") or (kind in ("ns", "nz", "j") and int(count) < _WELL_KNOWN)
        )
    return names.difference(FIELD_WORDS)
