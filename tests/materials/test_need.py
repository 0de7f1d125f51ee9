"""Every sentence here is made up, and none is a training sentence."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from emdi_core.materials import custom_material, load_materials
from emdi_core.scores import need, need_features
from emdi_core.scores.characters import characters_of
from emdi_core.scores.keywords import find_mentions

MATERIALS = load_materials()


def need_bits(texts, materials=MATERIALS):
    characters = characters_of(texts)
    return need.stated_need(characters, find_mentions(characters, materials), materials)


def needed(text, materials=MATERIALS):
    bits = need_bits([text], materials)[0]
    return {material.name for bit, material in enumerate(materials) if bits >> bit & 1}


SIMPLIFIED = [
    ("跑了五家药店都买不到口罩，急死人了", "masks"),
    ("我们科室的口罩只够用两天了", "masks"),
    ("口罩还是抢不到，明天再试试吧", "masks"),
    ("酒精和消毒液也断货了", "disinfectant"),
    ("县医院急需防护服、护目镜", "protective_suits goggles"),
    ("宝宝的奶粉快吃完了，哪里能买", "infant_supplies"),
    ("水已经到二楼了，急需冲锋舟", "boats"),
    ("山上三个村缺帐篷和棉被", "shelter"),
    ("我们这栋楼停电两天了", "power"),
    ("整个镇子都断水了", "water"),
    ("市里血库告急", "blood"),
    ("口罩不缺了，现在缺的是防护服", "protective_suits"),
    ("口罩够用，但是呼吸机严重不足", "oxygen"),
    ("出门请戴好口罩；回家记得洗手", ""),
    ("社区今天给每户发了两个口罩，太感谢了！", ""),
    ("现在口罩已经不缺了", ""),
    ("本市不存在口罩短缺", ""),
    ("这边不需要帐篷了，谢谢大家", ""),
    ("街上好多人没有戴口罩", ""),
    ("乘车需要戴口罩", ""),
    ("口罩有的是，就是人手不够", ""),
    ("戴着口罩上班，严重缺乏睡眠", ""),
]
TRADITIONAL = [
    ("排了三個小時還是買不到口罩", "masks"),
    ("醫院的防護衣嚴重不足", "protective_suits"),
    ("附近藥局的酒精都賣完了", "disinfectant"),
    ("災區急需帳篷和飲用水", "shelter water"),
    ("家裡的奶粉不夠了", "infant_supplies"),
    ("快篩到處缺貨", "test_kits"),
    ("搭捷運請記得戴口罩", ""),
    ("口罩已經不再緊缺", ""),
    ("很多人沒有戴口罩", ""),
    ("謝謝大家捐贈的護目鏡", ""),
]
ENGLISH = [
    ("Our clinic has run out of masks and nobody answers the phone", "masks"),
    ("Three pharmacies later and I still can't find hand sanitizer", "disinfectant"),
    ("URGENT: the church hall needs blankets and diapers tonight", "shelter infant_supplies"),
    ("Hospitals in the region report a shortage of ventilators", "oxygen"),
    ("Baby formula is sold out across the county", "infant_supplies"),
    ("Dad is almost out of insulin and the road is closed", "medicine"),
    ("We've had no drinking water since the quake", "water"),
    ("Family of four on a roof, please send a boat", "boats"),
    ("We have enough masks, but we are short of gloves", "gloves"),
    ("Test kits are in short supply again", "test_kits"),
    ("Passengers need to wear a mask at all times", ""),
    ("Thanks to everyone who donated goggles", ""),
    ("The camp doesn't need tents any more", ""),
    ("Officials say there is no food shortage", ""),
    ("We are not running out of oxygen", ""),
    ("Got plenty of gloves, what we lack is time", ""),
    ("He was refused entry without a mask", ""),
    ("New study compares cloth and surgical masks", ""),
]


@pytest.mark.parametrize(("text", "names"), SIMPLIFIED + TRADITIONAL + ENGLISH)
def test_sentences(text, names):
    assert needed(text) == set(names.split())


@pytest.mark.parametrize(
    ("text", "stated"),
    [
        ("堤上急需沙袋", True),
        ("沙袋不够了", True),
        ("堤上不缺沙袋", False),
        ("战士们在搬沙袋", False),
        ("The levee crew ran out of sandbags", True),
        ("There's no sandbag shortage here", False),
        ("Filling sandbags all night", False),
    ],
)
def test_own_keywords(text, stated):
    assert bool(needed(text, [custom_material("沙袋,sandbag")])) is stated


def test_a_cue_in_the_next_post_does_not_count():
    assert need_bits(["急需", "口罩", "买不到", "", "口罩买不到"]).tolist() == [0, 0, 0, 0, 1]


def test_no_posts_and_no_mentions():
    assert need_bits([]).dtype == np.uint32
    assert need_bits(["急需休息"]).tolist() == [0]


def test_more_mentions_than_a_batch_holds():
    assert need_bits(["口罩买不到", "戴好口罩", "缺口罩" * 3] * 1500).tolist() == [1, 0, 1] * 1500


PIECES = [
    "口罩",
    "缺",
    "不",
    "没有",
    "缺水",
    "手套",
    " ",
    "，",
    "no ",
    "masks",
    "need ",
    "停电",
    "😷",
    "急需",
    "的",
]


@settings(derandomize=True, deadline=None, max_examples=150)
@given(st.lists(st.lists(st.sampled_from(PIECES), max_size=40).map("".join), max_size=5))
def test_need_depends_on_neither_other_posts_nor_other_materials(texts):
    together = need_bits(texts)
    assert together.tolist() == [need_bits([text])[0] for text in texts]
    assert (together & 1).tolist() == need_bits(texts, MATERIALS[:1]).tolist()
    assert not (together & ~find_mentions(characters_of(texts), MATERIALS).bits).any()


def test_the_weights_were_trained_on_these_cues():
    with np.load(need.WEIGHTS_FILE) as stored:
        assert stored["kinds"].tolist() == need_features.load_cues().kinds.tolist()
        assert len(stored["kinds"]) <= need_features._MOST_PHRASES


def test_the_digest_follows_the_data(monkeypatch, tmp_path):
    digest = need.need_digest.__wrapped__
    before = digest()
    edited = tmp_path / "cues.toml"
    edited.write_text(need.CUES_FILE.read_text("utf-8").replace("紧缺", "紧"), "utf-8")
    monkeypatch.setattr(need, "CUES_FILE", edited)
    with_other_cues = digest()
    monkeypatch.setattr(need, "_weights", lambda: np.zeros(3))
    assert len({before, with_other_cues, digest()}) == 3
