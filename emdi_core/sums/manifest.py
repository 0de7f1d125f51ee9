"""study.json: the one file of a study that changes, and so the one that says what the study is."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, TypeGuard

from emdi_core.materials import Material
from emdi_core.messages import UserError
from emdi_core.sums.parts import Part, Store

FORMAT = 1
MANIFEST = "study.json"
DATA = "data"


@dataclass(frozen=True)
class Manifest:
    materials: tuple[Material, ...]
    model: str
    digests: dict[str, str]  # of the sentiment models and the need detector
    reading: dict[str, Any]  # the reading options of the last ingest; the time zone is that of all
    has_posts: bool = True
    simulated: bool = False
    credit: str = ""
    tables: dict[str, str] = field(default_factory=dict)  # collection, mentions, set_aside, words → file
    parts: tuple[Part, ...] = ()
    files: dict[str, dict[str, Any]] = field(default_factory=dict)  # what was read of each source file
    rows: dict[str, int] = field(default_factory=dict)  # read, blank and set aside, over every ingest
    missing_counts: tuple[str, ...] = ()  # count columns that some file lacked

    @property
    def file_names(self) -> set[str]:
        of_parts = (name for part in self.parts for name in (part.scores, part.texts) if name)
        return {*self.tables.values(), *of_parts}

    @classmethod
    def load(cls, folder: Path) -> "Manifest":
        if not is_study(folder):
            raise UserError(
                "{folder} is not a study: it has no study.json. Make one with emdi ingest.",
                folder=str(folder),
            )
        try:
            stored = json.loads((folder / MANIFEST).read_bytes())
            version = stored.pop("format")
            manifest = cls._parse(stored) if version == FORMAT else None
        except (ValueError, KeyError, TypeError, AttributeError) as error:
            raise damaged(folder) from error
        if manifest is None:
            raise UserError(
                "{folder} is a study of format {version}, and this EMDI reads format {known}. Upgrade EMDI.",
                folder=str(folder),
                version=version,
                known=FORMAT,
            )
        # A study may come from someone else, and must not point outside its folder.
        if any(Path(name).name != name for name in manifest.file_names):
            raise damaged(folder)
        return manifest

    @classmethod
    def _parse(cls, stored: dict[str, Any]) -> "Manifest":
        stored["materials"] = tuple(
            Material(**each | {"keywords": tuple(each["keywords"]), "exclude": tuple(each["exclude"])})
            for each in stored["materials"]
        )
        stored["parts"] = tuple(Part(**part) for part in stored["parts"])
        stored["missing_counts"] = tuple(stored["missing_counts"])
        return cls(**stored)

    def save(self, folder: Path) -> None:
        """Readers see the old manifest or the new, whenever the writer dies."""
        pending = folder / DATA / "pending.json"
        pending.write_text(json.dumps({"format": FORMAT, **asdict(self)}, indent=1), "ascii")
        Store(pending.parent).flush(pending.name)
        Store(pending.parent).flush()
        pending.replace(folder / MANIFEST)
        Store(folder).flush()


def is_study(source: object) -> TypeGuard[Path]:
    return isinstance(source, Path) and (source / MANIFEST).is_file()


def damaged(folder: Path) -> UserError:
    return UserError(
        "The study {folder} is damaged. Restore it from a copy, or ingest its files into a new folder.",
        folder=str(folder),
    )


def occupied(folder: Path) -> UserError:
    return UserError(
        "{folder} holds other files. Give a new or empty folder for the study.", folder=str(folder)
    )
