import csv
import io

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from emdi_core import limits
from emdi_core.files import find_files
from emdi_core.messages import UserError
from emdi_core.posts import NeedsOption, ReadOptions, preview

HEADER = "time,text,likes\n"
ROW = "2020-02-01 10:00,口罩,1\n"
WIDTH = "the row has more or fewer cells than the header"


@settings(
    derandomize=True,
    deadline=None,
    max_examples=60,
    suppress_health_check=[HealthCheck.function_scoped_fixture],
)
@given(
    texts=st.lists(st.text('a口😡,;\t"\n 1', max_size=40).map("<{}>".format), min_size=1, max_size=8),
    separator=st.sampled_from(",;\t|"),
    ending=st.sampled_from(["\n", "\r\n"]),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "gb18030"]),
)
def test_what_the_csv_module_writes_reads_back(
    read, tiny_blocks, texts, separator, ending, quoting, encoding
):
    file = io.StringIO()
    writer = csv.writer(file, delimiter=separator, lineterminator=ending, quoting=quoting)
    writer.writerows([["发布时间", "微博正文", "点赞数"], *(["2020-02-01", text, 1] for text in texts)])
    reader = read(file.getvalue().encode(encoding), encoding=encoding)
    assert reader.column("text") == texts
    assert reader.column("line") == [2 + at + "".join(texts[:at]).count("\n") for at in range(len(texts))]


@pytest.mark.parametrize(
    "texts",
    [['"a', "b", "c"], ['"a" b', "b", "c"], ['"a', "b", 'c 5"'], ['"a', 'b"', "c"], ['"a', "b", '"c']],
)
def test_stray_quotes_swallow_no_row(read, texts):
    assert read(HEADER + "".join(f"2020-02-01,{text},1\n" for text in texts)).column("text") == texts


def test_a_quoted_text_may_hold_what_looks_like_a_row(read):
    reader = read(HEADER + f'2020-02-01,"see\n{ROW}{HEADER}end",7\n' + ROW)
    assert reader.column("likes") == [7, 1]


def test_a_later_header_may_reorder_the_same_width(read, tiny_blocks):
    reader = read(HEADER + ROW * 9 + "shares,Text,time\n" + "5,口罩,2020-02-02\n" * 9)
    assert [(post["likes"], post["shares"]) for post in reader.posts] == [(1, 0)] * 9 + [(0, 5)] * 9
    assert (reader.report.blank, reader.report.missing_counts) == (1, ("comments",))
    assert "no column for shares" in reader.notes


def test_rows_may_stop_before_unused_columns_only(read):
    reader = read("time,text,likes,源微博正文\n" + ROW + "2020-02-01,cut\n" + "2020-02-01,a,b,1,\n")
    assert (reader.report.good, reader.set_aside) == (1, [(3, WIDTH), (4, WIDTH)])


def test_posts_above_the_header_are_not_taken_for_titles(read):
    reader = read("Export\nDate,2020-03-01\n" + ROW + HEADER + ROW)
    assert (reader.report.blank, reader.set_aside) == (2, [(3, "the row stands above the header")])


def test_too_many_bad_rows_refuse_the_file_with_examples(read):
    bad = "someday,口罩,1\n"
    assert read(HEADER + ROW + bad * 20).report.good == 1
    assert read(HEADER + ROW * 84 + bad * 21).report.good == 84
    with pytest.raises(UserError, match=r"21 of 104 rows.*line 85: “someday”"):
        read(HEADER + ROW * 83 + bad * 21)
    with pytest.raises(UserError, match="1 of 1 rows"):
        read(HEADER + bad)


def test_a_text_column_with_no_text_is_refused(read):
    assert read(HEADER + ROW + "2020-02-01,,1\n" * 9).column("text") == ["口罩"] + [""] * 9
    with pytest.raises(NeedsOption, match="empty in every row"):
        read(HEADER + "2020-02-01,,1\n" * 9)


def test_ids(read):
    ids = {
        "123456789012.0": "123456789012",
        "123456789012\t": "123456789012",
        "IsAb0": "IsAb0",
        "5e35": "5e35",
    }
    ids |= dict.fromkeys(["7", "7.0", "", "nan", "4.47E+15"])
    assert read("id,time,text\n" + "".join(f"{i},2020-02-01,a\n" for i in ids)).column("id") == list(
        ids.values()
    )
    in_full = (
        "id,time,text\n" + "1223456789012340000,2020-02-01,a\n" * 2 + "1223456789012350000,2020-02-01,b\n"
    )
    assert read(in_full).column("id") == [None] * 3


def test_p_positive(read):
    reader = read(
        "time,text,p_positive\n" + "".join(f"2020-02-01,a,{p}\n" for p in ["0.125", "", "1.5", "x"])
    )
    assert reader.column("p_positive") == [0.125, None]
    assert [line for line, _ in reader.set_aside] == [4, 5]


def test_text_alone_gives_every_row_in_order(read):
    reader = read("time,text,likes\n昨天,a,-1\n,,x\n1,b,c,d\n\n,text,\n", required=("text",))
    assert reader.column("text") == ["a", "", None, "text"]
    assert read('text\nno, none\n""\ntext\n', required=("text",)).column("text") == ["no, none", "", "text"]
    labelled = read("text,label\n内容,positive\nb,\n", required=("text",))
    assert labelled.column("label") == ["positive", None]


