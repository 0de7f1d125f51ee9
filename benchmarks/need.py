"""Measures stated need on the model-labelled mask posts that training never sees, and counts mentions.

python -m benchmarks.need CORPORA
"""

import sys
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.need_corpus import precision_recall_f1, read_posts
from emdi_core.materials import load_materials
from emdi_core.scores.characters import characters_of
from emdi_core.scores.keywords import find_mentions
from emdi_core.scores.need import stated_need

RESAMPLES = 10_000


def accuracy_row(name: str, labels: pd.DataFrame) -> str:
    columns = labels["need"].to_numpy(bool), labels["found"].to_numpy(bool), labels["weight"].to_numpy()
    # The posts were sampled in strata, one for each weight, so they are resampled that way too.
    random = np.random.default_rng(0)
    strata = labels.groupby("weight").indices.values()
    drawn = np.hstack([random.choice(rows, (RESAMPLES, len(rows))) for rows in strata])
    low, high = np.quantile(precision_recall_f1(*(column[drawn] for column in columns))[2], [0.025, 0.975])
    scores = " | ".join(f"{score:.3f}" for score in precision_recall_f1(*columns))
    return f"| {name} | {len(labels)} | {scores} | {low:.2f} to {high:.2f} |"


def main(corpora: Path) -> None:
    posts, materials = read_posts(corpora), load_materials()
    characters = characters_of(posts.tolist())
    mentions = find_mentions(characters, materials)
    need = pd.Series(stated_need(characters, mentions, materials), posts.index)
    labels = pd.read_csv(corpora / "mask_need_labels.csv")
    labels["found"] = need[labels["id"]].to_numpy() & 1
    print("| Posts | Count | Precision | Recall | F1 | 95% interval of F1 |\n" + "| --- " * 6 + "|")
    print(accuracy_row("The two thirds never read", labels[labels.index % 3 > 0]))
    print(accuracy_row("All", labels))
    print(
        f"\n| Material | Posts that mention it, of {len(posts):,} | With stated need |\n| --- | --- | --- |"
    )
    for bit, material in enumerate(materials):
        mentioned, needed = (int((bits >> bit & 1).sum()) for bits in (mentions.bits, need.to_numpy()))
        print(f"| `{material.name}` | {mentioned:,} | {needed:,} |")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
