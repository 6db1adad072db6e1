"""Records of labels and arrays. They check their shapes, as compiled code indexes by them."""

from pydantic import ConfigDict

from replication._compute import Array
from replication._storage.files import Strict


class Record(Strict):
    """A part of the evidence. Its fields are JSON values, numeric arrays, and other records."""

    model_config = ConfigDict(arbitrary_types_allowed=True)


def expect(name: str, array: Array, kinds: str, *shape: int | None) -> None:
    fits = array.ndim == len(shape) and all(
        wanted in (None, size) for wanted, size in zip(shape, array.shape, strict=False)
    )
    if not fits or array.dtype.kind not in kinds:
        raise ValueError(f"{name} is {array.dtype} of shape {array.shape}, not {shape}")


def pairs_of(size: int) -> int:
    return size * (size - 1) // 2
