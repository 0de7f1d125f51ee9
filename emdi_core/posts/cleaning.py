"""Texts and ids, tidied so that two copies of one post compare equal."""

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from emdi_core.files.blocks import buffers_of, flags
from emdi_core.posts.numbers import BLANKS

_INVISIBLE = "".join(
    map(
        chr,
        [
            *range(0x21),
            0x7F,
            0x85,
            0xA0,
            0xAD,
            *range(0x2000, 0x2010),
            *range(0x2028, 0x2030),
            0x2060,
            0x3000,
            0xFEFF,
        ],
    )
)
_NO_ID = pa.array(
    sorted({spell(blank) for blank in BLANKS for spell in (str, str.upper, str.title)} | {"NaN"})
)
_ROW_NUMBER_DIGITS = 8
_EXCEL_DIGITS = 15


def trimmed(cells: pa.Array) -> pa.Array:
    return pc.utf8_trim(cells, _INVISIBLE)


def or_null(cells: pa.Array) -> pa.Array:
    """Trimmed, with null for a blank."""
    cells = trimmed(cells)
    return _without(cells, flags(pc.equal(cells, "")))


def texts_of(text: pa.Array, title: pa.Array | None) -> pa.Array:
    text = trimmed(text)
    if title is None:
        return text
    title, text = trimmed(title).fill_null(""), text.fill_null("")
    # Douyin repeats its text as the title.
    return pc.if_else(pc.equal(title, text), text, trimmed(pc.binary_join_element_wise(title, text, " ")))


def ids_of(cells: pa.Array) -> tuple[pa.Array, bool]:
    """The ids that can be trusted to tell posts apart across files, and whether Excel rounded some."""
    ids = pc.utf8_trim(cells, _INVISIBLE + "=\"'")
    rounded = np.zeros(len(ids), bool)
    if not flags(pc.ascii_is_alnum(ids)).all():
        rounded = flags(pc.match_substring_regex(ids, r"^\d([.,]\d+)?[eE]\+\d+$|^\d[.,]\d+[eE]\d+$"))
        ids = pc.replace_substring_regex(ids, r"^(\d+)\.0+$", r"\1")
    numeric, lengths = flags(pc.ascii_is_decimal(ids)), np.diff(buffers_of(ids)[0])
    long = numeric & (lengths > _EXCEL_DIGITS)
    # Shown in full, a rounded id has only zeros after its 15th digit. A few ids may end so by chance.
    if (
        long.sum() > 2
        and pc.max(pc.binary_length(pc.ascii_rtrim(ids.filter(long), "0"))).as_py() <= _EXCEL_DIGITS
    ):
        rounded |= long
    useless = rounded | (numeric & (lengths <= _ROW_NUMBER_DIGITS)) | flags(pc.is_in(ids, _NO_ID))
    return _without(ids, useless), bool(rounded.any())


def twins_of(id_cells: pa.Array, seconds: np.ndarray, texts: pa.Array) -> np.ndarray:
    """0, 1, 2… for rows alike in time and text that have different short ids.

    Such ids may restart in each file, so they cannot join posts; within a file they still tell them apart.
    """
    twins = np.zeros(len(texts), np.int64)
    lengths = np.diff(buffers_of(texts)[0])
    alike = np.flatnonzero(pd.Index(seconds.astype(np.int64) << 20 | lengths).duplicated(keep=False))
    ids = pc.utf8_trim(id_cells.take(alike), _INVISIBLE).to_pandas().str.removesuffix(".0")
    short = ids.str.fullmatch(f"[0-9]{{1,{_ROW_NUMBER_DIGITS}}}", na=False).to_numpy()
    rows = alike[short]
    twins[rows] = (
        ids[short]
        .astype(int)
        .groupby([seconds[rows], texts.take(rows).fill_null("").to_numpy(False)])
        .rank(method="dense")
        - 1
    )
    return twins


def _without(cells: pa.Array, where: np.ndarray) -> pa.Array:
    return pc.if_else(where, pa.scalar(None, pa.string()), cells) if where.any() else cells
