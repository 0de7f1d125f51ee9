"""Where reading stopped in a file that grows, so that the next run reads only what was appended."""

import hashlib
from dataclasses import dataclass
from typing import Any

from emdi_core.files import InputFile
from emdi_core.files.text import Place
from emdi_core.posts.options import ReadOptions

_CHECKED_BYTES = 4096


@dataclass(frozen=True)
class Bookmark:
    offset: int
    line: int
    encoding: str
    separator: str
    header: list[str] | None
    date_order: str | None
    good: int
    bad: int
    digest: str

    @property
    def place(self) -> Place:
        return Place(self.offset, self.line, self.encoding, self.separator)

    def saved(self) -> dict[str, Any]:
        return dict(vars(self))


def restored(saved: dict[str, Any] | None, file: InputFile, options: ReadOptions) -> Bookmark | None:
    """The bookmark, unless the bytes before it or the options have changed."""
    if not saved or saved.keys() != Bookmark.__dataclass_fields__.keys() or file.member is not None:
        return None
    bookmark = Bookmark(**saved)
    # Before the first good row, too little was seen to be sure of the encoding and the separator.
    return (
        bookmark if bookmark.good and bookmark.digest == digest_of(file, bookmark.offset, options) else None
    )


def digest_of(file: InputFile, offset: int, options: ReadOptions) -> str:
    # The time of collection moves with every run, and says nothing about rows that were read before.
    settings = (options.columns, options.encoding, options.year, options.date_order, options.timezone)
    digest = hashlib.sha256(repr(settings).encode())
    size = min(offset, _CHECKED_BYTES)
    with file.open() as stream:
        for start in (0, offset - size):
            stream.seek(start)
            digest.update(stream.read(size))
    return digest.hexdigest()
