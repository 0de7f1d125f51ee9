import ast
import re
import string
from pathlib import Path

import pandas as pd

from emdi_app.translations import catalogue, language, t
from emdi_core import load_materials
from emdi_core.messages import Message

ROOT = Path(__file__).parents[2]
SPEAKERS = {"t", "Message", "UserError", "NeedsOption", "EmptyFile"}
SOURCES = [path for folder in ("emdi_core", "emdi_app", "pages") for path in (ROOT / folder).rglob("*.py")]


def calls():
    for path in SOURCES:
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.Call) and node.args:
                yield getattr(node.func, "id", getattr(node.func, "attr", "")), node


def templates():
    in_code = {
        n.args[0].value for name, n in calls() if name in SPEAKERS and isinstance(n.args[0], ast.Constant)
    }
    html = "".join(path.read_text("utf-8") for path in (ROOT / "emdi_app/templates").iterdir())
    found = in_code | {text for _, text in re.findall(r"""\bt\((["'])(.+?)\1""", html)}
    return {text for text in found if re.search("[A-Za-z]", re.sub("{.*?}", "", text))}


def placeholders(template):
    return {(name, form) for _, name, form, _ in string.Formatter().parse(template) if name}


def test_every_sentence_has_its_chinese():
    assert sorted(templates() - set(catalogue("zh"))) == []


def test_no_translation_is_left_over():
    assert sorted(set(catalogue("zh")) - templates()) == []


def test_translations_are_chinese_and_keep_their_placeholders():
    for english, chinese in catalogue("zh").items():
        assert placeholders(english) == placeholders(chinese), english
        assert re.search("[\u4e00-\u9fff]", chinese) or english in {"LSTM", "Holt-Winters"}, english


def test_no_sentence_is_built_before_it_is_translated():
    assert [
        ast.unparse(n) for name, n in calls() if name in SPEAKERS and isinstance(n.args[0], ast.JoinedStr)
    ] == []


def test_values_follow_the_language():
    token = language.set("zh")
    try:
        text = t("{material}: busiest on {day}", material=load_materials()[0], day=pd.Timestamp("2020-02-01"))
        nested = t("Status: {status}.", status=Message("gap"))
    finally:
        language.reset(token)
    assert "口罩" in text and "2020年2月1日" in text and "缺测" in nested
