import re
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from emdi_core.materials import Material, custom_material, load_materials
from emdi_core.scores.characters import characters_of
from emdi_core.scores.keywords import find_mentions

MATERIALS = load_materials()


def bits(texts, materials=MATERIALS):
    return find_mentions(characters_of(texts), materials).bits.tolist()


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("口罩、防護罩和消毒液", "masks disinfectant"),
        ("MASKS!", "masks"),
        ("ｍａｓｋ", "masks"),
        ("买了mask和Gloves回来", "masks gloves"),
        ("#face-shields", "masks"),
        ("two nappies", "infant_supplies"),
        ("damask curtains, unmasked, masking tape, démask", ""),
        ("http://t.cn/A6ppe3x", ""),
        ("提供隔离服务", ""),
        ("隔离服务站缺隔离服", "protective_suits"),
        ("空手套白狼", ""),
        ("挂断电话后提高诊断水平", ""),
        ("食品药品监督管理局", ""),
        ("Shelter-in-place order", ""),
        ("baby food", "food infant_supplies"),
        ("", ""),
    ],
)
def test_built_in_keywords(text, names):
    [found] = bits([text])
    assert {material.name for bit, material in enumerate(MATERIALS) if found >> bit & 1} == set(names.split())


def test_every_built_in_keyword_finds_its_material():
    for bit, material in enumerate(MATERIALS):
        assert all(found >> bit & 1 for found in bits(material.keywords)), material.name


@pytest.mark.parametrize(
    ("keyword", "matching", "other"),
    [
        ("a.c", "a.c", "abc"),
        ("(口罩", "(口罩)", "口罩"),
        ("C++", "c++ books", "ccc"),
        ("Ｎ９５", "两个N95s", "KN95"),
        ("米", "大米", "大"),
        ("BATTERY", "batteries", "batteryless"),
        ("ＢＯＸ", "boxes", "boxer"),
        ("potato", "potatoes", "potat"),
        ("ice-pack", "an ice pack", "ice packet"),
        ("маска", "Маска!", "маскарад"),
    ],
)
def test_own_keywords_are_literal_words(keyword, matching, other):
    assert bits([matching, other], [custom_material([keyword])]) == [1, 0]


def test_a_keyword_never_spans_two_posts():
    assert bits(["口", "罩", "da", "mask", "ed", None]) == [0, 0, 0, 1, 0, 0]


def test_the_last_of_32_materials_has_its_bit():
    materials = [Material(f"m{n}", "", "", (f"w{n}",), (f"w{n} x",)) for n in range(32)]
    assert bits(["w31 w0", "w31 x"], materials) == [2**31 + 1, 0]


def test_threads_agree():
    texts = ["口罩和手套", "no water", "晴天"] * 2000
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(bits, [texts] * 4)) == [bits(texts)] * 4


def slow_hits(text, material):
    def spans(phrases):
        for phrase in phrases:
            before = "(?<![a-z])" * phrase[0].isascii()
            after = "s?(?![a-z])" * phrase[-1].isascii()
            yield from (match.span(1) for match in re.finditer(f"(?=({before}{phrase}{after}))", text))

    excluded = list(spans(material.exclude))
    return {(a, b) for a, b in spans(material.keywords) if not any(c <= a and b <= d for c, d in excluded)}


PHRASES = st.lists(st.text("ab口罩", min_size=1, max_size=3), max_size=3).map(tuple)


@settings(derandomize=True, deadline=None, max_examples=150)
@given(
    st.lists(st.builds(Material, *[st.just("")] * 3, PHRASES.filter(len), PHRASES), min_size=1, max_size=3),
    st.lists(st.text("abs口罩 ", max_size=20), max_size=4),
)
def test_hits_equal_those_of_regular_expressions(materials, texts):
    characters = characters_of(texts)
    hits = find_mentions(characters, materials).hits
    at = characters.offsets[hits.text]
    assert set(zip(hits.text, hits.label, hits.start - at, hits.end - at, strict=True)) == {
        (post, bit, *span)
        for post, text in enumerate(texts)
        for bit, material in enumerate(materials)
        for span in slow_hits(text, material)
    }
