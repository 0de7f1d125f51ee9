"""The import report: what became of every row."""

from dataclasses import dataclass, field

import pandas as pd

from emdi_core.messages import Message, UserError

SET_ASIDE_COLUMNS = {"file": "str", "line": "int64", "reason": "str", "value": "str"}


@dataclass(frozen=True)
class Rows:
    """read = kept + duplicates + blank + set_aside. Blank rows include titles and repeated headers."""

    read: int = 0
    kept: int = 0
    duplicates: int = 0
    blank: int = 0
    set_aside: int = 0

    def __add__(self, other: "Rows") -> "Rows":
        return Rows(**{name: count + getattr(other, name) for name, count in vars(self).items()})

    @property
    def sentence(self) -> Message:
        return Message(
            "{read:,} rows read = {kept:,} kept + {duplicates:,} duplicates + {blank:,} blank or header rows "
            "+ {set_aside:,} set aside.",
            **vars(self),
        )


def set_aside_table(rows: list[tuple[str, int, str, str]]) -> pd.DataFrame:
    return pd.DataFrame(rows, columns=list(SET_ASIDE_COLUMNS)).astype(SET_ASIDE_COLUMNS)


@dataclass
class ImportReport:
    """One run over some files. A refused file adds nothing, to the rows or to the study."""

    rows: Rows = field(default_factory=Rows)
    set_aside: pd.DataFrame = field(default_factory=lambda: set_aside_table([]))
    refused: dict[str, UserError] = field(default_factory=dict)
    notes: list[Message] = field(default_factory=list)
    missing_counts: set[str] = field(default_factory=set)
    updated: int = 0  # duplicates that replaced a stored copy
    unchanged_files: int = 0
