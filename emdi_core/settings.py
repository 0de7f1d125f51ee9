"""The one settings object of the pages, the command line, the URL and Python."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, fields, replace
from datetime import date
from typing import Any

from emdi_core.index.formulas import PAPER_WEIGHTS, Scale, Weights
from emdi_core.materials import custom_material
from emdi_core.messages import Message, UserError
from emdi_core.periods import PERIODS

MEASURES = ("auto", "total", "share")
MAX_HORIZON = 168


@dataclass(frozen=True)
class Settings:
    material: str | None = None  # None: the most mentioned
    keywords: tuple[str, ...] = ()  # replace the material
    alpha: float = PAPER_WEIGHTS.alpha
    beta: float = PAPER_WEIGHTS.beta
    gamma: float = PAPER_WEIGHTS.gamma
    scale: Scale = "auto"
    measure: str = "auto"
    significance: float = 0.05
    horizon: int = 15
    period: str = "day"
    start: date | None = None
    end: date | None = None
    today: date | None = None  # replay: nothing after this day is known
    need_only: bool = False

    def __post_init__(self) -> None:
        for name, (parse, is_legal, legal) in _RULES.items():
            given = getattr(self, name)
            try:
                value = parse(given)
                acceptable = is_legal(value)
            except (TypeError, ValueError):
                acceptable = False
            if not acceptable:
                raise UserError(
                    "{name} cannot be “{value}”. Give {legal}.", name=name, value=given, legal=legal
                )
            object.__setattr__(self, name, value)
        object.__setattr__(self, "keywords", custom_material(self.keywords).keywords if self.keywords else ())
        if not math.isclose(sum(self.weights), 1, abs_tol=1e-6):
            raise UserError(
                "alpha, beta and gamma add up to {total:g}. Make them add up to 1.", total=sum(self.weights)
            )
        last = min(filter(None, (self.end, self.today)), default=None)
        if self.start and last and self.start > last:
            raise UserError(
                "The range starts on {start}, after its end, {end}. Start earlier.",
                start=self.start,
                end=last,
            )

    @property
    def weights(self) -> Weights:
        return Weights(self.alpha, self.beta, self.gamma)

    def with_weights(self, **fixed: float) -> "Settings":
        """Set one, two or three weights; the others share what is left, in their present proportions."""
        free = {name: weight for name, weight in self.weights._asdict().items() if name not in fixed}
        left, before = max(0.0, 1 - sum(fixed.values())), sum(free.values())
        shared = {
            name: left * (weight / before if before else 1 / len(free)) for name, weight in free.items()
        }
        changes: dict[str, Any] = {**fixed, **{name: round(weight, 9) for name, weight in shared.items()}}
        return replace(self, **changes)

    @classmethod
    def from_text(cls, values: Mapping[str, Any]) -> "Settings":
        """From a URL's or a command line's words. Other names are ignored."""
        given = {
            field.name: values[field.name] for field in fields(cls) if values.get(field.name) is not None
        }
        weights = {name: given.pop(name) for name in Weights._fields if name in given}
        try:
            numbers = {name: float(weight) for name, weight in weights.items()}
        except ValueError:
            return cls(**weights)  # raises, naming the weight
        return cls(**given).with_weights(**numbers)

    def to_text(self) -> dict[str, str]:
        """What differs from the defaults, as `from_text` reads it."""
        changed = {f.name: getattr(self, f.name) for f in fields(self) if getattr(self, f.name) != f.default}
        if self.weights != PAPER_WEIGHTS:
            changed |= self.weights._asdict()
        return {
            name: ",".join(value) if name == "keywords" else str(value) for name, value in changed.items()
        }


def _scale(value: Any) -> Scale:
    return value if value in ("auto", "paper") else float(value)


def _day(value: Any) -> date | None:
    return None if value is None else date.fromisoformat(str(value)[:10])


def _switch(value: Any) -> bool | None:
    return {"true": True, "1": True, "false": False, "0": False}.get(str(value).lower())


_Rule = tuple[Callable[[Any], Any], Callable[[Any], bool], Message]
_WEIGHT: _Rule = (float, lambda weight: 0 <= weight <= 1, Message("a number from 0 to 1"))
_DAY: _Rule = (_day, lambda day: day is None or 1900 < day.year < 2200, Message("a date such as 2020-03-17"))
_RULES: dict[str, _Rule] = {
    "alpha": _WEIGHT,
    "beta": _WEIGHT,
    "gamma": _WEIGHT,
    "scale": (
        _scale,
        lambda s: isinstance(s, str) or 0 < s < math.inf,
        Message("auto, paper or a number above 0"),
    ),
    "measure": (str, MEASURES.__contains__, Message("auto, total or share")),
    "significance": (float, lambda level: 0 < level < 1, Message("a number between 0 and 1, such as 0.05")),
    "horizon": (
        lambda periods: int(str(periods)),
        lambda periods: 1 <= periods <= MAX_HORIZON,
        Message("a whole number from 1 to {most}", most=MAX_HORIZON),
    ),
    "period": (str, PERIODS.__contains__, Message("hour, day or week")),
    "start": _DAY,
    "end": _DAY,
    "today": _DAY,
    "need_only": (_switch, lambda switch: switch is not None, Message("true or false")),
}
