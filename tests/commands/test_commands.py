import io
import json
import re
import shlex
import subprocess
import sys
import zipfile

import pandas as pd
import pytest

from emdi_app.bundle import DEMO, TEMPLATES
from emdi_app.cli import main
from emdi_app.translations import language
from emdi_core import Settings, Study, build_index, forecast_demand, simulate
from tests.helpers import INPUTS, daily_posts, written

EXPECTED = pd.read_csv(INPUTS / "expected.tsv", sep="\t", keep_default_na=False)
CLEAN = INPUTS / "clean.csv"


@pytest.fixture
def emdi(capsys):
    def run(*words, status=0):
        assert main([str(word) for word in words]) == status
        return capsys.readouterr()

    yield run
    language.set("en")


@pytest.mark.parametrize("row", list(EXPECTED.itertuples()), ids=lambda row: f"{row.file} {row.options}")
def test_every_layout_gives_the_clean_result_or_its_refusal(emdi, row):
    words = ["index", INPUTS / row.file, "--material", "masks", *row.options.split()]
    if row.expected == "same":
        assert emdi(*words).out == emdi("index", CLEAN, "--material", "masks").out
    else:
        result = emdi(*words, status=2)
        assert result.out == "" and re.search(row.expected.removeprefix("refused: "), result.err)


def test_index_prints_the_worked_example(emdi):
    assert emdi("index", INPUTS / "worked_example.csv", "--scale", "paper").out.splitlines()[:2] == [
        "period,collected,posts,load,demand_index,status",
        "2020-02-01,4,3,7.669151,0.999533,observed",
    ]


@pytest.mark.parametrize(("measure", "gaps"), [("auto", 9), ("total", 7)])
def test_the_demo_has_the_corpus_figures(emdi, measure, gaps):
    table = pd.read_csv(io.StringIO(emdi("index", "demo", "--measure", measure).out))
    assert (len(table), table["collected"].sum(), table["posts"].sum()) == (125, 59_910, 6_503)
    assert (table["status"] == "gap").sum() == gaps


def test_rows_set_aside_are_listed(emdi):
    result = emdi("rows", INPUTS / "bad_rows.csv")
    rows = pd.read_csv(io.StringIO(result.out))
    assert rows["line"].tolist() == [5, 6, 7, 8] and rows["value"][1] == "'-5"
    assert "16 rows read = 12 kept + 0 duplicates + 0 blank or header rows + 4 set aside" in result.err


def test_one_bad_file_is_named_and_the_others_still_count(emdi):
    result = emdi("index", CLEAN, INPUTS / "no_header.csv", status=2)
    assert (
        result.out == emdi("index", CLEAN, INPUTS / "header_only.csv").out and "no_header.csv" in result.err
    )


def test_score_needs_only_text_and_keeps_every_row(emdi, tmp_path):
    table = pd.DataFrame({"id": ["@SUM(1)", "b", "b"], "text": ["急需口罩，太难了", "", "口罩不缺了，谢谢"]})
    scores = pd.read_csv(
        io.StringIO(emdi("score", written(table, tmp_path / "t.csv"), "--material", "masks").out)
    )
    assert scores["need"].tolist() == [1, 0, 0] and scores["id"][0] == "'@SUM(1)"
    assert scores["p_positive"][0] < scores["p_positive"][1] == 0.5 < scores["p_positive"][2]


def test_a_trained_model_can_be_used(emdi, tmp_path):
    labelled = pd.DataFrame(
        [(f"{word}{n}", label) for word, label in (("太黑心了", 1), ("开心", 0)) for n in range(30)],
        columns=["text", "label"],
    )
    emdi("train", written(labelled, tmp_path / "l.csv"), "--output", tmp_path / "own.npz")
    own, usual = (
        pd.read_csv(io.StringIO(emdi("score", CLEAN, *words).out))
        for words in (["--sentiment", tmp_path / "own.npz"], [])
    )
    assert own["p_positive"][5] > 0.5 > usual["p_positive"][5]


def test_forecast_json_matches_python(emdi):
    result = json.loads(emdi("forecast", "demo", "--json", "--horizon", "5", "--beta", "0.8").out)
    load = build_index(Study.open(DEMO), Settings().with_weights(beta=0.8)).load
    assert [row["load"] for row in result["forecast"]] == forecast_demand(load, 5)["load"].tolist()
    assert result["trend"]["significant"] and len(result["comparison"]) == 6


def test_without_a_trend_only_the_papers_forecast_stops(emdi, tmp_path):
    out = emdi("forecast", written(daily_posts([20] * 24), tmp_path / "flat.csv"), "--horizon", "2").out
    assert "No significant trend in emergency material demand index data" in out
    assert "2020-02-28" in out and "LSTM" in out and "nan" not in out.lower()


