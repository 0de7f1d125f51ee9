import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.feature_extraction.text import CountVectorizer

from emdi_core import UserError, load_materials, try_post
from emdi_core.scores.characters import characters_of
from emdi_core.scores.features import prose_of
from emdi_core.scores.scorer import Scorer
from emdi_core.scores.sentiment import Sentiment, load_model
from emdi_core.scores.training import NEGATIVE, NEUTRAL, POSITIVE, features_of, quality_of, train

GLAD = [
    "太感谢了，你们都是英雄",
    "终于收到了，好开心",
    "加油，我们一定会胜利",
    "Thank you so much, this is wonderful",
]
UPSET = ["气死我了，太黑心了", "好害怕，难受得想哭", "真是恶心，这些骗子", "This is awful, I hate it"]


def scored(texts, name="characters"):
    return Sentiment.named(name).score(*prose_of(characters_of(texts)))


@pytest.mark.parametrize("name", ["characters", "jieba"])
def test_plain_feelings_are_told_apart(name):
    assert scored(GLAD, name)[0].min() > 0.75
    assert scored(UPSET, name)[0].max() < 0.25


def test_a_notice_weighs_less_than_a_feeling():
    notice, anger = np.abs(scored(["市政府今日召开新闻发布会，通报有关情况", UPSET[0]])[0] - 0.5)
    assert notice < anger / 2


def test_a_post_with_no_usable_text_gets_one_half():
    assert scored(["", None, "  ", "http://t.cn/A6Zg68", "@某用户", "123 !!"])[0].tolist() == [0.5] * 6


def test_links_mentions_case_and_width_change_nothing():
    p, _ = scored(["太感谢了 ok", "太感谢了 ＯＫ", "@某用户 太感谢了 http://t.cn/abc ok\u200b"])
    assert p[0] == p[1] == p[2]


def test_languages_with_no_model_are_flagged_and_neutral():
    texts = [
        "No hay mascarillas en la farmacia",
        "マスクが売り切れで困っています",
        "Нет масок",
        "마스크가 없어요",
    ]
    p, foreign = scored([*texts, "N95口罩 sold out 了", "no masks in LA"])
    assert foreign.tolist() == [True] * 4 + [False] * 2
    assert p[:4].tolist() == [0.5] * 4


def test_character_features_are_scikit_learns_distinct_ngrams():
    texts = ["口罩口罩都没有", "哈哈哈哈", "好"]
    expected = CountVectorizer(analyzer="char", ngram_range=(1, 2), binary=True).fit_transform(texts)
    # One more pair marks the first character.
    assert (
        np.diff(features_of(texts, "characters").offsets).tolist() == (expected.getnnz(axis=1) + 1).tolist()
    )


@settings(derandomize=True, deadline=None, max_examples=60)
@given(
    st.lists(
        st.text("口罩好坏 aé@htp:/😡\u200b。", max_size=30) | st.text(max_size=20), min_size=1, max_size=6
    )
)
def test_a_score_is_a_probability_that_ignores_its_neighbours(texts):
    together = scored(texts)[0]
    assert ((together >= 0) & (together <= 1)).all()
    assert together.tolist() == pytest.approx([scored([text])[0][0] for text in texts], abs=1e-12)


def test_a_given_probability_replaces_the_classifier_row_by_row():
    scorer = Scorer(load_materials(), Sentiment.named())
    p = scorer.score(pa.chunked_array([GLAD[:2]]), pa.chunked_array([[0.1, None]]))["p_positive"]
    assert p.tolist() == [0.1, scored(GLAD)[0][1]]


def labelled(words, size=40):
    rng = np.random.default_rng(0)
    rows = [
        (word + "".join(rng.choice(list("的了是在我他"), 5)), label)
        for word, label in words
        for _ in range(size)
    ]
    return pd.DataFrame(rows, columns=["text", "label"])


@pytest.mark.parametrize("neutral", [[], [("丙丁", NEUTRAL)]], ids=["two classes", "three classes"])
def test_a_trained_model_learns_and_survives_its_file(tmp_path, neutral):
    model, quality = train([labelled([("甲乙", POSITIVE), ("戊己", NEGATIVE), *neutral])], "zh", "characters")
    model.save(tmp_path / "own.npz")
    high, low = scored(["甲乙的了是", "戊己的了是"], str(tmp_path / "own.npz"))[0]
    assert quality.accuracy == 1 and high > 0.9 and low < 0.1


def test_too_few_labels_are_refused():
    with pytest.raises(UserError, match="at least 10 posts of each label"):
        train([labelled([("甲", POSITIVE), ("乙", NEGATIVE)], size=3)], "zh", "characters")


def test_a_pickle_is_not_a_model(tmp_path):
    np.savez(tmp_path / "bad.npz", language=np.array([{}], dtype=object))
    with pytest.raises(UserError, match="not a sentiment model"):
        load_model(tmp_path / "bad.npz", "bad.npz")


def test_quality_on_a_worked_example():
    quality = quality_of(np.array([0.95, 0.95, 0.15, 0.5]), np.array([POSITIVE, NEGATIVE, NEGATIVE, NEUTRAL]))
    assert (quality.accuracy, quality.calibration_error, quality.auc) == pytest.approx(
        (2 / 3, (0.9 + 0.15) / 3, 1)
    )


def test_a_typed_post_follows_equations_8_and_9():
    trial = try_post("买不到口罩，急死人了", (12000, 340, 56))
    assert trial.influence == pytest.approx(0.3 * np.log(12001) + 0.4 * np.log(341) + 0.3 * np.log(57))
    assert trial.intensity == pytest.approx((0.5 - trial.p_positive) * (1 + trial.influence))
    assert [material.name for material in trial.needed] == ["masks"]
