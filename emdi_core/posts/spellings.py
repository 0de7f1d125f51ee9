"""The spellings of a time.

A million times have only a few shapes, such as "9999/9/99 9:99", with a 9 for every digit. Each shape is
matched once, in Python, and tells where its numbers stand; NumPy then reads them from all times at once.
"""

import re
from enum import IntEnum
from functools import lru_cache
from types import SimpleNamespace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from emdi_core.files.blocks import buffers_of, strings
from emdi_core.posts.numbers import BLANKS


class Kind(IntEnum):
    UNREADABLE = 0
    BLANK = 1
    DATE = 2
    EITHER_ORDER = 3  # day, month and year stand for the first, second and third number
    ANY_ORDER = 4  # the same, and the year may be the first
    DAYS_AGO = 5
    TIME_AGO = 6
    EPOCH = 7
    SERIAL = 8
    CLOCK = 9


_MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]
_ZONE_HOURS = {
    "z": 0,
    "utc": 0,
    "gmt": 0,
    "中国标准时间": 8,
    "北京时间": 8,
    "hkt": 8,
    "sgt": 8,
    "jst": 9,
    "kst": 9,
}
_ZONE_HOURS |= {
    "est": -5,
    "edt": -4,
    "cdt": -5,
    "mst": -7,
    "mdt": -6,
    "pst": -8,
    "pdt": -7,
    "cet": 1,
    "cest": 2,
}
_DAYS_AGO = {"今天": 0, "today": 0, "昨天": 1, "yesterday": 1, "前天": 2}
_SECONDS = {"秒": 1, "s": 1, "分": 60, "m": 60, "小": 3600, "h": 3600, "天": 86400, "d": 86400}
AM, PM, NOON, NIGHT = 1, 2, 3, 4
_HALVES = {
    "a": AM,
    "上午": AM,
    "凌晨": AM,
    "早上": AM,
    "p": PM,
    "下午": PM,
    "傍晚": PM,
    "中午": NOON,
    "晚上": NIGHT,
}

_WEEKDAY = r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?|\(?(?:星期|周)[一二三四五六日天]\)?)"
_MONTH = (
    r"(?P<month_name>jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    r"|sep(?:tember|t)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)\.?"
)
_DAY = r"(?P<day>99?)(?:st|nd|rd|th)?"
_CLOCK = (
    r"(?P<half>上午|凌晨|早上|下午|傍晚|中午|晚上)?\s*(?P<hour>99?)(?:[:时点]|(?=\s*[ap]\.?m\b))(?P<minute>99?)?分?"
    r"(?::?(?P<second>99?)秒?(?:[.,]9+)?)?(?:\s*(?P<half_after>[ap](?=\.?m\b)|上午|下午)(?:\.?m\.?)?)?"
)
_ZONE = (
    rf"(?:\s*(?P<zone_name>{'|'.join(_ZONE_HOURS)})(?![a-z]))?"
    r"(?:\s*(?P<sign>[+-])(?P<zone_hour>99?)(?::?(?P<zone_minute>99))?)?"
)
_THEN_CLOCK = rf"(?:[\s,]*{_WEEKDAY})?(?:(?:[\s,·t_-]|at)*{_CLOCK}{_ZONE})?"
_DATES = (
    (Kind.DATE, r"(?P<year>9999|99(?=年))\s*[-/.年]\s*(?P<month>99?)\s*[-/.月]\s*(?P<day>99?)(?:\s*[日号])?"),
    (Kind.ANY_ORDER, r"(?P<day>99)[-.](?P<month>99?)[-.](?P<year>99?)(?!9)"),
    (Kind.EITHER_ORDER, r"(?P<day>99?)[-/.](?P<month>99?)[-/.](?P<year>9999|99)"),
    (Kind.DATE, rf"{_DAY}[\s-]*{_MONTH}(?:[\s,-]*(?P<year>9999|99)(?![9:]))?"),
    (Kind.DATE, rf"{_MONTH}\s*{_DAY}(?:[\s,]+(?P<year>9999))?"),
    (Kind.DATE, r"(?P<month>99?)[-月](?P<day>99?)[日号]?"),
    (Kind.EITHER_ORDER, r"(?P<day>99?)/(?P<month>99?)"),
    (Kind.DAYS_AGO, rf"(?P<days_ago>{'|'.join(_DAYS_AGO)})"),
)
_AGO = r"秒钟?前|分钟?前|小时前|天前|(?:s|secs?|seconds?|m|mins?|minutes?|h|hrs?|hours?|d|days?)(?: ago)?"
_SPELLINGS = (
    (Kind.DATE, rf"{_MONTH}\s+{_DAY}\s+{_CLOCK}{_ZONE}\s+(?P<year>9999)"),  # Twitter's and Weibo's
    *((kind, date + _THEN_CLOCK) for kind, date in _DATES),
    *((kind, rf"{_CLOCK}{_ZONE}[\s,·-]+{date}") for kind, date in _DATES),
    (Kind.EPOCH, r"(?P<amount>9{10})(?:999){0,3}(?:\.9+)?$"),
    (
        Kind.DATE,
        rf"(?P<year>9999)(?P<month>99)(?P<day>99)"
        rf"(?:\.9$|[\st_]*(?P<hour>99):?(?P<minute>99):?(?P<second>99)?{_ZONE})?",
    ),
    (Kind.SERIAL, r"(?P<amount>9{5})(?:[.,](?P<fraction>9{1,9})9*)?$"),
    (Kind.TIME_AGO, rf"(?P<amount>9{{1,4}})\s*(?P<unit>{_AGO})|刚刚|just now|now$"),
    (Kind.CLOCK, _CLOCK + _ZONE + "$"),
)
# Words may follow a time, such as 来自 iPhone, but nothing that could be a part of it left unread.
_BEFORE = r"[\s\u200b-\u200f\ufeff\x00=\"']*(?:发布于|发表于|编辑于|posted(?: on)?)?\s*"
_AFTER = r"(?P<words>(?:\s+[^\s9:+./-]|[^\x00-\x7f]|[(\[\"\x00]).*|\s*)"
_UNREAD_CLOCK = re.compile(r"\W*(?:[上下]午|晚上|[ap]m)?\s*9+[:.]99")

