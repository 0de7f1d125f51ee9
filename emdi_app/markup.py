"""HTML from the templates. Every value is escaped, so users' text stays text."""

from functools import cache
from typing import Any

from jinja2 import Environment, PackageLoader

from emdi_app.translations import say, t


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader("emdi_app"), autoescape=True, trim_blocks=True, lstrip_blocks=True
    )
    environment.globals.update(t=t, say=say)
    return environment


def render(template: str, /, **values: Any) -> str:
    return _environment().get_template(template).render(values)


def piece(macro: str, *values: Any) -> str:
    """One of the macros of pieces.html."""
    return str(getattr(_environment().get_template("pieces.html").module, macro)(*values))
