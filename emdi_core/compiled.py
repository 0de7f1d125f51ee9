"""The one way in which loops are compiled. Importing this loads numba, which takes a moment."""

from collections.abc import Callable
from typing import TypeVar, cast

import numba

_Function = TypeVar("_Function", bound=Callable)


def compiled(function: _Function) -> _Function:
    """Compile a loop once per installation; it releases the GIL, so threads run it in parallel."""
    return cast(_Function, numba.njit(cache=True, nogil=True, error_model="numpy")(function))
