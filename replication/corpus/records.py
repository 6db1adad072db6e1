"""What was read of a corpus."""

from typing import Literal

from replication._storage.files import Strict

Stop = Literal["end", "filled", "budget"]


class FileRead(Strict):
    name: str
    bytes: int  # of the part that was read, as is the hash
    sha256: str
    stopped: Stop
    # Earlier releases recorded neither of these, and parallel text has no hits.
    lines: int | None = None
    hits: int | None = None  # occurrences that gave a line, before sampling and with repeats
