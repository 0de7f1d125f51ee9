"""Finding the files that a user means, and opening them through any gzip or zip wrapping."""

import gzip
import io
import lzma
import os
import zipfile
import zlib
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field, replace
from pathlib import Path, PurePosixPath
from typing import IO, Any

from emdi_core import limits
from emdi_core.files.errors import damaged
from emdi_core.messages import UserError

TABLE_SUFFIXES = frozenset(
    {".csv", ".tsv", ".txt", ".json", ".jsonl", ".ndjson", ".xlsx", ".xlsm", ".xls", ".ods", ".parquet"}
)
_ARCHIVE_ERRORS = (
    zipfile.BadZipFile,
    zlib.error,
    lzma.LZMAError,
    gzip.BadGzipFile,
    EOFError,
    NotImplementedError,
)
_ZIP_NAMES_ARE_UTF8 = 0x800


@dataclass(frozen=True)
class InputFile:
    name: str
    path: Path | None  # for a member of an archive, the archive's
    size: int
    content: bytes | None = field(default=None, repr=False)  # of an upload
    member: int | None = None  # the position in a zip archive

    @property
    def suffix(self) -> str:
        return _suffix(self.name)

    @contextmanager
    def open(self) -> Iterator[IO[bytes]]:
        """The unpacked bytes. Whatever goes wrong in reading them is raised as a UserError."""
        try:
            with ExitStack() as stack:
                yield self._unpacked(stack)
        except _ARCHIVE_ERRORS as error:
            raise damaged(self.name, error) from error
        except OSError as error:
            raise _cannot_open(self.name, error) from error

    def _stored(self) -> IO[bytes]:
        return self.path.open("rb") if self.path else io.BytesIO(self.content or b"")

    def _unpacked(self, stack: ExitStack) -> IO[bytes]:
        stored = stack.enter_context(self._stored())
        stream: Any = stored
        packed = self.size
        if self.member is not None:
            archive = stack.enter_context(zipfile.ZipFile(stored))
            entry = archive.infolist()[self.member]
            packed = entry.compress_size
            check_unpacked_size(self.name, packed, entry.file_size)
            try:
                stream = stack.enter_context(archive.open(entry))
            except (RuntimeError, ValueError) as error:  # a password, or a wrong offset
                raise damaged(self.name, error) from error
        if peek(stream, 2) == b"\x1f\x8b":
            stream = stack.enter_context(_LimitedGzip(stream, self.name, packed))
        return stream


class _LimitedGzip(gzip.GzipFile):
    """A gzip stream does not declare its size, so it is measured as it is read."""

    def __init__(self, stream: Any, name: str, packed: int) -> None:
        super().__init__(fileobj=stream, mode="rb")
        self._shown, self._packed = name, packed

    def read(self, size: int | None = -1) -> bytes:
        data = super().read(size)
        check_unpacked_size(self._shown, self._packed, self.tell())
        return data


def peek(stream: IO[bytes], size: int) -> bytes:
    head = stream.read(size)
    stream.seek(0)
    return head


def check_unpacked_size(name: str, packed: int, unpacked: int) -> None:
    allowed = max(limits.UNPACKED_RATIO_FROM_MB * limits.MB, limits.UNPACKED_RATIO * packed)
    if unpacked > min(allowed, limits.UNPACKED_GB * 1024 * limits.MB):
        raise UserError(
            "{file} is too large when unpacked: the limit is {ratio} times its packed size, and {limit} GB. "
            "If it really holds posts, unpack it first.",
            file=name,
            ratio=limits.UNPACKED_RATIO,
            limit=limits.UNPACKED_GB,
        )


def find_files(sources: Iterable[Path | tuple[str, bytes]]) -> list[InputFile]:
    """Every table among files, folders, zip archives and uploads, which are (name, bytes)."""
    files = [table for source in sources for file in _files_of(source) for table in _members(file)]
    names = Counter(file.name for file in files)
    return [_with_folder(file) if names[file.name] > 1 else file for file in files]


def _files_of(source: Path | tuple[str, bytes]) -> list[InputFile]:
    if isinstance(source, tuple):
        return [InputFile(source[0], None, len(source[1]), source[1])]
    path = Path(source)
    try:
        if path.is_dir():
            return _folder_files(path)
        if path.exists() and not path.is_file():  # a pipe can be read only once
            return _files_of((path.name, path.read_bytes()))
        return [InputFile(_printable(path.name), path, path.stat().st_size)]
    except OSError as error:
        raise _cannot_open(_printable(str(path)), error) from error


def _folder_files(folder: Path) -> list[InputFile]:
    names = sorted(path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file())
    files = []
    for name in filter(_is_wanted, names):
        with suppress(FileNotFoundError):  # a crawler has just moved it
            files.append(InputFile(_printable(name), folder / name, (folder / name).stat().st_size))
    return files


def _members(file: InputFile) -> list[InputFile]:
    """The tables in a zip archive. Anything else stands for itself, and explains itself when read."""
    if file.suffix in TABLE_SUFFIXES:
        return [file]
    try:
        with file._stored() as stored, zipfile.ZipFile(stored) as archive:
            if is_workbook(archive):
                return [file]
            entries = [(_entry_name(entry), at, entry) for at, entry in enumerate(archive.infolist())]
    except (*_ARCHIVE_ERRORS, OSError, ValueError):
        return [file]
    members = [
        replace(file, name=f"{file.name}/{name}", size=entry.file_size, member=at)
        for name, at, entry in sorted(entries)
        if _is_wanted(name) and not entry.is_dir()
    ]
    return members or [file]


def is_workbook(archive: zipfile.ZipFile) -> bool:
    return not {"[Content_Types].xml", "mimetype"}.isdisjoint(archive.namelist())


def _entry_name(entry: zipfile.ZipInfo) -> str:
    """Without the UTF-8 flag, macOS still writes UTF-8, and Chinese Windows writes GBK."""
    if not entry.flag_bits & _ZIP_NAMES_ARE_UTF8:
        for encoding in ("utf-8", "gb18030"):
            with suppress(UnicodeError):
                return entry.filename.encode("cp437").decode(encoding)
    return entry.filename


def _is_wanted(name: str) -> bool:
    parts = PurePosixPath(name).parts
    hidden = any(part.startswith((".", "~$")) or part == "__MACOSX" for part in parts)
    return not hidden and _suffix(name) in TABLE_SUFFIXES | {".zip"}


def _suffix(name: str) -> str:
    return PurePosixPath(name.lower().removesuffix(".gz")).suffix


def _printable(name: str) -> str:
    return os.fsencode(name).decode(errors="replace")


def _with_folder(file: InputFile) -> InputFile:
    if file.path is None:
        return file
    inside = file.name.partition(_printable(file.path.name))[2] if file.member is not None else ""
    return replace(file, name=_printable(str(file.path)) + inside)


def _cannot_open(name: str, error: OSError) -> UserError:
    return UserError(
        "{file} cannot be opened ({cause}). Check its name and permissions.",
        file=name,
        cause=error.strerror or str(error),
    )
