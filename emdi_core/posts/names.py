"""What a column name means. The names themselves are data, in names.toml."""

import re
import tomllib
import unicodedata
from functools import lru_cache
from pathlib import Path

_NAMES = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))
FIELDS = tuple(_NAMES)
COUNTS = ("likes", "shares", "comments")
# A title is part of the post beside these. Beside others it is more likely the title of the page.
TEXTS_WITH_TITLE = frozenset({"desc", "selftext", "body", "contenttext", "笔记内容", "笔记正文", "笔记详情"})
LONGEST_NAME = 80


def plain(name: str) -> str:
    """A name without case, width, spaces and punctuation. "@" stays: @用户 is not 用户."""
    return re.sub(r"\.\$\w+|[^\w@]|_", "", unicodedata.normalize("NFKC", name).casefold())


_MEANINGS = {
    plain(name): (field, rank)
    for field, names in _NAMES.items()
    for rank, name in reversed(list(enumerate(names.split())))
}


def meaning(name: str) -> tuple[str, int] | None:
    """The field that goes by this name, and the name's rank among that field's names."""
    return _meaning(name) if len(name) <= LONGEST_NAME else None


@lru_cache(4096)
def _meaning(name: str) -> tuple[str, int] | None:
    return _MEANINGS.get(plain(re.sub(r"(?<=\w)\s*[(（\[][^()（）]*[)）\]]\s*$", "", name)))
