"""The decorator for the few loops that no array library has."""

from collections.abc import Callable
from typing import ParamSpec, TypeVar, cast

import numba

P = ParamSpec("P")
R = TypeVar("R")


def compiled(function: Callable[P, R]) -> Callable[P, R]:
    """Compile with Numba, once per installation. The GIL is released because Sail runs tasks in threads."""
    return cast(Callable[P, R], numba.njit(cache=True, nogil=True)(function))
