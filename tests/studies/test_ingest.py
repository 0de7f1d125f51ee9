import json
import os
import shutil
from itertools import permutations

import pandas as pd
import pytest

from emdi_core import (
    ReadOptions,
    Settings,
    Study,
    UserError,
    build_index,
    export_study,
    ingest,
    load_materials,
    read_posts,
)
from emdi_core.sharing import save_study
from emdi_core.sums import intake
from tests.helpers import FIXTURES, as_upload, daily_posts, random_posts, same_sums, written

EVER = pd.Timestamp("2000"), pd.Timestamp("2100")


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def texts_by_key(study):
    posts = study.posts("any", *EVER)
    return dict(zip(posts["key"], study.texts(posts), strict=True))


def test_any_order_of_runs_gives_what_one_run_gives(tmp_path):
    files = [written(random_posts(seed, 400, ids=300), tmp_path / f"{seed}.csv") for seed in range(3)]
    at_once = read_posts(files)
    for number, order in enumerate(permutations(files)):
        for file in order:
            ingest(file, tmp_path / f"study{number}")
        study = Study.open(tmp_path / f"study{number}")
        assert same_sums(study, at_once) and study.rows == at_once.rows
        assert texts_by_key(study) == texts_by_key(at_once)


def test_many_small_parts_give_the_same_sums(monkeypatch):
    files = [as_upload(random_posts(seed, 50, ids=400), f"{seed}.csv") for seed in range(20)]
    whole = read_posts(files)
    monkeypatch.setattr(intake, "_PART_ROWS", 1)
    parted = read_posts(files)
    assert len(parted.manifest.parts) > 10 and same_sums(whole, parted)


def test_the_same_file_twice_changes_nothing(tmp_path):
    file, study = written(random_posts(0, 50), tmp_path / "a.csv"), tmp_path / "study"
    ingest(file, study)
    before, parts = contents(study), Study.open(study).manifest.parts
    assert ingest(file, study).unchanged_files == 1 and contents(study) == before
    assert ingest(shutil.copy(file, tmp_path / "copy.csv"), study).rows.duplicates == 50
    assert Study.open(study).manifest.parts == parts


def test_a_new_day_rewrites_no_stored_post_and_more_likes_update_one(tmp_path):
    first = random_posts(0, 50)
    ingest(as_upload(first), tmp_path)
    stored = Study.open(tmp_path).manifest.parts
    ingest(as_upload(random_posts(1, 50)), tmp_path)
    assert Study.open(tmp_path).manifest.parts[:1] == stored
    assert ingest(as_upload(first.head(1).assign(likes=500)), tmp_path).updated == 1
    likes = Study.open(tmp_path).posts("any", *EVER)["likes"]
    assert (len(likes), likes.max()) == (100, 500)


def test_a_growing_file_is_continued_and_a_half_written_row_is_never_kept(tmp_path):
    _, whole = as_upload(random_posts(0, 30).assign(comments=123))
    file, study, read = tmp_path / "crawl.csv", tmp_path / "study", 0
    for size in [*range(120, len(whole), 97), len(whole) - 2, len(whole)]:
        file.write_bytes(whole[:size])
        read += ingest(tmp_path, study).rows.read
        assert Study.open(study).posts("any", *EVER)["comments"].tolist() == [123] * (
            whole[:size].count(b"\n") - 1
        )
    assert read == 30 and same_sums(Study.open(study), read_posts(file))


