"""English is written in the code; each other language is a folder of TOML files, keyed by the English."""

import tomllib
from collections.abc import Iterable
from contextvars import ContextVar
from datetime import date, datetime
from functools import cache
from pathlib import Path
from typing import Any

from emdi_core.materials import Material
from emdi_core.messages import Message

LANGUAGES = {"en": "English", "zh": "简体中文"}
# Each visitor's script runs in its own thread, and so has its own value.
language: ContextVar[str] = ContextVar("language", default="en")


def t(template: str, /, **values: Any) -> str:
    """The sentence in the current language. Messages, materials and dates among the values follow it."""
    translated = catalogue(language.get()).get(template, template)
    return translated.format(**{name: _localised(value) for name, value in values.items()})


def say(value: Message | Material | date | str) -> str:
    return str(_localised(value))


def joined(sentences: Iterable[str]) -> str:
    return ("" if language.get() == "zh" else " ").join(filter(None, sentences))


def listed(items: Iterable[Message | Material | date | str]) -> str:
    return ("、" if language.get() == "zh" else ", ").join(map(say, items))


@cache
def catalogue(code: str) -> dict[str, str]:
    files = sorted((Path(__file__).parent / code).glob("*.toml"))
    return {
        english: text for file in files for english, text in tomllib.loads(file.read_text("utf-8")).items()
    }


def _localised(value: Any) -> Any:
    chinese = language.get() == "zh"
    if isinstance(value, Message):
        return t(value.template, **value.values)
    if isinstance(value, Material):
        return value.label_zh if chinese else value.label_en
    if isinstance(value, date):
        day = f"{value.year}年{value.month}月{value.day}日" if chinese else f"{value.day} {value:%b %Y}"
        return f"{day} {value:%H:%M}" if isinstance(value, datetime) and value.hour + value.minute else day
    return value
