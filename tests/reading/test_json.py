import json

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from emdi_core.messages import UserError

seeded = settings(derandomize=True, deadline=None, max_examples=50)
POSTS = [
    {"id": 1223456789012345671 + n, "created_at": "2020-02-01", "text": f'口罩"],{n}\\'} for n in range(3)
]
LINE = json.dumps(POSTS[0]) + "\n"
words = st.text(max_size=12)
values = st.recursive(
    st.none() | st.booleans() | st.floats() | words,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(words, inner, max_size=3),
    max_leaves=6,
)


@seeded
@given(words, values, st.integers(0, 10**6), st.booleans())
def test_what_the_json_module_writes_reads_back(read, text, other, likes, escaped):
    post = {
        "x": other,
        "text": f"<{text}>",
        "public_metrics": {"x": other, "like_count": likes},
        "time": 1580515800,
    }
    lines = [json.dumps(value, ensure_ascii=escaped) for value in (post, {"data": [post, post]})]
    posts = read("\n".join(lines), "a.jsonl", encoding="utf-8").posts
    assert [(post["line"], post["text"], post["likes"]) for post in posts] == [
        (n, f"<{text}>", likes) for n in (1, 2, 2)
    ]


def test_a_line_cut_anywhere_is_set_aside(read):
    line = json.dumps({**POSTS[0], "user": {"tags": [1, {"a": None}]}})
    cuts = [line[:end] + rest for end in range(1, len(line)) for rest in ("\n", LINE)]
    reader = read(LINE * 1000 + "".join(cuts), "a.jsonl")
    assert reader.report.good == 1000
    assert reader.set_aside == [
        (1001 + n, "the line is not a complete JSON object") for n in range(len(cuts))
    ]


@pytest.mark.parametrize(
    "content",
    [
        json.dumps(POSTS),
        json.dumps(POSTS, indent=2, ensure_ascii=False),
        json.dumps({"user": {"id": 1, "created_at": "2012-05-05"}, "weibo": POSTS}, indent=4),
        json.dumps({"data": POSTS, "includes": {"tweets": POSTS[:1]}, "meta": {}}) + "\n",
        json.dumps({"meta": {}, "data": POSTS}) + "\n" + json.dumps({"meta": {}}) + "\n",
        json.dumps({"exported": POSTS}),
        json.dumps({post["id"]: post for post in POSTS}),
        "".join(json.dumps({"data": post, "matching_rules": []}) + "\n" for post in POSTS),
        "".join(json.dumps(post, indent=1) for post in POSTS),
        pd.DataFrame(POSTS).to_json(),
    ],
    ids=range(10),
)
def test_posts_come_out_of_their_wrappers(read, tiny_blocks, content):
    reader = read(content, "a.json")
    assert [(post["id"], post["text"]) for post in reader.posts] == [(str(p["id"]), p["text"]) for p in POSTS]
    assert reader.set_aside == []


def test_the_fullest_text_wins_and_quoted_posts_are_ignored(read):
    lines = [
        {"date": "2020-02-01", "text": "cut…", "extended_tweet": {"full_text": "whole"}, "likeCount": 1},
        {"date": "2020-02-01", "text": "short", "quotedTweet": {"text": "other", "likeCount": 9}},
        {"date": "2020-02-01", "rawContent": "half \ud83d", "renderedContent": "x", "likeCount": "1.2万"},
    ]
    reader = read("\n".join(map(json.dumps, lines)), "a.jsonl")
    assert [(p["text"], p["likes"]) for p in reader.posts] == [
        ("whole", 1),
        ("short", 0),
        ("half \ufffd", 12_000),
    ]


def test_records_of_another_kind_are_not_counted_as_blank(read):
    reader = read(LINE + '\n{"said": "a"}\n', "a.jsonl")
    assert (reader.report.blank, reader.set_aside) == (1, [(3, "the time is blank")])


def test_a_broken_document_names_its_line(read, tiny_blocks):
    with pytest.raises(UserError, match="not valid JSON at line 13"):
        read(json.dumps(POSTS, indent=1).replace("5673,", "5673,,"), "a.json")
    with pytest.raises(UserError, match="not valid JSON"):
        read(json.dumps(POSTS)[:-9], "a.json")
