"""Numbers as pages and spreadsheets show them: 1.2万, 10万+, 1.2K, "1,234", 赞[12], 3061.0."""

import math
import re
import unicodedata
from functools import lru_cache

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from emdi_core.files.blocks import flags

# A blank is NaN. What is neither blank nor a number is infinite.
UNREADABLE = math.inf
BLANKS = frozenset({"", "-", "--", "—", "–", "/", "无", "nan", "na", "n/a", "<na>", "null", "none", "\\n"})
_LARGEST_COUNT = 10**12
_SCALES = {
    "百": 2,
    "千": 3,
    "k": 3,
    "万": 4,
    "萬": 4,
    "w": 4,
    "百万": 6,
    "m": 6,
    "千万": 7,
    "亿": 8,
    "億": 8,
    "b": 9,
}
_LABEL = r"(?:点?赞|转发|评论|回复|分享|likes?|retweets?|reposts?|shares?|comments?|repl(?:y|ies))数?"
_UNIT = r"[个只件箱条次人套包盒瓶副份片台例元双袋吨]|pcs|pieces|units|boxes"
_LABELLED = re.compile(rf"(?:{_LABEL})?[\s:\[(]*(?P<number>.*?)[\s\])]*(?:[个条次人]?{_LABEL})?")
_NUMBER = re.compile(
    r"(?P<sign>[-+]?)(?P<digits>[\d.,][\d.,' ]*?)(?:e(?P<exponent>[-+]?\d{1,3}))?\s*"
    rf"(?P<scale>{'|'.join(_SCALES)})?\+?\s*(?P<unit>{_UNIT})?"
)
_POINT_GROUPS = r"^[^.,]*$|^[1-9]\d{0,2}(\.\d{3})+$"
_GROUPED = re.compile(r"[1-9]\d{0,2}([,.' ])\d{3}(?:\1\d{3})*(?:(?!\1)[.,](\d+))?")


def parse_counts(cells: pa.Array) -> np.ndarray:
    """Counts as floats: a blank is 0, and anything but a whole number is UNREADABLE."""
    # No count has decimals, so 1.234 is a thousand and more, unless every count is written like 12.000.
    values = _parse(cells, points_group=not _all_match(cells, r"^$|^\d+\.000$"))
    values[np.isnan(values)] = 0
    values[(values != np.floor(values)) | (values > _LARGEST_COUNT)] = UNREADABLE
    return values


def parse_decimals(cells: pa.Array) -> np.ndarray:
    """Quantities. Whether 1.234 and 1,234 have decimals is settled by the rest of the column."""
    commas_are_decimal = _any_match(cells, r"^\s*-?(\d+,(\d{1,2}|\d{4,})|0,\d+|[\d.]+\.\d{3},\d+)\s*$")
    # A spreadsheet that writes 12 without decimals does not write 1.500 for one and a half.
    trailing_zero = _any_match(cells, r"^[1-9]\d{0,2}\.\d\d0$") and _any_match(cells, r"^\d+$")
    only_groups = _all_match(cells, _POINT_GROUPS)
    points_group = commas_are_decimal or (only_groups and (trailing_zero or _any_match(cells, r"\.\d{3}\.")))
    return _parse(cells, points_group, commas_group=not commas_are_decimal)


def unclear_point(cells: pa.Array, values: np.ndarray) -> str | None:
    """A cell such as 1.234 among whole numbers, where nothing in the column rules out thousands."""
    fractions = np.isfinite(values) & (values != np.floor(values))
    unclear = fractions.any() and _all_match(cells, _POINT_GROUPS) and _any_match(cells, r"^\d{1,3}$")
    return cells[int(fractions.argmax())].as_py() if unclear else None


def parse_probabilities(cells: pa.Array) -> np.ndarray:
    try:  # these are nearly all distinct, so plain ones should not go through Python
        values = pc.cast(pc.if_else(pc.equal(cells, ""), None, cells), pa.float64())
        return values.to_numpy(zero_copy_only=False)
    except pa.ArrowInvalid:
        return _parse(cells, points_group=False, commas_group=False)


def units_in(cells: pa.Array) -> list[str]:
    found = (_NUMBER.fullmatch(_tidy(cell or "")) for cell in pc.unique(cells).to_pylist())
    return sorted({number["unit"] for number in found if number and number["unit"]})


def _any_match(cells: pa.Array, pattern: str) -> bool:
    return bool(pc.any(pc.match_substring_regex(cells, pattern)).as_py())


def _all_match(cells: pa.Array, pattern: str) -> bool:
    # The first few cells nearly always settle it.
    return all(
        pc.all(pc.match_substring_regex(some, pattern), min_count=0).as_py() for some in (cells[:8], cells)
    )


def _parse(cells: pa.Array, points_group: bool, commas_group: bool = True) -> np.ndarray:
    plain = flags(pc.ascii_is_decimal(cells))
    if plain.all():
        return pc.cast(cells, pa.float64()).to_numpy(zero_copy_only=False, writable=True)
    values = np.empty(len(cells))
    values[plain] = pc.cast(cells.filter(plain), pa.float64()).to_numpy()
    rest = cells.filter(~plain).fill_null("").dictionary_encode()
    distinct = [parse_number(cell[:100], points_group, commas_group) for cell in rest.dictionary.to_pylist()]
    values[~plain] = np.array(distinct)[rest.indices.to_numpy()]
    return values


def _tidy(cell: str) -> str:
    # Icon fonts leave private-use characters; Excel's guard for text leaves ="12" or '12.
    text = re.sub(r"[\u200b-\u200f\ufeff\ue000-\uf8ff\x00]", "", unicodedata.normalize("NFKC", cell))
    return text.lower().replace("−", "-").strip().strip("=\"'")


@lru_cache(1 << 17)
def parse_number(cell: str, points_group: bool = False, commas_group: bool = True) -> float:
    labelled = _LABELLED.fullmatch(_tidy(cell))
    if labelled and labelled["number"] in BLANKS:
        return math.nan
    if not labelled or not (number := _NUMBER.fullmatch(labelled["number"])):
        return UNREADABLE
    digits = number["digits"]
    if grouped := _GROUPED.fullmatch(digits):
        mark, decimals = grouped.groups()
        groups = {".": points_group and not (number["scale"] or number["exponent"]), ",": commas_group}
        if groups.get(mark, True) or decimals or digits.count(mark) > 1:
            digits = digits.replace(mark, "")
    digits = digits.replace(",", ".")
    if not re.fullmatch(r"\d+\.?\d*|\.\d+", digits):
        return UNREADABLE
    exponent = int(number["exponent"] or 0) + _SCALES.get(number["scale"], 0)
    return float(f"{number['sign']}{digits}e{exponent}")
