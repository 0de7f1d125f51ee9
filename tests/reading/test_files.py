import datetime as dt
import gzip
import io
import zipfile

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import xlsxwriter

from emdi_core import limits
from emdi_core.files import find_files
from emdi_core.messages import UserError
from emdi_core.posts import read_reference

CSV = "time,text\n2020-02-01,口罩\n".encode()
NOON = dt.datetime(2020, 2, 1, 12)


def zipped(members):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return data.getvalue()


def workbook(sheets, corner=(0, 0), finish=lambda sheet: None):
    data = io.BytesIO()
    with xlsxwriter.Workbook(data, {"default_date_format": "yyyy-mm-dd hh:mm"}) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for at, row in enumerate(rows):
                sheet.write_row(corner[0] + at, corner[1], row)
            finish(sheet)
    return data.getvalue()


def test_a_folder_gives_its_tables_in_order(tmp_path):
    for name in [
        "b.CSV",
        "a/c.jsonl.gz",
        ".hidden.csv",
        "~$lock.xlsx",
        "__MACOSX/d.csv",
        ".git/e.csv",
        "f.png",
    ]:
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_bytes(CSV)
    (tmp_path / "z.zip").write_bytes(zipped({"in/g.csv": CSV, "h.pdf": b"", "__MACOSX/._g.csv": b""}))
    assert [file.name for file in find_files([tmp_path])] == ["a/c.jsonl.gz", "b.CSV", "z.zip/in/g.csv"]


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(UserError, match=r"nowhere\.csv cannot be opened"):
        find_files([tmp_path / "nowhere.csv"])


def test_archives_are_transparent(read):
    assert read(gzip.compress(CSV), "a.csv.gz").column("text") == ["口罩"]
    assert read(zipped({"a.csv.gz": gzip.compress(CSV)}), "a.zip").column("text") == ["口罩"]
    assert read(zipped({"a.xlsx": workbook({"S": [["time", "text"], [NOON, "a"]]})}), "a.zip").column(
        "time"
    ) == [NOON]


def test_member_names_from_chinese_windows():
    data = zipped({"XXXX.csv": CSV}).replace(b"XXXX", "疫情".encode("gbk"))
    assert [file.name for file in find_files([("a.zip", data)])] == ["a.zip/疫情.csv"]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.zip", zipped({"a.csv": CSV})[:-30]),
        ("a.zip", b"not found"),
        ("a.csv.gz", gzip.compress(CSV)[:-10]),
        ("a.xlsx", workbook({"S": [["a"]]})[:-100]),
        ("a.xls", b"\xd0\xcf\x11\xe0" + bytes(600)),
        ("a.parquet", b"PAR1 and no more"),
    ],
    ids=range(6),
)
def test_a_damaged_file_is_found_and_then_refused(read, name, content):
    assert len(find_files([(name, content)])) == 1
    with pytest.raises(UserError, match=f"{name} cannot be read"):
        read(content, name)


def test_archives_that_swell_too_far_are_refused(read, monkeypatch):
    monkeypatch.setattr(limits, "UNPACKED_RATIO_FROM_MB", 1)
    swollen = CSV + b"\n" * 2 * limits.MB
    for name, content in [("a.csv.gz", gzip.compress(swollen)), ("a.zip", zipped({"a.csv": swollen}))]:
        with pytest.raises(UserError, match="too large when unpacked"):
            read(content, name)


def test_every_sheet_with_a_header_is_read(read):
    sheets = {
        "Notes": [["Collected in February"]],
        "One": [["id", "time", "text"], [4466900000000101, NOON, "a"], [123456789012, "never", "b"]],
        "Two": [["内容", "时间", "id"], [95, NOON, 123456789012]],
    }
    reader = read(workbook(sheets, corner=(2, 1)), "a.xlsx")
    assert [(p["line"], p["id"], p["text"]) for p in reader.posts] == [
        (4, None, "a"),
        (4, "123456789012", "95"),
    ]
    assert [(row.line, row.value) for row in reader.report.set_aside] == [(5, "never [One]")]
    assert "“Notes”" in reader.notes


def test_a_stray_cell_far_away_is_refused_before_it_fills_the_memory(read):
    with pytest.raises(UserError, match="stray cells"):
        read(
            workbook({"S": [["time", "text"]]}, finish=lambda sheet: sheet.write(40_000, 1000, "x")), "a.xlsx"
        )


def test_a_merged_date_belongs_to_each_row_and_a_merged_quantity_to_one():
    def merge(sheet):
        sheet.merge_range(1, 0, 2, 0, "2020-02-01")
        sheet.merge_range(1, 2, 2, 2, 10)

    content = workbook({"S": [["日期", "口罩", "酒精"], ["", 1.234], ["", 2]]}, corner=(0, 0), finish=merge)
    table = read_reference(find_files([("a.xlsx", content)])[0]).table
    assert table.to_dict("list") == {"口罩": [3.234], "酒精": [10]}


def test_parquet_with_typed_and_nested_columns(read):
    columns = {
        "id": [1223456789012345678, None],
        "created_at": pa.array([NOON, NOON], pa.timestamp("ns", "UTC")),
        "text": pa.array(["a", None]).dictionary_encode(),
        "public_metrics": [{"like_count": 3.0}, {"like_count": float("nan")}],
        "comments": [["x"], []],
    }
    pq.write_table(pa.table(columns), data := io.BytesIO())
    reader = read(data.getvalue(), "a.parquet", timezone="Asia/Shanghai")
    assert [(p["id"], p["text"], p["likes"]) for p in reader.posts] == [
        ("1223456789012345678", "a", 3),
        (None, "", 0),
    ]
    assert reader.times == ["2020-02-01 20:00:00"] * 2
