import gzip
import json

import pytest

CSV = '时间,内容\r\n13/02/2020,"口罩\r\n😡"\r\n内容,时间\r\n二,01/02/2020\r\n"三""",02/02/2020\r\n'
LINES = "".join(
    json.dumps({"time": "2020-02-01", "text": text}, ensure_ascii=False) + "\n" for text in "一二"
)


@pytest.mark.parametrize(
    ("name", "content"),
    [("a.csv", CSV.encode(encoding)) for encoding in ("utf-8-sig", "gb18030", "utf-16")]
    + [("a.jsonl", LINES.encode())],
    ids=["utf-8", "gb18030", "utf-16", "jsonl"],
)
def test_stopping_at_any_byte_and_resuming_gives_the_whole_file_once(read, tmp_path, name, content):
    path = tmp_path / name
    posts, bookmark, resumed = [], None, 0
    for end in range(24, len(content) + 1):
        path.write_bytes(content[:end])
        reader = read(path, growing=True, resume=bookmark)
        posts = posts + reader.posts if reader.resumed else reader.posts
        bookmark, resumed = json.loads(json.dumps(reader.bookmark)), resumed + reader.resumed
        assert reader.set_aside == []
        assert reader.report.held_back == (bookmark["offset"] < end)
    assert posts == read(path).posts
    assert resumed > 10


def test_no_new_rows_or_one_bad_one_is_no_error(read, tmp_path):
    path = tmp_path / "a.csv"
    path.write_text("time,text\n2020-02-01,a\n")
    bookmark = read(path).bookmark
    assert read(path, resume=bookmark).report.rows_read == 0
    path.write_text("time,text\n2020-02-01,a\nnever,b\n")
    assert [line for line, _ in read(path, resume=bookmark).set_aside] == [3]


def test_a_rewritten_file_or_other_options_start_again(read, tmp_path):
    path = tmp_path / "a.csv"
    path.write_text("time,text\n2020-02-01,a\n")
    bookmark = read(path).bookmark
    assert not read(path, resume=bookmark, timezone="UTC").resumed
    path.write_text("time,text\n2020-02-01,b\n2020-02-01,c\n")
    assert read(path, resume=bookmark).column("text") == ["b", "c"]


def test_a_row_that_was_read_unfinished_is_not_resumed_from_its_middle(read, tmp_path):
    path = tmp_path / "a.csv"
    path.write_text("time,text,likes\n2020-02-01,a,1")
    bookmark = read(path).bookmark
    path.write_text("time,text,likes\n2020-02-01,a,12\n")
    assert read(path, resume=bookmark).column("likes") == [12]


def test_only_plain_files_on_disk_have_a_bookmark(read, tmp_path):
    (tmp_path / "a.csv.gz").write_bytes(gzip.compress(CSV.encode()))
    assert read(tmp_path / "a.csv.gz").bookmark is None
    assert read(CSV).bookmark is None
