"""The command that reproduces what a page or a brief shows."""

import shlex
from collections.abc import Mapping, Sequence
from dataclasses import replace

from emdi_core.index.demand import DemandIndex


def command_for(verb: str, arguments: Sequence[str], index: DemandIndex) -> str:
    """The material and the weights are always written out."""
    settings = replace(index.settings, material=None if index.settings.keywords else index.material.name)
    options = settings.weights._asdict() | settings.to_text() | {"need_only": settings.need_only}
    return shlex.join(["emdi", verb, *arguments, *options_text(options)])


def options_text(options: Mapping[str, object]) -> list[str]:
    words = []
    for name, value in options.items():
        if value is not None and value is not False:
            words += [f"--{name.replace('_', '-')}", *([] if value is True else [str(value)])]
    return words
