"""Hides phone numbers, ID numbers, addresses of mail and @names in a post that is shown or exported."""

import re

HIDDEN = "•••"
_NAME = re.compile(r"[A-Za-z0-9._+-]{0,64}[@＠][\w·.-]*\w")
_DATE = r"(?<!\d)(?:19|20)\d\d(?:[-/.][01]?\d[-/.][0-3]?\d|[01]\d[0-3]\d(?![ -]\d{3}))(?!\d)"
_GAP = r"[ \u00a0\u3000\u200b\-－—–.·()（）]{0,3}"
_NUMBER = re.compile(rf"(?P<date>{_DATE})|[+＋(（]?\d(?:{_GAP}\d){{6,}}[Xx]?")
_ROUND_AMOUNT = re.compile(r"[1-9]\d{0,3}0{5}")


def mask(text: str) -> str:
    return _NUMBER.sub(_hide_number, _NAME.sub(f"@{HIDDEN}", text))


def _hide_number(found: re.Match[str]) -> str:
    return found[0] if found["date"] or _ROUND_AMOUNT.fullmatch(found[0]) else HIDDEN
