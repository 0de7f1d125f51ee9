"""The account of a file: every row is good, blank or set aside for a reason."""

from collections import Counter
from dataclasses import dataclass, field

from emdi_core import limits
from emdi_core.files import NeedsOption
from emdi_core.files.blocks import Flaw
from emdi_core.masking import mask
from emdi_core.messages import Message, UserError

NO_TIME = Message("the time is blank")
BAD_TIME = Message("the time cannot be read, or is impossible")
STRAY_TIME = Message("the date is not between 2000 and 2099")
BAD_COUNT = Message("a count is not a whole number")
NEGATIVE_COUNT = Message("a count is negative")
BAD_PROBABILITY = Message("p_positive is not a number from 0 to 1")
BAD_QUANTITY = Message("a quantity is not a number")
ABOVE_HEADER = Message("the row stands above the header")
FLAWS = {
    Flaw.ENCODING: Message("the row has bytes that do not fit the file's encoding"),
    Flaw.JSON: Message("the line is not a complete JSON object"),
    Flaw.WIDTH: Message("the row has more or fewer cells than the header"),
}
_SHOWN_CHARACTERS = 120


@dataclass(frozen=True, slots=True)
class SetAside:
    line: int
    reason: Message
    value: str


@dataclass(frozen=True)
class FileReport:
    name: str
    good: int = 0
    blank: int = 0  # blank rows, titles and repeated headers
    set_aside: list[SetAside] = field(default_factory=list)
    missing_counts: tuple[str, ...] = ()
    columns: dict[str, str] = field(default_factory=dict)
    notes: list[Message] = field(default_factory=list)
    held_back: bool = False

    @property
    def rows_read(self) -> int:
        return self.good + self.blank + len(self.set_aside)


@dataclass
class Tally:
    """A report in the making. The earlier counts are of rows before a bookmark."""

    name: str
    good: int = 0
    blank: int = 0
    set_aside: list[SetAside] = field(default_factory=list)
    notes: dict[str, Message] = field(default_factory=dict)
    earlier_good: int = 0
    earlier_bad: int = 0

    def note(self, message: Message) -> None:
        self.notes.setdefault(str(message), message)

    def put_aside(self, line: int, reason: Message, value: str, sheet: str) -> None:
        value = mask(value[: 2 * _SHOWN_CHARACTERS])
        value = value if len(value) <= _SHOWN_CHARACTERS else value[:_SHOWN_CHARACTERS] + "…"
        self.set_aside.append(SetAside(line, reason, f"{value} [{sheet}]" if sheet else value))

    @property
    def all_good(self) -> int:
        return self.good + self.earlier_good

    @property
    def all_bad(self) -> int:
        return len(self.set_aside) + self.earlier_bad

    def check(self, finished: bool) -> None:
        """Refuse a file with no good row, or with too many bad ones."""
        most = limits.BAD_ROWS if finished else limits.BAD_ROWS_TO_STOP
        too_many = self.all_bad > max(most, limits.BAD_SHARE * (self.all_bad + self.all_good))
        if self.set_aside and (too_many or (finished and not self.all_good)):
            raise self._refusal()

    def _refusal(self) -> UserError:
        reason = Counter(row.reason for row in self.set_aside).most_common(1)[0][0]
        examples = [row for row in self.set_aside if row.reason is reason][:3]
        problem = Message(
            "{file}: {bad:,} of {rows:,} rows cannot be used, most often because {reason}. "
            "For example, line {examples}.",
            file=self.name,
            bad=self.all_bad,
            rows=self.all_bad + self.all_good,
            reason=reason,
            examples="; ".join(f"{row.line}: “{row.value}”" for row in examples),
        )
        if reason is FLAWS[Flaw.ENCODING]:
            return NeedsOption("{problem} Name the encoding with --encoding.", problem=problem).about(
                "encoding"
            )
        if reason in FLAWS.values():
            return UserError("{problem} Mend those rows, or export the file again.", problem=problem)
        return NeedsOption(
            "{problem} Mend those rows or, if the wrong column was read, use --column FIELD=NAME.",
            problem=problem,
        ).about("columns")
