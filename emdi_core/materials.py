"""The materials that posts are searched for, and the keywords that name them."""

import json
import re
import tomllib
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from emdi_core.messages import UserError

BUILT_IN = Path(__file__).with_name("materials.toml")
# A post's materials are the bits of one 32-bit number, with room left for the reserved two.
MAX_MATERIALS = 30
RESERVED_NAMES = ("any", "custom")
MAX_KEYWORDS = 200
MAX_KEYWORD_LENGTH = 60
_FIELDS = {"label_en": str, "label_zh": str, "keywords": list, "exclude": list}


@dataclass(frozen=True)
class Material:
    """A post mentions it by holding one of `keywords` that is not inside a phrase of `exclude`."""

    name: str
    label_en: str
    label_zh: str
    keywords: tuple[str, ...]
    exclude: tuple[str, ...] = ()


def load_materials(path: Path | None = None) -> tuple[Material, ...]:
    """The built-in list, or an edited copy of it."""
    source = Path(path or BUILT_IN)
    try:
        tables = tomllib.loads(source.read_text("utf-8-sig"))
    except (OSError, UnicodeDecodeError, tomllib.TOMLDecodeError) as error:
        raise UserError(
            "The list of materials {file} cannot be read ({reason}). It must be a TOML file saved as UTF-8.",
            file=source.name,
            reason=getattr(error, "strerror", None) or str(error),
        ) from error
    if not 1 <= len(tables) <= MAX_MATERIALS:
        raise UserError(
            "{file} lists {count} materials. List from 1 to {most}.",
            file=source.name,
            count=len(tables),
            most=MAX_MATERIALS,
        )
    return tuple(_material(name, table) for name, table in tables.items())


def custom_material(keywords: Iterable[str] | str) -> Material:
    """A user's own keywords, as a list or as one text with commas between them."""
    words = re.split("[,，、\n]", keywords) if isinstance(keywords, str) else keywords
    checked = _keywords("custom", words)
    label = f"“{', '.join(checked[:3])}{'…' * (len(checked) > 3)}”"
    return Material("custom", label, label, checked)


def _material(name: str, table: object) -> Material:
    if name in RESERVED_NAMES or not re.fullmatch("[a-z][a-z0-9_]{0,39}", name):
        raise UserError(
            "A material cannot be named “{name}”. Use up to 40 small letters, digits and underscores, "
            "starting with a letter; “any” and “custom” are taken.",
            name=name,
        )
    if not isinstance(table, dict) or not all(_fits(*field) for field in table.items()):
        raise UserError(
            "The material “{name}” is not laid out as expected. Under [{name}], give only label_en and "
            "label_zh as text in quotes, and keywords and exclude as lists of text in quotes.",
            name=name,
        )
    label = table.get("label_en") or name
    keywords, exclude = _keywords(name, table.get("keywords", ())), _phrases(name, table.get("exclude", ()))
    return Material(name, label, table.get("label_zh") or label, keywords, exclude)


def _fits(field: str, value: object) -> bool:
    items = value if isinstance(value, list) else [value]
    return type(value) is _FIELDS.get(field) and all(isinstance(item, str) for item in items)


def _keywords(name: str, words: Iterable[str]) -> tuple[str, ...]:
    keywords = _phrases(name, words)
    if not keywords:
        raise UserError("The material “{name}” has no keywords. Give at least one.", name=name)
    return keywords


def _phrases(name: str, words: Iterable[str]) -> tuple[str, ...]:
    phrases = tuple(dict.fromkeys(" ".join(word.split()) for word in words if word.strip()))
    if len(phrases) > MAX_KEYWORDS:
        raise UserError(
            "The material “{name}” has {count} keywords. Give at most {most}.",
            name=name,
            count=len(phrases),
            most=MAX_KEYWORDS,
        )
    for phrase in phrases:
        kinds = {unicodedata.category(character) for character in phrase}
        if len(phrase) > MAX_KEYWORD_LENGTH or "Cs" in kinds or not any(kind[0] in "LN" for kind in kinds):
            raise UserError(
                "{keyword} cannot be a keyword. Give a word or phrase of at most {most} characters, "
                "with a letter, digit or Chinese character in it.",
                keyword=repr(phrase[:MAX_KEYWORD_LENGTH]),
                most=MAX_KEYWORD_LENGTH,
            )
    return phrases


def materials_text(materials: Iterable[Material]) -> str:
    """The list as `load_materials` reads it. JSON's strings and lists are also TOML's."""
    return "\n".join(
        f"[{material.name}]\n"
        + "".join(
            f"{field} = {json.dumps(getattr(material, field), ensure_ascii=False)}\n" for field in _FIELDS
        )
        for material in materials
    )
