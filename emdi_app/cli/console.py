"""Writing to the terminal."""

import json
import re
import sys
import time
import unicodedata
from dataclasses import fields, is_dataclass
from datetime import date
from typing import Any

import numpy as np
import pandas as pd

from emdi_app.translations import say, t
from emdi_core.messages import Message

_CONTROL = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]")  # a post or a file name must not drive the terminal


def note(*sentences: str) -> None:
    for sentence in sentences:
        print(_CONTROL.sub(" ", sentence), file=sys.stderr)


def show(*blocks: str | pd.DataFrame) -> None:
    for block in blocks:
        print(_CONTROL.sub(" ", block if isinstance(block, str) else f"\n{_aligned(block)}\n"))


def show_json(result: Any) -> None:
    print(json.dumps(_plain(result), indent=2, ensure_ascii=False, allow_nan=False))


class ProgressNotes:
    """A line every few seconds, so that short runs are silent."""

    def __init__(self) -> None:
        self._last = time.monotonic()

    def __call__(self, share: float, posts: int) -> None:
        if time.monotonic() - self._last > 5:
            self._last = time.monotonic()
            note(t("{posts:,} rows read ({share:.0%})", posts=posts, share=share))


def _aligned(table: pd.DataFrame) -> str:
    def width(text: str) -> int:
        return sum(2 if unicodedata.east_asian_width(character) in "WF" else 1 for character in text)

    rows = [list(table.columns), *table.to_numpy().tolist()]
    widths = [max(map(width, column)) for column in zip(*rows, strict=True)]
    lines = (
        "  ".join(cell + " " * (room - width(cell)) for cell, room in zip(row, widths, strict=True))
        for row in rows
    )
    return "\n".join(line.rstrip() for line in lines)


def _plain(value: Any) -> Any:
    if isinstance(value, pd.DataFrame):
        return _plain((value.reset_index() if value.index.name else value).to_dict("records"))
    if isinstance(value, pd.Series):
        return _plain(value.rename_axis(value.index.name or "period").to_frame("value"))
    if is_dataclass(value):
        return {field.name: _plain(getattr(value, field.name)) for field in fields(value) if field.repr}
    if isinstance(value, dict):
        return {name: _plain(each) for name, each in value.items()}
    if isinstance(value, list | tuple | pd.Index):
        return [_plain(each) for each in value]
    if isinstance(value, date | pd.Timedelta):
        return value.isoformat().removesuffix("T00:00:00")
    if isinstance(value, Message):
        return say(value)
    return None if pd.isna(value) else value.item() if isinstance(value, np.generic) else value
