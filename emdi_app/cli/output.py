"""Results as text or JSON, on standard output."""

import json
import unicodedata
from dataclasses import fields, is_dataclass
from datetime import date
from typing import Any

import numpy as np
import pandas as pd

from emdi_app.cli.terminal import printable
from emdi_app.translations import say
from emdi_core.messages import Message


def show(*blocks: str | pd.DataFrame) -> None:
    for block in blocks:
        print(printable(block if isinstance(block, str) else f"\n{_aligned(block)}\n"))


def show_json(result: Any) -> None:
    print(json.dumps(_plain(result), indent=2, ensure_ascii=False, allow_nan=False))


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
