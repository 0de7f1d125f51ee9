"""The refusals that several readers share."""

from typing import Any

from emdi_core import limits
from emdi_core.messages import UserError


class NeedsOption(UserError):
    """A refusal that one reading option would mend; `option` names that field of `ReadOptions`."""

    option = ""

    def about(self, option: str) -> "NeedsOption":
        self.option = option
        return self


class EmptyFile(UserError):
    """Alone it is a mistake. Among others it is a crawl that found nothing."""


def damaged(name: str, cause: Any) -> UserError:
    return UserError(
        "{file} cannot be read: it is damaged, cut short or locked with a password ({cause}). "
        "Save or download it again.",
        file=name,
        cause=str(cause)[:200],
    )


def too_large(name: str, limit_mb: int) -> UserError:
    return UserError(
        "{file} would have to be read in one piece of more than {limit} MB. "
        "Save it as CSV or JSON Lines, which can be of any size.",
        file=name,
        limit=limit_mb,
    )


def row_too_long(name: str, line: int) -> UserError:
    return UserError(
        "{file}: the row at line {line} is longer than the limit of {limit} MB. "
        "Check that the file is a table with one post a row.",
        file=name,
        line=line,
        limit=limits.ROW_MB,
    )


def undecodable(name: str) -> NeedsOption:
    return NeedsOption(
        "{file} is not readable as text. If it is a table, name its encoding with --encoding "
        "(such as utf-8, gb18030 or big5), or save it again as UTF-8.",
        file=name,
    ).about("encoding")
