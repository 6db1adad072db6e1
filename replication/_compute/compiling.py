"""Decorators that compile numeric code with numba, and the few machine operations that it lacks.

Python calls a `kernel`, which calls `step`s. `jit` is for ordinary numba functions.

Kernels allocate nothing: their callers hand them every buffer. That lets numba's reference counting
be switched off (`_nrt=False`), which otherwise costs atomic operations at each call and slice.
"""

import zlib
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.caching import FunctionCache
from numba.extending import intrinsic

F = TypeVar("F", bound=Callable[..., Any])

_OPTIONS: dict[str, Any] = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}


class _ForgivingCache(FunctionCache):
    """What `cache=True` sets up, except that a damaged file is compiled again."""

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        try:
            return super().load_overload(sig, target_context)
        except Exception:  # a damaged pickle raises errors of many types
            self.flush()
            return None


def jit(function: F, **options: Any) -> F:
    """Compile a function that releases the GIL, cached beside its source or in the user's cache."""
    options |= {"nogil": True, "error_model": "numpy"}
    compiled: Any = numba.njit(**options)(function)
    with suppress(RuntimeError):  # neither folder can be written
        compiled._cache = _ForgivingCache(function)
    return cast(F, compiled)


def kernel(function: F) -> F:
    """Compile an entry point: it releases the GIL and is cached on disk with all that it calls.

    numba notices edits to the entry point's own file only, but steps come from other files too.
    So the name under which it is cached includes a checksum of all that it may draw on.
    """
    function.__qualname__ += f"_{_checksum(Path(function.__code__.co_filename).parent):08x}"
    return jit(function, **_OPTIONS)


def monomorphic(compiled: F) -> F:
    """A kernel that is always given the same types, called without checking them again.

    Finding the type of a large record takes numba as long as a small kernel takes to run.
    """
    entry: Any = None

    def call(*arguments: Any) -> Any:
        nonlocal entry
        entry = entry or cast(Any, compiled).compile(tuple(map(numba.typeof, arguments)))
        return entry(*arguments)

    return cast(F, call)


@cache
def _checksum(package: Path) -> int:
    sources = [Path(__file__), Path(__file__).with_name("simd.py"), *sorted(package.glob("*.py"))]
    return zlib.crc32(b"".join(map(Path.read_bytes, sources)))


def step(function: F) -> F:
    """Compile a part of a kernel, to be inlined there. Python cannot call it."""
    options: dict[str, Any] = _OPTIONS | {"forceinline": True, "no_cpython_wrapper": True}
    return cast(F, numba.njit(**options)(function))


def primitive(definition: Callable[..., Any]) -> Any:
    """An operation given as LLVM code: `definition` maps argument types to (signature, emitter)."""
    return intrinsic(definition)


@primitive
def lowest_bit(_typing: Any, word: Any) -> Any:
    """The position of the lowest set bit of a 64-bit word; 64 if there is none."""

    def emit(_context: Any, builder: Any, _signature: Any, values: Any) -> Any:
        return builder.cttz(values[0], ir.Constant(ir.IntType(1), 0))

    return types.int64(types.int64), emit


@primitive
def choose(_typing: Any, condition: Any, chosen: Any, other: Any) -> Any:
    """`chosen if condition else other`, without a branch for the processor to guess wrongly."""

    def emit(_context: Any, builder: Any, _signature: Any, values: Any) -> Any:
        return builder.select(*values)

    return chosen(types.boolean, chosen, chosen), emit


@primitive
def bare(_typing: Any, record: Any) -> Any:
    """A contiguous array as a pointer, or a named tuple with each one in it replaced so.

    A pointer is indexed like a flat array, but without the test for a negative index.
    """

    def emit(context: Any, builder: Any, _signature: Any, values: Any) -> Any:
        return _bare_value(context, builder, record, values[0])

    return _bare_type(record)(record), emit


def _is_record(kind: Any) -> bool:
    return isinstance(kind, types.BaseNamedTuple)


def _bare_type(kind: Any) -> Any:
    if _is_record(kind):
        return types.BaseTuple.from_types([_bare_type(each) for each in kind], kind.instance_class)
    if isinstance(kind, types.Array) and kind.is_c_contig:
        return types.CPointer(kind.dtype)
    return kind


def _bare_value(context: Any, builder: Any, kind: Any, value: Any) -> Any:
    if _is_record(kind):
        fields = zip(kind, cgutils.unpack_tuple(builder, value, len(kind)), strict=True)
        items = [_bare_value(context, builder, *field) for field in fields]
        return context.make_tuple(builder, _bare_type(kind), items)
    if isinstance(kind, types.Array) and kind.is_c_contig:
        return context.make_array(kind)(context, builder, value).data
    return value


@primitive
def tail(_typing: Any, pointer: Any, start: Any) -> Any:
    """`pointer[start:]`."""

    def emit(_context: Any, builder: Any, _signature: Any, values: Any) -> Any:
        return builder.gep(values[0], [values[1]])

    return pointer(pointer, types.int64), emit