def test_a_last_row_without_a_line_end_is_taken_once_the_file_is_old(tmp_path):
    file = tmp_path / "a.csv"
    file.write_bytes(as_upload(random_posts(0, 5))[1].rstrip())
    assert "no line end" in str(ingest(file, tmp_path / "study").notes[0])
    os.utime(file, (1e9, 1e9))
    ingest(file, tmp_path / "study")
    assert Study.open(tmp_path / "study").rows.kept == 5


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"sentiment": "jieba"}, "another sentiment model"),
        ({"materials": load_materials()[:2]}, "another keyword list"),
        ({"options": ReadOptions(timezone="UTC")}, "keeps its times in Asia/Shanghai"),
    ],
)
def test_a_changed_making_is_not_mixed_in(tmp_path, change, message):
    ingest(as_upload(random_posts(0, 20)), tmp_path, ReadOptions(timezone="Asia/Shanghai"))
    before = contents(tmp_path)
    with pytest.raises(UserError, match=message):
        ingest(as_upload(random_posts(1, 20)), tmp_path, **change)
    assert contents(tmp_path) == before


def test_a_study_can_be_scored_again_or_searched_again(tmp_path):
    file, fewer = as_upload(random_posts(0, 200)), load_materials()[1:5]
    ingest(file, tmp_path / "old")
    ingest(tmp_path / "old", tmp_path / "new", materials=fewer, sentiment="jieba")
    assert same_sums(Study.open(tmp_path / "new"), read_posts(file, materials=fewer, sentiment="jieba"))
    assert same_sums(Study.open(tmp_path / "old").with_materials(fewer), read_posts(file, materials=fewer))


def test_a_folder_of_other_files_is_left_alone(tmp_path):
    (tmp_path / "thesis.docx").write_text("mine")
    with pytest.raises(UserError, match="holds other files"):
        ingest(as_upload(random_posts(0, 5)), tmp_path)
    assert [path.name for path in tmp_path.iterdir()] == ["thesis.docx"]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"format": 2}, "format 2, and this EMDI reads format 1"),
        ({"tables": {"mentions": "../x"}}, "damaged"),
        ({"parts": 3}, "damaged"),
    ],
)
def test_a_newer_or_damaged_study_is_refused(tmp_path, change, message):
    ingest(as_upload(random_posts(0, 5)), tmp_path)
    manifest = tmp_path / "study.json"
    manifest.write_text(json.dumps(json.loads(manifest.read_text()) | change))
    with pytest.raises(UserError, match=message):
        Study.open(tmp_path)


def test_a_version_1_study_opens_whole(tmp_path):
    """The fixture holds worked_example.csv. It is never rebuilt: it stands for what users have stored."""
    study = Study.open(FIXTURES / "study_v1")
    assert build_index(study, Settings(material="masks")).load.round(6).tolist() == [
        7.669151,
        4.566093,
        2.422387,
    ]
    assert "阳台的花开了" in texts_by_key(study).values()
    ingest([FIXTURES / "study_v1", FIXTURES / "inputs/worked_example.csv"], tmp_path)
    assert Study.open(tmp_path).rows.duplicates == 12


def test_an_export_has_the_same_index_and_no_posts_names_or_rare_words(tmp_path):
    posts = pd.concat(
        [daily_posts([8, 8], text="诸葛亮 Zhuge 和德塞说药店没有口罩"), daily_posts([2], text="口罩和斑马")]
    )
    study = read_posts(written(posts, tmp_path / "secret_name.csv"))
    export_study(study, tmp_path / "shared")
    shared = Study.open(tmp_path / "shared")
    pd.testing.assert_frame_equal(build_index(shared).table, build_index(study).table)
    assert set(shared.words["word"]) == {"药店", "口罩"}
    assert not any(b"secret_name" in content for content in contents(tmp_path / "shared").values())
    assert set(shared.manifest.tables) == {"collection", "mentions", "words"} and not shared.manifest.parts
    with pytest.raises(UserError, match="no posts"):
        shared.with_keywords(["药店"])


def test_a_saved_copy_masks_its_posts(tmp_path):
    study = read_posts(as_upload(daily_posts([1], text="求口罩 13800000001，@某用户，"))).with_keywords(
        ["求"]
    )
    save_study(study, tmp_path)
    saved = Study.open(tmp_path)
    assert same_sums(saved, study) and list(texts_by_key(saved).values()) == ["求口罩 •••，@•••， 0"]