NUMBERS = (
    "year",
    "month",
    "day",
    "hour",
    "minute",
    "second",
    "zone_hour",
    "zone_minute",
    "amount",
    "fraction",
)
_FACTS = ("kind", "named_month", "half", "zoned", "sign", "named_zone", "unknown_zone", "unit")
_NINES = np.array([ord("9") if chr(byte) in "0123456789" else byte for byte in range(256)], np.uint8)
_LONGEST = 100


@lru_cache(1)
def _patterns() -> list[tuple[Kind, re.Pattern[str]]]:
    return [
        (kind, re.compile(rf"{_BEFORE}(?:{_WEEKDAY}[\s,]*)?(?>{time}){_AFTER}", re.I | re.S))
        for kind, time in _SPELLINGS
    ]


@lru_cache(1 << 15)
def _plan(shape: str) -> tuple[int, ...]:
    """The first byte and the length of each of NUMBERS, and then the _FACTS."""
    for kind, pattern in _patterns():
        if (match := pattern.fullmatch(shape)) and not _UNREAD_CLOCK.match(match["words"]):
            found = {name: text.lower() for name, text in match.groupdict().items() if text}
            firsts = [len(shape[: match.start(name)].encode()) if name in found else 0 for name in NUMBERS]
            return *firsts, *(len(found.get(name, "")) for name in NUMBERS), *_facts(kind, found)
    blank = shape.strip().lower() in BLANKS | {"nat"}
    return *[0] * (2 * len(NUMBERS)), *_facts(Kind.BLANK if blank else Kind.UNREADABLE, {})


def _facts(kind: Kind, found: dict[str, str]) -> tuple[int, ...]:
    zoned = "sign" in found or "zone_name" in found
    return (
        kind,
        _MONTHS.index(found["month_name"][:3]) + 1 if "month_name" in found else 0,
        _HALVES.get(found.get("half") or found.get("half_after", ""), 0),
        zoned,
        -1 if found.get("sign") == "-" else 1,
        0 if "sign" in found else _ZONE_HOURS.get(found.get("zone_name", ""), 0),
        not zoned and bool(re.fullmatch(r"\s*(?:[a-z]{1,3}t|.*时间|.* time)\s*", found.get("words", ""))),
        _DAYS_AGO.get(found.get("days_ago", ""), 0) or _SECONDS.get(found.get("unit", " ")[0], 0),
    )


def spell_out(cells: pa.Array) -> SimpleNamespace:
    """Arrays with an item for each cell: NUMBERS (0 if absent), their `digits`, and the _FACTS."""
    cells = cells.fill_null("") if cells.null_count else cells
    shapes = _shapes(cells)
    if re.search("[０-９：／－]", "".join(shapes.dictionary.to_pylist())):
        cells = pc.utf8_normalize(cells, "NFKC")
        shapes = _shapes(cells)
    offsets, data = buffers_of(cells)
    plans = np.array([_plan(shape[:_LONGEST]) for shape in shapes.dictionary.to_pylist()], np.int64).T
    which = shapes.indices.to_numpy()
    parts = dict(zip(_FACTS, plans[2 * len(NUMBERS) :].take(which, axis=1), strict=True))
    digits = {}
    for at, name in enumerate(NUMBERS):
        lengths = plans[len(NUMBERS) + at]
        digits[name], first = lengths[which], offsets[:-1] + plans[at][which]
        parts[name] = value = np.zeros(len(cells), np.int64)
        for step in range(lengths.max()):
            digit = data.take(first + step, mode="clip") - ord("0")
            np.copyto(value, value * 10 + digit, where=step < digits[name])
    return SimpleNamespace(**parts, digits=digits)


def _shapes(cells: pa.Array) -> pa.DictionaryArray:
    offsets, data = buffers_of(cells)
    return strings(offsets, pa.py_buffer(_NINES.take(data[: offsets[-1]]))).dictionary_encode()
