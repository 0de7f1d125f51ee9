"""The table of expected results, at the level of posts."""

import csv
import datetime as dt
from pathlib import Path

import pyarrow as pa
import pytest

from emdi_core.files import find_files
from emdi_core.messages import UserError
from emdi_core.posts import PostReader, ReadOptions

INPUTS = Path(__file__).parents[1] / "fixtures" / "inputs"
COUNTS = ("likes", "shares", "comments")


def rows_of(name, **dialect):
    with (INPUTS / name).open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file, **dialect))


def read(name, flags=""):
    words = flags.split()
    options = {flag[2:].replace("-", "_"): value for flag, value in zip(words[::2], words[1::2], strict=True)}
    options |= {"year": int(options["year"])} if "year" in options else {}
    reader = PostReader(find_files([INPUTS / name])[0], ReadOptions(**options))
    return pa.concat_tables(reader).to_pylist(), reader.report


@pytest.mark.parametrize(
    "case", rows_of("expected.tsv", delimiter="\t"), ids=lambda c: c["file"] + c["options"]
)
def test_expected_table(case):
    if case["expected"] != "same":
        with pytest.raises(UserError, match=case["expected"].removeprefix("refused: ")) as refusal:
            read(case["file"], case["options"])
        assert case["file"] in str(refusal.value)
        return
    posts, _ = read(case["file"], case["options"])
    latest = {post["id"] or post["line"]: post for post in posts}
    assert sorted((post["time"], post["text"], *(post[c] for c in COUNTS)) for post in latest.values()) == [
        (dt.datetime.fromisoformat(row["time"]), row["text"], *(int(row[c]) for c in COUNTS))
        for row in rows_of("clean.csv")
    ]


def test_bad_rows_are_reported_with_line_reason_and_value():
    posts, report = read("bad_rows.csv")
    assert [(row.line, str(row.reason), row.value) for row in report.set_aside] == [
        (5, "the time cannot be read, or is impossible", "2020-02-30 10:00"),
        (6, "a count is negative", "-5"),
        (
            7,
            "the row has more or fewer cells than the header",
            "9003,2020-02-02 10:00,口罩,逗号没加引号,1,1,1",
        ),
        (8, "the date is not between 2000 and 2099", "1970-01-01 08:00"),
    ]
    assert [post["line"] for post in posts[:5]] == [2, 3, 4, 9, 11]
    assert (report.rows_read, report.good, report.blank) == (16, 12, 0)


def test_blank_rows_and_later_headers_are_counted():
    _, report = read("appended_runs.csv")
    assert (report.rows_read, report.good, report.blank) == (18, 14, 4)
    assert report.columns["text"] == "微博正文"


def test_rounded_ids_are_dropped_and_noted():
    posts, report = read("excel_gb18030.csv")
    assert {post["id"] for post in posts} == {None}
    assert "rounded" in str(report.notes[0])


def test_nested_user_does_not_lend_its_id_or_time():
    post = read("weibospider.jsonl")[0][0]
    assert (post["id"], post["author"]) == ("4466900000000101", "1")
    assert post["crawled_at"] == dt.datetime(2023, 5, 14, 15, 11, 21)
