"""Labelled posts from files, and the recipe of the built-in models."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import pandas as pd
import pyarrow as pa

from emdi_core.files import find_files
from emdi_core.messages import UserError
from emdi_core.posts import PostReader, ReadOptions
from emdi_core.scores.characters import characters_of
from emdi_core.scores.features import prose_of
from emdi_core.scores.languages import languages_of
from emdi_core.scores.sentiment import BUILT_IN, ENGLISH, Model
from emdi_core.scores.training import NEGATIVE, NEUTRAL, POSITIVE, Quality, features_of, quality_of, train

_LABELS = {
    **dict.fromkeys(("negative", "neg", "负面", "消极", "负向", "-1"), NEGATIVE),
    **dict.fromkeys(("neutral", "neu", "中性", "中立"), NEUTRAL),
    **dict.fromkeys(("positive", "pos", "正面", "积极", "正向", "1"), POSITIVE),
}
_CHINESE = ("zh_covid_train", "zh_general_train", "zh_nlpcc2013_train", "zh_weibo2018_train")
# File, language, features, training files (the first calibrates), and the file kept for measuring.
_RECIPES = (
    (BUILT_IN["characters"], "zh", "characters", _CHINESE, "zh_covid_dev"),
    (BUILT_IN["jieba"], "zh", "jieba", _CHINESE, "zh_covid_dev"),
    (ENGLISH, "en", "words", ("en_goemotions_train",), "en_goemotions_dev"),
)


def read_labelled(sources: Sequence[Path], options: ReadOptions) -> pd.DataFrame:
    """`text` and `label` of every row that has both."""
    readers = (PostReader(file, options, required=("text", "label")) for file in find_files(sources))
    posts = pa.concat_tables(
        table.select(["text", "label"]) for reader in readers for table in reader
    ).to_pandas()
    posts = posts.dropna().query("text != '' and label != ''")
    words = posts["label"].str.strip().str.lower().str.removesuffix(".0")
    labels = words.map({**_LABELS, "0": NEUTRAL if (words == "-1").any() else NEGATIVE})
    if labels.isna().any():
        raise UserError(
            "“{label}” is not a sentiment label. Use positive, negative and neutral; or 1, -1 and 0; or 1 "
            "and 0.",
            label=posts["label"][labels.isna()].iloc[0],
        )
    return posts.assign(label=labels.astype(int))


def train_own(sources: Sequence[Path], options: ReadOptions, jieba: bool = False) -> tuple[Model, Quality]:
    """A model for the language of most of the posts, with its out-of-fold quality."""
    # Copies on both sides of a fold would flatter the calibration.
    posts = read_labelled(sources, options).drop_duplicates("text")
    chinese, english, _ = languages_of(*prose_of(characters_of(posts["text"].tolist())))
    if english.sum() > chinese.sum():
        return train([posts], "en", "words")
    return train([posts], "zh", "jieba" if jieba else "characters")


def is_built_in_corpus(folder: Path) -> bool:
    return (folder / f"{_CHINESE[0]}.csv").is_file()


def train_built_in(corpus: Path) -> Iterator[tuple[str, Model, Quality]]:
    """Each built-in model's file name, the model, and its quality on posts that it never saw."""

    def read(name: str) -> pd.DataFrame:
        return read_labelled([corpus / f"{name}.csv"], ReadOptions())

    for file_name, language, features, training, measuring in _RECIPES:
        model, _ = train([read(name) for name in training], language, features)
        unseen = read(measuring)
        p_positive = model.predict(features_of(unseen["text"].tolist(), features))
        yield file_name, model, quality_of(p_positive, unseen["label"].to_numpy())
