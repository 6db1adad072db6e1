"""Downloads over one connection that resume where they stopped."""

import hashlib
import json
import re
from collections.abc import Generator
from contextlib import closing, suppress
from functools import cached_property, partial
from itertools import chain
from pathlib import Path
from typing import IO, Any

import httpx

from replication._storage.cache import digest, lock
from replication._storage.files import write_atomically
from replication.corpus.hosts import BusyError, Host
from replication.corpus.reading import File
from replication.errors import UnavailableError

_PROBE_BYTES = 2**16
_CHUNK_BYTES = 2**18
_SEAL_BYTES = 2**22  # the most that a killed run loses
_TIMEOUT = httpx.Timeout(60, connect=5)
_PROBE_TIMEOUT = httpx.Timeout(10, connect=5)


class RemoteFile(File):
    """The part of a file that has been read stays on disk, and is read from there next time.

    A `pinned` file is at a fixed commit, so the host is never asked whether it has changed.
    """

    def __init__(self, host: Host, path: str, folder: Path, budget: int | None, pinned: bool):
        super().__init__(Path(Path(path).name), budget=budget)
        self.host, self._path, self.pinned = host, path, pinned
        # A new token or password does not make it another file.
        self._address = str(host.url(path).copy_with(query=None, userinfo=b""))
        self._folder = folder / digest(self._address)[:16]

    @property
    def size(self) -> int | None:
        return self._version[0]

    @cached_property
    def identity(self) -> str:
        return digest(self._address, None if self.pinned else self._version)

    def known(self) -> bool:
        """Take the last version seen, if there is one, so that nothing asks the server."""
        if last := self._noted("version"):
            self._version = last
        return last is not None

    def stored_bytes(self) -> int:
        if not self._spool.exists():
            return 0
        with self._spool.open("rb") as spool:
            return self._intact(spool)[0]

    def discard(self) -> None:
        with lock(self._spool):
            self._spool.unlink(missing_ok=True)

    def chunks(self) -> Generator[bytes]:
        with lock(self._spool), self._spool.open("a+b") as spool:
            sealed, hasher = self._intact(spool)
            spool.truncate(sealed)
            spool.seek(0)
            yield from iter(lambda: spool.read(_CHUNK_BYTES), b"")
            with closing(self._rest(sealed)) as rest:
                try:
                    for chunk in rest:
                        spool.write(chunk)
                        hasher.update(chunk)
                        if spool.tell() - sealed > _SEAL_BYTES:
                            sealed = self._seal(spool, hasher)
                        yield chunk
                finally:
                    self._seal(spool, hasher)

    def _intact(self, spool: IO[bytes]) -> tuple[int, "hashlib._Hash"]:
        """How much is as it was fetched. A prefix never reaches the file's own checksum."""
        length, expected = self._noted("stored") or (0, "")
        hasher = hashlib.sha256()
        spool.seek(0)
        while chunk := spool.read(min(_CHUNK_BYTES, length - spool.tell())):
            hasher.update(chunk)
        return (length, hasher) if hasher.hexdigest() == expected else (0, hashlib.sha256())

    def _seal(self, spool: IO[bytes], hasher: "hashlib._Hash") -> int:
        spool.flush()
        if length := spool.tell():
            self._note("stored", (length, hasher.hexdigest()))
        return length

    @property
    def _spool(self) -> Path:
        return self._folder / f"{self.identity[:16]}-{self.name}"

    @cached_property
    def _version(self) -> tuple[int | None, str]:
        """The file's length and the hash of its start, which tell when it has been replaced."""
        last = self._noted("version")
        if self.pinned:
            return last or (None, "")
        if last:
            version = self.host.try_once(self._probe) or last
        else:
            version = self.host.keep_trying(self._probe)
        if version != last:
            self._note("version", version)
        return version

    def _note(self, name: str, fact: tuple[int | None, str]) -> None:
        write_atomically(self._folder / f"{name}.json", json.dumps(fact).encode())

    def _noted(self, name: str) -> tuple[Any, str] | None:
        try:
            length, sha256 = json.loads((self._folder / f"{name}.json").read_bytes())
        except (FileNotFoundError, ValueError, TypeError):
            return None
        return length, sha256

    def _probe(self) -> tuple[int | None, str]:
        with self.host.get(self._path, f"0-{_PROBE_BYTES - 1}", _PROBE_TIMEOUT) as response:
            start = next(response.iter_raw(_PROBE_BYTES), b"")
            return _extent(response)[1], hashlib.sha256(start).hexdigest()

    def _rest(self, offset: int) -> Generator[bytes]:
        """Each connection that gives a new byte earns a fresh count of attempts."""
        while not offset or offset != self.size:  # of unknown size, until no more comes
            first, rest = self.host.keep_trying(partial(self._connect, offset), offset > 0)
            if not first:
                return
            with closing(rest), suppress(httpx.RequestError):
                for chunk in chain([first], rest):
                    offset += len(chunk)
                    yield chunk

    def _connect(self, offset: int) -> tuple[bytes, Generator[bytes]]:
        rest = self._from(offset)
        first = next(rest, b"")
        if not first and offset < (self.size or 0):
            raise BusyError("the connection ended early")
        return first, rest

    def _from(self, offset: int) -> Generator[bytes]:
        with self.host.get(self._path, f"{offset}-", _TIMEOUT) as response:
            past_the_end = response.status_code == httpx.codes.REQUESTED_RANGE_NOT_SATISFIABLE
            start, size = (offset, offset) if past_the_end else _extent(response)
            if self.pinned and not (offset and self.size):  # it had no probe to tell its length
                self._version = size, ""
                self._note("version", self._version)
            if start > offset or (None not in (size, self.size) and size != self.size):
                self._spool.write_bytes(b"")
                raise UnavailableError(f"{self.name} changed on the server; run again")
            skip = offset - start  # a server that ignores Range starts over
            for chunk in () if past_the_end else response.iter_raw():
                if skip < len(chunk):
                    yield chunk[skip:]
                skip = max(0, skip - len(chunk))


def _extent(response: httpx.Response) -> tuple[int, int | None]:
    """Where the body starts in the file, and the file's length if the server tells it."""
    if found := re.fullmatch(
        r"bytes (\d+)-\d+/(\d+|\*)", response.headers.get("Content-Range", "")
    ):
        return int(found[1]), int(found[2]) if found[2].isdigit() else None
    length = response.headers.get("Content-Length")
    return 0, int(length) if length and response.status_code == httpx.codes.OK else None
