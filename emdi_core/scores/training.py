"""Fits and measures sentiment models."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.sparse import csr_matrix
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import StratifiedKFold
from sklearn.naive_bayes import MultinomialNB

from emdi_core.messages import UserError
from emdi_core.scores.characters import characters_of
from emdi_core.scores.features import EXTRACTORS, SLOTS, Features, prose_of
from emdi_core.scores.sentiment import Model

NEGATIVE, NEUTRAL, POSITIVE = range(3)
FEWEST_PER_CLASS = 10
_SMOOTHING = 0.3
_OUTSIDE_WEIGHT = 0.2
_FOLDS = 5
# Naive Bayes trusts rare and common features wrongly in different ways, so each band is calibrated apart.
_BAND_EDGES = (20, 500)
# Half of P(neutral) pulls P towards 0.5, which leaves it timid on emotional posts. This offsets part of that.
_SHARPENING = 1.15


@dataclass(frozen=True)
class Quality:
    """How P agrees with labels. `auc` is None when there is no neutral post."""

    posts: int
    accuracy: float  # positive against negative
    calibration_error: float  # of P, on the positive and negative posts, in ten equal bins
    auc: float | None  # of |P − 0.5|, emotional against neutral


def quality_of(p_positive: np.ndarray, labels: np.ndarray) -> Quality:
    emotional = labels != NEUTRAL
    p, positive = p_positive[emotional], labels[emotional] == POSITIVE
    excess_by_bin = np.bincount(np.minimum(p * 10, 9).astype(int), p - positive)
    auc = None if emotional.all() else float(roc_auc_score(emotional, np.abs(p_positive - 0.5)))
    accuracy = float(np.mean((p > 0.5) == positive))
    return Quality(len(labels), accuracy, float(np.abs(excess_by_bin).sum() / len(p)), auc)


def features_of(texts: Sequence[str], features: str) -> Features:
    prose, _ = prose_of(characters_of(texts))
    return EXTRACTORS[features](prose, np.arange(len(texts)))


def train(sources: Sequence[pd.DataFrame], language: str, features: str) -> tuple[Model, Quality]:
    """A model and its out-of-fold quality, from tables of `text` and `label`.

    The first source is like the posts to be scored, and calibrates; the others only lend vocabulary.
    """
    posts = pd.concat(sources, keys=range(len(sources)))
    source, labels = posts.index.get_level_values(0).to_numpy(), posts["label"].to_numpy()
    own = np.flatnonzero(source == 0)
    _check_classes(labels[own])
    found = features_of(posts["text"].tolist(), features)
    slots, columns = np.unique(found.slots, return_inverse=True)
    matrix = csr_matrix((np.ones(len(columns), np.float32), columns, found.offsets))

    held_out = []
    folds = list(StratifiedKFold(_FOLDS, shuffle=True, random_state=0).split(own, labels[own]))
    for _, fold in folds:
        rest = np.setdiff1d(np.arange(len(labels)), own[fold])
        known, log_odds = _naive_bayes(matrix[rest], labels[rest], source[rest])
        seen = matrix[own[fold]][:, known]
        held_out.append(seen @ log_odds / np.sqrt(np.maximum(seen.getnnz(axis=1), 1))[:, None])
    evidence, truth = np.vstack(held_out), labels[own[np.concatenate([fold for _, fold in folds])]]
    calibration = LogisticRegression(max_iter=1000).fit(evidence, truth)
    if NEUTRAL in truth:
        calibration.coef_ *= _SHARPENING

    known, log_odds = _naive_bayes(matrix, labels, source)
    coefficients, intercept = _against_negative(calibration)
    model = _quantised(language, features, slots[known], log_odds @ coefficients.T, intercept)
    return model, quality_of(calibration.predict_proba(evidence) @ calibration.classes_ / 2, truth)


def _check_classes(labels: np.ndarray) -> None:
    negative, neutral, positive = np.bincount(labels, minlength=3)
    if min(negative, positive, neutral or FEWEST_PER_CLASS) < FEWEST_PER_CLASS:
        raise UserError(
            "Training needs at least {fewest} posts of each label, and found {positive} positive, {negative} "
            "negative and {neutral} neutral. Add labelled posts; neutral ones may be left out.",
            fewest=FEWEST_PER_CLASS,
            positive=positive,
            negative=negative,
            neutral=neutral,
        )


def _naive_bayes(matrix: csr_matrix, labels: np.ndarray, source: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The features in two posts or more, and their log-odds: a column for each fit, class and band."""
    frequency = matrix.getnnz(axis=0)
    known = frequency >= 2
    if not known.any():
        raise UserError("The labelled posts share no words, so there is nothing to learn. Add more posts.")
    # Long posts would otherwise outvote short ones.
    evenness = np.sqrt(80 / np.maximum(matrix.getnnz(axis=1), 20))
    fits = [np.where(source == 0, 1, _OUTSIDE_WEIGHT)]
    if source.any():
        fits += [source == each for each in np.unique(source)]
    columns = []
    for weight in fits:
        bayes = MultinomialNB(alpha=_SMOOTHING).fit(matrix[:, known], labels, sample_weight=weight * evenness)
        columns += list(bayes.feature_log_prob_[1:] - bayes.feature_log_prob_[0])
    band = np.digitize(frequency[known], _BAND_EDGES)
    return known, np.column_stack([c * (band == b) for c in columns for b in range(len(_BAND_EDGES) + 1)])


def _against_negative(calibration: LogisticRegression) -> tuple[np.ndarray, np.ndarray]:
    slopes, intercepts = calibration.coef_, calibration.intercept_
    if len(calibration.classes_) == 2:
        never = -50.0
        return np.vstack([np.zeros_like(slopes), slopes]), np.array([never, intercepts[0]])
    return slopes[1:] - slopes[0], intercepts[1:] - intercepts[0]


def _quantised(
    language: str, features: str, slots: np.ndarray, weights: np.ndarray, intercept: np.ndarray
) -> Model:
    unit = float(np.abs(weights).max() / 127) or 1.0
    steps = np.round(weights / unit).astype(np.int8)
    steps[~steps.any(axis=1), 0] = 1  # all zeros would read as unseen
    table = np.zeros((SLOTS, 2), np.int8)
    table[slots] = steps
    return Model(language, features, table, unit, intercept)
