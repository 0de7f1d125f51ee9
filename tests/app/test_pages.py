"""Every page, from the entry point, on data at the edges."""

import ast
import re
import tomllib

import pytest
from streamlit.testing.v1 import AppTest

from emdi_app.bundle import ROOT, STUDY_VARIABLE
from emdi_app.dashboard import results
from emdi_app.dashboard.navigation import PAGES
from emdi_app.spreadsheets import csv_file
from emdi_core import ingest, limits
from tests.helpers import as_upload, daily_posts

CASES = {
    "one day": (daily_posts([3]), {}),
    "no matching post": (daily_posts([40] * 20, text="天气不错"), {"language": "zh"}),
    "only gaps": (daily_posts([3] * 10), {"measure": "share"}),
    "hours": (daily_posts([60, 90]), {"period": "hour", "horizon": "1", "reference": "new_cases"}),
    "weeks": (daily_posts(range(1, 80)), {"period": "week", "horizon": "26", "scale": "paper"}),
    "replay of the first day": (
        daily_posts([9] * 9),
        {"today": "2020-02-03", "alpha": "1", "need_only": "True"},
    ),
}


def shown(app):
    return " ".join(
        str(each.value) for kind in ("markdown", "caption", "error", "info") for each in app.get(kind)
    )


def opened(monkeypatch, **url):
    monkeypatch.setattr(results, "warm_up", lambda study, settings: None)
    app = AppTest.from_file(ROOT / "app.py", default_timeout=120)
    app.query_params.update(url)
    return app.run()


@pytest.mark.parametrize("case", CASES)
def test_every_page_answers_or_says_why_not(case, tmp_path, monkeypatch):
    posts, url = CASES[case]
    ingest(as_upload(posts), tmp_path)
    monkeypatch.setenv(STUDY_VARIABLE, str(tmp_path))
    app = opened(monkeypatch, **url)
    for name in PAGES:
        app.switch_page(f"pages/{name}.py").run()
        assert not app.exception, name
        assert shown(app) and not re.search(r"\b(nan|None|inf)\b", shown(app)), name


def test_a_link_with_an_illegal_setting_says_so_and_still_opens(monkeypatch):
    app = opened(monkeypatch, alpha="7")
    assert "alpha cannot be" in app.error[0].value and "Highest demand signal" in shown(app)


def test_a_link_cannot_name_a_path(monkeypatch, tmp_path):
    ingest(as_upload(daily_posts([3])), tmp_path)
    assert "19 May 2020" in shown(opened(monkeypatch, data=str(tmp_path), study=str(tmp_path)))


def test_a_download_opens_in_chinese_excel_and_runs_no_formula():
    table = (
        daily_posts([1], text="=SUM(A1) 口罩")[["text"]].rename(columns={"text": "@name"}).assign(number=-1)
    )
    assert csv_file(table) == "\ufeff'@name,number\n'=SUM(A1) 口罩 0,-1\n".encode()


def test_the_server_is_private_by_default():
    config = tomllib.loads((ROOT / ".streamlit/config.toml").read_text())
    assert (
        config["server"]["address"] == "127.0.0.1" and config["server"]["maxUploadSize"] == limits.UPLOAD_MB
    )
    assert not config["browser"]["gatherUsageStats"] and config["client"]["showErrorDetails"] == "none"


def test_the_core_imports_nothing_above_it():
    for path in (ROOT / "emdi_core").rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.Import | ast.ImportFrom):
                assert not re.search("streamlit|plotly|emdi_app", ast.unparse(node)), path