@pytest.mark.parametrize("command", ["forecast", "board", "weights"])
@pytest.mark.parametrize(
    "options", [[], ["--json"], ["--material", "boats"], ["--period", "week"], ["--measure", "share"]]
)
def test_three_days_get_an_answer_or_a_reason(emdi, command, options):
    out = emdi(command, CLEAN, *options).out
    assert out.strip() and not re.search(r"\bnan\b", out.lower())


@pytest.fixture(scope="module")
def drill(tmp_path_factory):
    folder = tmp_path_factory.mktemp("drill")
    main(["simulate", "--output", f"{folder}/posts.csv", "--ledger", f"{folder}/ledger.csv"])
    main(["ingest", f"{folder}/posts.csv", "--study", f"{folder}/study"])
    return folder / "study", "--material", "masks", "--ledger", folder / "ledger.csv"


def test_the_drill_agrees_at_its_planted_lag_and_is_marked(emdi, drill):
    result = json.loads(emdi("validate", *drill, "--json").out)
    assert (result["verdict"], result["index"]["lag"], result["simulated"]) == (
        "agrees",
        simulate().lag,
        True,
    )


def test_stock_lowers_the_order(emdi, drill):
    empty, stocked = (
        json.loads(emdi("order", *drill, "--records", "need", "--on-hand", n, "--json").out)["plan"]
        for n in (0, 1000)
    )
    assert empty["order"] - stocked["order"] == 1000


@pytest.mark.parametrize("reference", ["red_cross", "hot_search", "new_cases"])
def test_a_bundled_reference_gives_no_quantity(emdi, reference):
    assert "No quantity" in emdi("order", "demo", "--ledger", reference, "--records", "need").out


def test_the_red_cross_tally_claims_no_agreement(emdi):
    assert "Verdict: too few days" in emdi("validate", "demo", "--reference", "red_cross").out


def test_the_briefs_own_command_reproduces_it(emdi, drill, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    emdi(
        "report", *drill, "--records", "need", "--horizon", "7", "--language", "zh", "--output", "first.html"
    )
    brief = (tmp_path / "first.html").read_text("utf-8")
    emdi(*shlex.split(re.search("<code>(emdi report.*)</code>", brief)[1].replace("&#39;", "'"))[1:])
    assert (tmp_path / "brief.html").read_text("utf-8") == brief and "模拟演练" in brief


def test_users_text_is_inert_in_the_brief_and_the_workbook(emdi, tmp_path):
    listed = tmp_path / "list.toml"
    listed.write_text('[odd]\nlabel_en = "=1+1<img src=x>"\nkeywords = ["口罩"]', "utf-8")
    for name in ("b.html", "b.xlsx"):
        emdi(
            "report",
            TEMPLATES / "made_up_posts.csv",
            "--materials",
            listed,
            "--horizon",
            "30",
            "--output",
            tmp_path / name,
        )
    brief = (tmp_path / "b.html").read_text("utf-8")
    assert "=1+1&lt;img src=x&gt;" in brief and "<img src=x>" not in brief
    with zipfile.ZipFile(tmp_path / "b.xlsx") as workbook:
        assert not any(b"<f>" in workbook.read(name) for name in workbook.namelist())


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["index", "nowhere.csv"], "cannot be opened"),
        (["index", CLEAN, "--alpha", "2"], "from 0 to 1"),
        (["index", CLEAN, "--column", "text"], "FIELD=NAME"),
        (["index", CLEAN, "--sentiment", CLEAN], "not a sentiment model"),
        (["index", "demo", "--keywords", "tent"], "no posts"),
        (["score", CLEAN, "--material", "tents"], "no material named"),
        (["train", CLEAN, "--output", "unused.npz"], "label"),
        (["report", CLEAN, "--output", CLEAN], "ends in .html"),
        (["simulate", "--output", "/nowhere/at/all.csv"], "Check the path"),
        (["app", INPUTS], "not a study"),
        (["app", "--port", "99999"], "Cannot listen"),
    ],
)
def test_a_mistake_is_named_with_status_2(emdi, words, message):
    assert message in emdi(*words, status=2).err


@pytest.mark.parametrize(
    ("words", "unused"),
    [(["index", "demo"], "numba"), (["ingest", str(CLEAN), "--study", "s"], "jieba")],
)
def test_a_command_loads_only_what_it_needs(tmp_path, words, unused):
    code = f"import sys; from emdi_app.cli import main; main({words}); print(*sys.modules)"
    loaded = subprocess.run(
        [sys.executable, "-c", code], capture_output=True, text=True, cwd=tmp_path, check=True
    ).stdout.split()
    assert not {unused, "sklearn", "statsmodels", "streamlit", "plotly"} & set(loaded)
