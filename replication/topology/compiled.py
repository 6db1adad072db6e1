"""How the kernels are compiled, and the bit operation that numba lacks.

Kernels allocate nothing: their callers hand them every buffer. That lets numba's reference counting
be switched off (`_nrt=False`), which otherwise costs atomic operations at each call and slice.
"""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
from llvmlite import ir
from numba.extending import intrinsic

F = TypeVar("F", bound=Callable[..., Any])

_OPTIONS: dict[str, Any] = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}


def kernel(function: F) -> F:
    """Compile an entry point: it releases the GIL and is cached on disk with all that it calls."""
    try:
        return cast(F, numba.njit(nogil=True, cache=True, **_OPTIONS)(function))
    except RuntimeError:  # Neither the package's folder nor the user's cache can be written.
        return cast(F, numba.njit(nogil=True, **_OPTIONS)(function))


def step(function: F) -> F:
    """Compile a part of a kernel, to be inlined there. Python cannot call it."""
    return cast(F, numba.njit(forceinline=True, no_cpython_wrapper=True, **_OPTIONS)(function))


def _lowest_bit(_context: Any, word: Any) -> Any:
    def generate(_context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        return builder.cttz(arguments[0], ir.Constant(ir.IntType(1), 0))

    return numba.int64(numba.int64), generate


lowest_bit: Callable[[int], int] = intrinsic(_lowest_bit)
"""The position of the lowest set bit of a 64-bit word; 64 if there is none."""
