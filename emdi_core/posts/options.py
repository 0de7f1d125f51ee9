"""What a user can tell the reader about files that do not speak for themselves."""

import datetime as dt
import re
from dataclasses import dataclass
from zoneinfo import ZoneInfo

from emdi_core.messages import UserError
from emdi_core.posts.names import FIELDS, meaning, plain

DATE_ORDERS = ("dmy", "mdy", "ymd")
YEARS = range(2000, 2100)
EPOCH_ZONE = "Asia/Shanghai"


@dataclass(frozen=True)
class ReadOptions:
    columns: tuple[tuple[str, str], ...] = ()  # (field, name or position from 1); no name for "has none"
    encoding: str | None = None
    year: int | None = None
    date_order: str | None = None
    collected_at: str | None = None
    timezone: str | None = None

    def __post_init__(self) -> None:
        columns = {field.strip().lower(): str(name).strip() for field, name in self.columns}
        object.__setattr__(self, "columns", tuple(columns.items()))
        if unknown := [field for field in columns if field not in FIELDS]:
            raise UserError(
                "--column does not know the field “{field}”. Write FIELD=NAME, with one of: {fields}.",
                field=unknown[0],
                fields=", ".join(FIELDS),
            )
        if self.year is not None and self.year not in YEARS:
            raise UserError("--year must be a year from 2000 to 2099, not {value}.", value=self.year)
        if self.date_order is not None and self.date_order not in DATE_ORDERS:
            raise UserError("--date-order must be dmy, mdy or ymd, not “{value}”.", value=self.date_order)
        self._check_encoding()
        self.zone()
        self.collection()

    def _check_encoding(self) -> None:
        try:
            "a".encode("utf-8" if self.encoding is None else self.encoding)
        except (LookupError, ValueError) as error:
            raise UserError(
                "--encoding does not know “{value}”. Try utf-8, gb18030, big5, utf-16 or cp1252.",
                value=self.encoding,
            ) from error

    def zone(self) -> dt.tzinfo:
        """The clock for epoch numbers and, if `timezone` is set, for times that carry a zone."""
        name = (self.timezone or EPOCH_ZONE).strip()
        try:
            if offset := re.fullmatch(r"(?i)(?:utc|gmt)?(?:([+-])(\d\d?)(?::?([0-5]\d))?)?", name):
                size = dt.timedelta(hours=int(offset[2] or 0), minutes=int(offset[3] or 0))
                return dt.timezone(-size if offset[1] == "-" else size)
            return ZoneInfo(name)
        except (KeyError, ValueError, OSError) as error:
            raise UserError(
                "--timezone does not know “{value}”. Give a name such as Asia/Shanghai, or UTC, or +08:00.",
                value=self.timezone,
            ) from error

    def collection(self) -> dt.datetime | None:
        """`collected_at` on the posts' clock. A bare day stands for its end."""
        if self.collected_at is None:
            return None
        try:
            time = dt.datetime.fromisoformat(self.collected_at.strip())
        except ValueError:
            time = dt.datetime.min
        if time.year not in YEARS:
            raise UserError(
                "--collected-at must be a time such as 2020-02-03T23:59, not “{value}”.",
                value=self.collected_at,
            )
        if time.tzinfo and self.timezone:
            time = time.astimezone(self.zone())
        if not self.collection_has_clock:
            time = time.replace(hour=23, minute=59, second=59)
        return time.replace(tzinfo=None, microsecond=0)

    @property
    def collection_has_clock(self) -> bool:
        return len((self.collected_at or "").strip()) > len("2020-02-03")

    def field_of(self, name: str) -> str | None:
        """The field that a column of this name holds, if the user or the table of names says so."""
        for field, chosen in self.columns:
            if chosen and not chosen.isdecimal() and same_name(name, chosen):
                return field
        found = meaning(name)
        return found[0] if found else None


def same_name(name: str, chosen: str) -> bool:
    return name.strip() == chosen or (len(name) < 4 * len(chosen) + 8 and plain(name) == plain(chosen) != "")
