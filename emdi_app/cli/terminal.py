"""Notes and progress, on standard error."""

import re
import sys
import time

from emdi_app.translations import t

_CONTROL = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]")  # a post or a file name must not drive the terminal


def printable(text: str) -> str:
    return _CONTROL.sub(" ", text)


def note(*sentences: str) -> None:
    for sentence in sentences:
        print(printable(sentence), file=sys.stderr)


class ProgressNotes:
    """A line every few seconds, so that short runs are silent."""

    def __init__(self) -> None:
        self._last = time.monotonic()

    def __call__(self, share: float, posts: int) -> None:
        if time.monotonic() - self._last > 5:
            self._last = time.monotonic()
            note(t("{posts:,} rows read ({share:.0%})", posts=posts, share=share))
