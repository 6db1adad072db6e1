"""Compiling a numeric function once, for every later run."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba

Function = TypeVar("Function", bound=Callable[..., Any])


def jit(function: Function, **options: Any) -> Function:
    """It releases the GIL. numba stores it beside the source, or else in the user's cache."""
    options |= {"nogil": True, "error_model": "numpy"}
    try:
        return cast(Function, numba.njit(cache=True, **options)(function))
    except RuntimeError:  # neither folder can be written
        return cast(Function, numba.njit(**options)(function))
