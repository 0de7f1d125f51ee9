import subprocess
import sys

import pytest

from emdi_core.materials import Material, custom_material, load_materials
from emdi_core.messages import UserError


def test_masks_are_the_papers_keywords():
    masks = load_materials()[0]
    assert (masks.name, masks.exclude) == ("masks", ())
    assert {word for word in masks.keywords if not word.isascii()} == {
        "口罩",
        "防护罩",
        "防護罩",
        "呼吸罩",
        "面罩",
    }


def test_an_edited_list_saved_by_notepad(tmp_path):
    path = tmp_path / "list.toml"
    path.write_text(
        '[sandbags]\nkeywords = [" 沙袋 ", "sand  bag", "沙袋"]\nexclude = ["打沙袋"]', "utf-8-sig"
    )
    assert load_materials(path) == (
        Material("sandbags", "sandbags", "sandbags", ("沙袋", "sand bag"), ("打沙袋",)),
    )


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"[salt", "cannot be read"),
        ('[salt]\nkeywords = ["盐"]'.encode("gbk"), "UTF-8"),
        (b"", "lists 0 materials"),
        ("".join(f'[m{n}]\nkeywords = ["x"]\n' for n in range(31)).encode(), "lists 31 materials"),
        (b'[any]\nkeywords = ["x"]', "cannot be named “any”"),
        (b'[custom]\nkeywords = ["x"]', "cannot be named “custom”"),
        (b'["../salt"]\nkeywords = ["x"]', "cannot be named"),
        (b'salt = "x"', "not laid out"),
        (b'[salt]\nkeywords = "x"', "not laid out"),
        (b"[salt]\nkeywords = [1]", "not laid out"),
        (b'[salt]\nkeyword = ["x"]', "not laid out"),
        (b"[salt]", "no keywords"),
    ],
)
def test_a_bad_list_is_refused_with_its_cause(tmp_path, content, message):
    path = tmp_path / "list.toml"
    path.write_bytes(content)
    with pytest.raises(UserError, match=message):
        load_materials(path)


def test_a_missing_list_is_named(tmp_path):
    with pytest.raises(UserError, match=r"absent\.toml cannot be read"):
        load_materials(tmp_path / "absent.toml")


def test_own_keywords_split_at_either_comma():
    assert custom_material("沙袋，水泵, pump,") == custom_material(["沙袋", "水泵", "pump"])


@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        ([" ", ""], "no keywords"),
        ([".*"], "cannot be a keyword"),
        (["\u200b"], "cannot be a keyword"),
        (["x" * 61], "cannot be a keyword"),
        (["a\udcff"], "cannot be a keyword"),
        ([f"w{n}" for n in range(201)], "201 keywords"),
    ],
)
def test_absurd_keywords_are_refused(keywords, message):
    with pytest.raises(UserError, match=message):
        custom_material(keywords)


def test_the_list_loads_without_numba():
    code = "import sys, emdi_core.materials as m; m.load_materials(); sys.exit('numba' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
