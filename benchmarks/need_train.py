"""Rebuilds the stated-need weights and prints their cross-validation.

python -m benchmarks.need_train CORPORA
"""

import sys
import tomllib
from pathlib import Path

import numpy as np
import pandas as pd
from scipy import optimize, sparse, special

from benchmarks.need_corpus import precision_recall_f1, read_posts
from emdi_core.materials import Material, load_materials
from emdi_core.scores.characters import characters_of
from emdi_core.scores.keywords import find_mentions
from emdi_core.scores.need import LEAST_ODDS, WEIGHTS_FILE
from emdi_core.scores.need_features import CHARACTERS, FEATURES, describe, load_cues

LABELS = Path(__file__).parents[1] / "data" / "need_labels.csv"
SENTENCES = WEIGHTS_FILE.with_name("need_sentences.toml")
PENALTY = 3.0
CHARACTER_SCALE = 0.25  # single characters are many and weak, so they are shrunk harder than cues
LEAST_CHARACTER_COUNT = 10
SENTENCE_WEIGHT = 6.0
FOLDS = 10


def labelled_posts(corpora: Path) -> pd.DataFrame:
    labels = pd.read_csv(LABELS)
    if labels["id"].isin(pd.read_csv(corpora / "mask_need_labels.csv")["id"]).any():
        raise SystemExit(f"{LABELS.name} holds posts that are kept for measuring. Remove them.")
    group = np.where(labels["material"] == "masks", "Real posts, masks", "Real posts, other materials")
    return labels.assign(text=read_posts(corpora)[labels["id"]].to_numpy(), group=group, weight=1.0)


def written_sentences() -> pd.DataFrame:
    """Sentences without a {} name their own material, by a keyword that holds the cue."""
    rows = []
    for label, sentences in tomllib.loads(SENTENCES.read_text("utf-8")).items():
        for sentence in map(str.strip, sentences.split("|")):
            language, filler = ("English", "masks") if sentence.isascii() else ("Chinese", "口罩")
            material = "masks" if "{}" in sentence else None
            rows.append(
                (sentence.format(filler), material, label == "need", f"Made-up sentences, {language}")
            )
    return pd.DataFrame(rows, columns=["text", "material", "need", "group"]).assign(weight=SENTENCE_WEIGHT)


def design(examples: pd.DataFrame, materials: tuple[Material, ...]) -> tuple[sparse.csr_array, np.ndarray]:
    """A row of features for each mention of an example's material, and the example that it belongs to."""
    characters = characters_of(examples["text"].tolist())
    hits = find_mentions(characters, materials).hits
    wanted = pd.Index([material.name for material in materials]).get_indexer(examples["material"])[hits.text]
    hits = hits.where((hits.label == wanted) | (wanted < 0))
    batches = list(describe(characters, hits))
    rows = sparse.vstack(
        [
            sparse.csr_array((np.ones(len(features)), features, offsets), (len(described), FEATURES))
            for described, features, offsets in batches
        ]
    )
    return rows, hits.text[np.concatenate([batch.hits for batch in batches])]


def fit(rows: sparse.csr_array, owners: np.ndarray, examples: pd.DataFrame) -> np.ndarray:
    """Logistic regression in which an example's odds are the sum of its mentions' odds."""
    is_character = np.arange(FEATURES) < CHARACTERS
    used = np.flatnonzero(rows.sum(0) >= np.where(is_character, LEAST_CHARACTER_COUNT, 1))
    scale = np.where(is_character[used], CHARACTER_SCALE, 1)
    matrix = (rows[:, used] * scale).tocsr()
    present, firsts, owner = np.unique(owners, return_index=True, return_inverse=True)
    need, weight = (examples[column].to_numpy(float)[present] for column in ("need", "weight"))

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        scores = matrix @ weights
        totals = np.logaddexp.reduceat(scores, firsts)
        slopes = (weight * (special.expit(totals) - need))[owner] * np.exp(scores - totals[owner])
        value = weight @ (np.logaddexp(0, totals) - need * totals) + PENALTY / 2 * weights @ weights
        return value, matrix.T @ slopes + PENALTY * weights

    weights = np.zeros(FEATURES)
    weights[used] = scale * optimize.minimize(loss, np.zeros(len(used)), jac=True, method="L-BFGS-B").x
    return weights


def held_out_odds(rows: sparse.csr_array, owners: np.ndarray, examples: pd.DataFrame) -> np.ndarray:
    odds = np.zeros(len(examples))
    for fold in range(FOLDS):
        held = owners % FOLDS == fold
        np.add.at(odds, owners[held], np.exp(rows[held] @ fit(rows[~held], owners[~held], examples)))
    return odds


def main(corpora: Path) -> None:
    examples = pd.concat([labelled_posts(corpora), written_sentences()], ignore_index=True)
    rows, owners = design(examples, load_materials())
    weights = fit(rows, owners, examples)
    used = np.flatnonzero(weights).astype(np.int32)
    np.savez_compressed(
        WEIGHTS_FILE, features=used, weights=weights[used].astype(np.float32), kinds=load_cues().kinds
    )
    examples["found"] = held_out_odds(rows, owners, examples) > LEAST_ODDS
    print("| Examples | Count | With need | Precision | Recall | F1 |\n| --- | --- | --- | --- | --- | --- |")
    for name, group in examples.groupby("group", sort=False):
        need = group["need"].to_numpy(bool)
        scores = precision_recall_f1(need, group["found"].to_numpy(), np.ones(len(group)))
        print(f"| {name} | {len(group):,} | {need.sum()} |", *(f"{score:.2f} |" for score in scores))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
