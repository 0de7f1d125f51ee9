"""What presenters and decision-makers do. The first two tests follow docs/workshop.md."""

import io
import re
import zipfile

from playwright.sync_api import expect


def test_the_real_demo(visit):
    visitor = visit("overview")
    expect(visitor.main).to_contain_text("Highest demand signal in the 7 days to 19 May 2020: Masks")
    visitor.click("Food")
    assert "Food: busiest on" in visitor.text and "material=food" in visitor.page.url
    visitor.click("Masks")
    visitor.go("Method")
    visitor.type("A sentence", "We have run out of gloves, this is terrible")
    assert "Stated need: Gloves" in visitor.text
    visitor.type("A sentence", "口罩不缺了，谢谢大家")
    assert "It states no need" in visitor.text
    visitor.go("Index")
    everything = visitor.curve()
    visitor.click("Only stated need")
    assert visitor.curve() != everything
    visitor.click("Only stated need")
    visitor.go("Evidence")
    assert "Tone:" in visitor.text and "Of its posts" in visitor.text and "no posts" in visitor.text
    visitor.go("Comparison")
    assert "LSTM" in visitor.text and visitor.text.count("★") == 4
    visitor.click("The paper's dates: April 2020, 15 days ahead")
    assert "30 Apr 2020" in visitor.text and "That ranking does not hold on this data" in visitor.text
    visitor.go("Validation")
    assert "Verdict: too few days" in visitor.text


def test_the_drill(visit):
    visitor = visit()
    visitor.choose("Data", "Simulated drill")
    assert "Surge: Medicine" in visitor.text and "these posts and figures are made up" in visitor.text
    visitor.click_point("overview", 122)
    expect(visitor.main).to_contain_text("Masks, 1 Apr 2020")
    expect(visitor.main).to_contain_text("copies of one text")
    visitor.click_point("evidence", 70)
    assert "Masks, 9 Feb 2020" in visitor.text
    visitor.go("Overview")
    visitor.click("Replay a past day")
    assert "today is 14 Feb 2020" in visitor.text and "Surge: Medicine" not in visitor.text
    visitor.slide("Today", "ArrowRight")
    assert "7 days to 15 Feb 2020" in visitor.text and "What happened" not in visitor.text.replace(
        "Reveal what", ""
    )
    visitor.click("Reveal what happened next")
    assert "What happened: up to 1 Mar 2020" in visitor.text


def test_a_decision_maker_who_reads_chinese(visit):
    visitor = visit("?data=drill", locale="zh-CN")
    assert "需求信号最强的是口罩" in visitor.text
    visitor.go("订货")

    def order():
        return int(re.search(r"订购([\d,]+)件", visitor.text)[1].replace(",", ""))

    with_nothing = order()
    visitor.type("现有库存", "100000")
    assert order() == with_nothing - 100_000
    visitor.slide("保障水平", "Home")
    assert (ordered := order()) < with_nothing - 100_000
    visitor.go("总览")
    assert not re.search("[A-Za-z]{4,} [a-z]{3,}", visitor.text)
    workbook = zipfile.ZipFile(io.BytesIO(visitor.download("下载表格")))
    assert "态势看板" in workbook.read("xl/workbook.xml").decode()
    brief = visitor.download("下载简报").decode()
    visitor.context.set_offline(True)
    visitor.page.set_content(brief)
    expect(visitor.page.locator("figure .scatterlayer").last).to_be_visible()
    assert f"订购{ordered:,}件" in visitor.page.inner_text("body")


def test_every_slider_goes_to_both_ends(visit):
    visitor = visit("index?data=drill&today=2020-04-20")
    sliders = {
        "Forecast": ["Horizon", "Significance"],
        "Orders": ["Lead time", "Service level"],
        "Overview": ["Today"],
    }
    for page, labels in sliders.items():
        visitor.go(page)
        for label in labels:
            ends = []
            for key in ("Home", "End"):
                visitor.slide(label, key)
                ends.append(visitor.text)
            assert ends[0] != ends[1] and not re.search(r"\bnan\b", " ".join(ends)), label
