"""Which column holds which field, given one header."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from emdi_core.posts.names import TEXTS_WITH_TITLE, meaning, plain
from emdi_core.posts.options import ReadOptions, same_name

_DATE_OR_ID = re.compile(r"\s*(\d{1,4}[-/.年]\d\d?[-/.月]\d|\d{8})")


@dataclass(frozen=True)
class Layout:
    names: tuple[str, ...]
    positions: dict[str, list[int]]  # for each field, its columns, best first
    lacking: tuple[tuple[str, str], ...]  # the user's choices that this header does not have

    def has(self, fields: Sequence[str]) -> bool:
        return all(field in self.positions for field in fields)

    def name_of(self, field: str) -> str:
        return self.names[self.positions[field][0]]


def layout_of(header: Sequence[str], options: ReadOptions) -> Layout:
    names = tuple(name.strip().strip('\ufeff"') for name in header)
    positions = _recognised(names)
    whole = "text" in positions and not {"time", "date"}.isdisjoint(positions)
    lacking = []
    for field, chosen in options.columns:
        at = _position(names, chosen)
        # Positions are for files without names; beside those, a file with a known header keeps its own.
        taken = field in positions or any(at == found[0] for found in positions.values())
        if chosen and (at is None or (whole and taken and not same_name(names[at], chosen))):
            lacking.append((field, chosen))
            continue
        others = {
            other: [p for p in found if p != at] for other, found in positions.items() if other != field
        }
        positions = {other: found for other, found in others.items() if found}
        if at is not None:
            positions[field] = [at]
    _settle_stand_ins(names, positions, dict(options.columns))
    return Layout(names, positions, tuple(lacking))


def _recognised(names: Sequence[str]) -> dict[str, list[int]]:
    # A database's own _id comes after the id of the post.
    ranked = [(*found, name.startswith("_"), at) for at, name in enumerate(names) if (found := meaning(name))]
    positions: dict[str, list[int]] = {}
    for field, *_, at in sorted(ranked):
        positions.setdefault(field, []).append(at)
    plain_names = [plain(name) for name in names]
    if "date" in plain_names and "time" in plain_names:  # twint: its created_at has a zone by name only
        positions["time"] = [plain_names.index("time")]
    return positions


def _position(names: Sequence[str], chosen: str) -> int | None:
    if chosen.isdecimal() and 1 <= int(chosen) <= len(names):
        return int(chosen) - 1
    if not chosen:
        return None
    if chosen in names:
        return names.index(chosen)
    return next((at for at, name in enumerate(names) if same_name(name, chosen)), None)


def _settle_stand_ins(names: Sequence[str], positions: dict[str, list[int]], chosen: dict[str, str]) -> None:
    for field, stand_in in (("time", "date"), ("text", "title")):
        if field not in positions and stand_in in positions:
            positions[field] = positions.pop(stand_in)
    with_title = "text" in positions and plain(names[positions["text"][0]]) in TEXTS_WITH_TITLE
    if "title" not in chosen and ("text" in chosen or not with_title):
        positions.pop("title", None)


def could_be_header(cells: Sequence[str]) -> bool:
    """A header holds no date and no id; a line such as "Date, 2020-02-01" above the table does."""
    return any(cell.strip() for cell in cells) and not any(map(_DATE_OR_ID.match, cells))
