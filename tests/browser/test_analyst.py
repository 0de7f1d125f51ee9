import io
import re
import zipfile

import pandas as pd
import pytest
from playwright.sync_api import expect

from emdi_app.spreadsheets import csv_file
from emdi_core import Settings, Study, build_index, ingest, read_posts, simulate
from tests.browser.driver import server
from tests.helpers import INPUTS, as_upload, daily_posts, written


def weights_of(visitor):
    return [float(visitor.slider(name).input_value()) for name in "αβγ"]


def test_each_weight_slider_redraws_the_index_and_they_add_up_to_one(visit):
    visitor = visit("index")
    paper = visitor.curve()
    for name in "αβγ":
        before = visitor.curve()
        visitor.slide(name, "PageUp")
        assert sum(weights_of(visitor)) == pytest.approx(1) and visitor.curve() != before
        assert "Largest difference from the paper's weights" in visitor.text
    visitor.slide("β", "End")
    assert weights_of(visitor) == [0, 1, 0] and "beta=1" in visitor.page.url
    with visitor.answered():
        visitor.main.get_by_role("button", name="Paper's weights").click()
    assert weights_of(visitor) == [0.3, 0.4, 0.3] and visitor.curve() == paper


def test_significance_gates_the_papers_forecast_and_h_moves_both(visit):
    visitor = visit("forecast?start=2020-04-01")
    assert "was chosen" in visitor.text and "3 Jun 2020" in visitor.text
    visitor.slide("Horizon", "End")
    assert visitor.text.count("18 Jun 2020") == 3
    visitor.slide("Significance", "Home")
    assert "At the 0.1% level" in visitor.text
    visitor.open("forecast?start=2020-05-01")
    assert "No significant trend in emergency material demand index data" in visitor.text


def test_an_upload_gives_pythons_numbers_survives_pages_and_reloads_and_stays_private(visit):
    owner = visit("data?beta=0.8")
    owner.upload(
        [INPUTS / "bad_rows.csv", INPUTS / "workbook.xlsx"], until="28 rows read = 12 kept + 12 duplicates"
    )
    assert b"1970" in owner.download("Rows set aside")
    owner.go("Index")
    owner.open(owner.page.url)
    table = pd.read_csv(io.BytesIO(owner.download("Chart data")))
    expected = build_index(read_posts(INPUTS / "clean.csv"), Settings().with_weights(beta=0.8)).load
    assert table["load"].tolist() == expected.round(6).tolist()

    stranger = visit(owner.page.url)
    assert "uploaded in another browser" in stranger.text and "Feb 2020" not in stranger.text
    stranger.open("index")
    assert "19 May 2020" in stranger.text and weights_of(stranger) == [0.3, 0.4, 0.3]
    owner.slide("α", "ArrowRight")
    assert "3 Feb 2020" in owner.text


def test_a_file_that_needs_help_is_asked_about_and_what_was_loaded_stays(visit, tmp_path):
    visitor = visit("data")
    odd = daily_posts([2], start="2020-02-04").rename(columns={"text": "**说了啥**"})
    visitor.upload(
        [INPUTS / "no_year.csv", written(odd, tmp_path / "odd.csv")], until="The year of these dates"
    )
    visitor.page.get_by_label("The year of these dates").fill("2020")
    visitor.click("Read again")
    expect(visitor.main).to_contain_text("12 posts were collected")
    visitor.pick("Text", "**说了啥**")
    visitor.click("Read again")
    expect(visitor.main).to_contain_text("14 posts were collected")
    hearts = daily_posts([1], start="2020-02-05", likes=777).rename(columns={"likes": "hearts"})
    visitor.upload([written(hearts, tmp_path / "hearts.csv")], until="Say whether these hold them: hearts")
    visitor.pick("Likes", "hearts")
    visitor.click("Read again")
    expect(visitor.main).to_contain_text("15 posts were collected")
    assert "Some files have no column" not in visitor.text
    (tmp_path / "photo.png").write_bytes(bytes(range(256)) * 9)
    visitor.upload([tmp_path / "photo.png"], until="Leave these files out")
    assert "15 posts were collected" in visitor.text

    visitor.unfold("Keep or share this data")
    zipfile.ZipFile(io.BytesIO(visitor.download("Save as a study"))).extractall(tmp_path)
    assert Study.open(tmp_path / "study").rows.kept == 15
    visitor.click("Remove my upload")
    assert "59,910 posts" in visitor.text


def test_users_text_stays_text(visit, tmp_path):
    hostile = (
        "<img src=x onerror=alert(1)> **b** [a](http://a.example) www.a.example :smile: :red[r] $x$ a -> b"
    )
    posts = daily_posts([3]).assign(text=f"{hostile} 口罩")
    visitor = visit("data")
    (tmp_path / "*b* <i>_c_.csv").write_text("nothing,here\n1,2\n")
    visitor.upload(
        [written(posts, tmp_path / "a.csv"), tmp_path / "*b* <i>_c_.csv"], until="3 posts were collected"
    )
    assert "*b* <i>_c_.csv has no" in visitor.text
    visitor.go("Evidence")
    assert visitor.text.count(hostile[:40]) == 2
    visitor.open(f"index?material={hostile}")
    assert hostile in visitor.text and visitor.main.locator("img, a[href*=example]").count() == 0


def test_own_keywords_and_a_ledger_on_the_drill(visit, tmp_path):
    visitor = visit("index?data=drill")
    visitor.unfold("Keywords, dates")
    visitor.type("Your own keywords", "口罩, mask")
    assert "“口罩, mask”, at the paper's weights" in visitor.text
    visitor.go("Validation")
    visitor.choose("Reference series", "Your own file")
    (tmp_path / "ledger.csv").write_bytes(csv_file(simulate().ledger))
    visitor.upload([tmp_path / "ledger.csv"], until="Verdict: agrees")
    assert f"the posts move {simulate().lag} days earlier" in visitor.text


def test_the_weights_explorer(visit):
    visitor = visit("weights?data=drill")
    assert "The weights matter here" in visitor.text
    visitor.click("Pin these weights")
    visitor.click_point("weights", 20)
    assert weights_of(visitor) == [0, 1, 0]
    assert len(set(re.findall(r"γ \d\.\d\d\t(\d+ \w+ 2020)", visitor.text))) == 2


def test_a_fresh_server_opens_any_page_and_follows_its_study(visit, tmp_path):
    ingest(as_upload(daily_posts([5] * 3)), tmp_path)
    with server(tmp_path) as (address, _):
        visitor = visit("data?language=zh", at=address)
        expect(visitor.page.get_by_test_id("stSidebarNav")).to_contain_text("总览")
        assert "共采集帖子15条" in visitor.text and "保存为研究库" not in visitor.page.content()
        ingest(as_upload(daily_posts([7], start="2020-02-06")), tmp_path)
        expect(visitor.main).to_contain_text("共采集帖子22条", timeout=30_000)