def test_columns_by_name_or_position(read):
    named = (("time", "When"), ("text", "said"))
    assert read("Title\nwhen,said,likes\n" + ROW, columns=named).column("likes") == [1]
    assert read(ROW * 2, columns=(("time", "1"), ("text", "2"))).column("line") == [1, 2]
    assert read("a,b,c\n" + ROW, columns=(("time", "1"), ("text", "2"))).column("line") == [2]
    assert read("one\ntwo\n", required=("text",), columns=(("text", "1"),)).column("text") == ["one", "two"]
    assert read(HEADER + ROW, columns=(("likes", ""),)).column("likes") == [0]


def test_columns_meant_for_another_file_do_no_harm(read):
    for columns in [(("text", "said"), ("shares", "rt")), (("time", "2"), ("text", "3"))]:
        reader = read(HEADER + ROW, columns=columns)
        assert reader.column("text") == ["口罩"]
        assert "does not apply" in reader.notes
    with pytest.raises(NeedsOption, match="no column “rt”"):
        read(HEADER + ROW, columns=(("shares", "rt"),))


def test_preview_labels_can_be_given_back():
    named, bare = find_files([("a.csv", b"Export\nwhen,said,\n" + ROW.encode()), ("b.csv", ROW.encode())])
    assert preview(named, ReadOptions()).to_dict("records") == [
        {"when": "2020-02-01 10:00", "said": "口罩", "3": "1"}
    ]
    assert list(preview(bare, ReadOptions())) == ["1", "2", "3"]


@pytest.mark.parametrize(
    ("encoding", "text"),
    [(name, "买不到口罩") for name in ("gbk", "utf-16-le", "utf-16-be", "utf-8")]
    + [("cp1252", "we’re out, café")],
)
@pytest.mark.parametrize("plain_rows", [0, 3000])
def test_encodings_without_a_mark(read, encoding, text, plain_rows):
    content = "time\ttext\n" + "2020-02-01\tmasks\n" * plain_rows + f"2020-02-01\t{text}\n"
    assert read(content.encode(encoding)).column("text")[-1] == text


def test_another_encoding_can_be_named(read):
    content = HEADER + "2020-02-01,買不到口罩，藥局都賣完了,1\n"
    assert read(content.encode("big5"), encoding="big5").column("text") == ["買不到口罩，藥局都賣完了"]


@pytest.mark.parametrize("encoding", ["utf-8", "gb18030"])
def test_undecodable_rows_are_set_aside_not_mangled(read, encoding):
    good = (ROW * 1000).encode(encoding)
    reader = read(HEADER.encode() + good + b"2020-02-01,\xff\xff,1\n" + good, encoding=encoding)
    assert set(reader.column("text")) == {"口罩"}
    assert reader.set_aside == [(1002, "the row has bytes that do not fit the file's encoding")]


def test_limits_on_texts_and_rows(read):
    assert read(HEADER + f"2020-02-01,{'口' * limits.TEXT_CHARACTERS},1\n").report.good == 1
    with pytest.raises(UserError, match="line 2 is longer than the limit of 100,000"):
        read(HEADER + f"2020-02-01,{'a' * (limits.TEXT_CHARACTERS + 1)},1\n")
    for filler in ("a" * 12 * limits.MB, "," * 3 * limits.MB):
        with pytest.raises(UserError, match="line 3 is longer than the limit of 4 MB"):
            read(HEADER + ROW + filler)


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        (
            "id\tconversation_id\tcreated_at\tdate\ttime\ttimezone\tusername\ttweet\tlikes_count\tretweet\n"
            "1223456789012345678\t1\t2020-01-31 11:10:00 CST\t2020-01-31\t11:10:00\t-0600"
            "\tu\ta, b\t3\tFalse\n",
            ("1223456789012345678", "a, b", 3),
        ),
        (
            "Tweet_Website,Author_Name,Tweet_Timestamp,Tweet_Content,Tweet_Number_of_Likes\n"
            "x,u,2020-01-31T17:10:00.000Z,a,1.2K\n",
            (None, "a", 1200),
        ),
        (
            "comment_id,create_time,aweme_id,content,like_count\n700000000001,1580490600,600000000001,a,3\n",
            ("700000000001", "a", 3),
        ),
        (
            "aweme_id,title,desc,create_time,liked_count\n600000000001,a,a,1580490600,3\n",
            ("600000000001", "a", 3),
        ),
        (
            "video_id,title,desc,create_time,liked_count\n600000000001,a,b,1580490600,3\n",
            ("600000000001", "a b", 3),
        ),
        ("标题,正文,发布日期,发布时间,点赞（次）\n口罩 - 搜索,a,2020/2/1,1:10,3\n", (None, "a", 3)),
    ],
    ids=["twint", "octoparse", "comments", "douyin", "bilibili", "page title"],
)
def test_more_layouts(read, content, expected):
    reader = read(content, timezone="Asia/Shanghai")
    assert [(post["id"], post["text"], post["likes"]) for post in reader.posts] == [expected]
    assert reader.times == ["2020-02-01 01:10:00"]
