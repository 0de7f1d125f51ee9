"""Sentences for users, kept as a template and its values so that they can be translated."""

from typing import Any


class Message:
    """An English `str.format` template and its values. A value may itself be a Message."""

    def __init__(self, template: str, /, **values: Any) -> None:
        self.template = template
        self.values = values

    def __str__(self) -> str:
        return self.template.format(**self.values)

    def __format__(self, spec: str) -> str:
        return format(str(self), spec)

    def __repr__(self) -> str:
        return f"Message({str(self)!r})"


class UserError(ValueError):
    """A mistake that the user can mend. The message names the cause and the mend."""

    def __init__(self, template: str, /, **values: Any) -> None:
        super().__init__(template)
        self.message = Message(template, **values)

    def __str__(self) -> str:
        return str(self.message)
