"""What was read of a corpus."""

from typing import Literal

from replication._storage.files import Strict


class FileRead(Strict):
    name: str
    bytes: int  # of the part that was read, as is the hash
    sha256: str
    stopped: Literal["end", "filled", "budget"]
