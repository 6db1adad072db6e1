"""Plumbing for numeric work: compiling kernels, SIMD vectors and threads."""

from typing import Any

from numpy.typing import NDArray

Array = NDArray[Any]
