"""Tables as CSV and xlsx, in which no cell can run as a formula."""

import io
from collections.abc import Mapping

import pandas as pd

_FORMULA_START = r"^\s*[=+\-@＝＋－＠]|^[\t\r]"


def inert(table: pd.DataFrame) -> pd.DataFrame:
    """A spreadsheet reads a cell that starts with an apostrophe as text."""
    safe = table.copy()
    for place, dtype in enumerate(table.dtypes):
        if pd.api.types.is_string_dtype(dtype):
            safe.isetitem(place, _quoted(table.iloc[:, place]))
    return safe.set_axis(_quoted(table.columns.to_series()), axis=1)


def _quoted(cells: pd.Series) -> pd.Series:
    texts = cells.astype("str")
    return texts.mask(texts.str.contains(_FORMULA_START, na=False), "'" + texts)


def csv_text(table: pd.DataFrame, header: bool = True) -> str:
    """A named index becomes the first column."""
    return inert(_flat(table)).to_csv(index=False, header=header, float_format="%.6f", lineterminator="\n")


def csv_file(table: pd.DataFrame) -> bytes:
    """With a byte-order mark, without which Chinese Excel reads UTF-8 as GBK."""
    return csv_text(table).encode("utf-8-sig")


def workbook(sheets: Mapping[str, pd.DataFrame]) -> bytes:
    content = io.BytesIO()
    options = {"strings_to_formulas": False, "strings_to_urls": False}
    with pd.ExcelWriter(content, engine="xlsxwriter", engine_kwargs={"options": options}) as writer:
        for name, table in sheets.items():
            _flat(table).to_excel(writer, sheet_name=name, index=False, freeze_panes=(1, 0))
            writer.sheets[name].set_column(0, len(table.columns), 20)
    return content.getvalue()


def _flat(table: pd.DataFrame) -> pd.DataFrame:
    return table.reset_index() if table.index.name else table
