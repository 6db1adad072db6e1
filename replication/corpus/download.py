"""Downloads over one connection that resume where they stopped."""

import hashlib
import json
import re
from collections.abc import Generator, Iterator
from contextlib import closing, contextmanager, suppress
from functools import cached_property
from itertools import chain
from pathlib import Path

import httpx

from replication._storage.cache import digest, lock
from replication._storage.files import write_atomically
from replication.corpus.hosts import BusyError, Downloader
from replication.errors import InputError, UnavailableError

_PROBE_BYTES = 2**16
_CHUNK_BYTES = 2**18
_TIMEOUT = httpx.Timeout(60, connect=5)
_PROBE_TIMEOUT = httpx.Timeout(10, connect=5)


class RemoteFile:
    """The part of a file that has been read stays on disk, and is read from there next time."""

    def __init__(self, url: str, downloader: Downloader) -> None:
        try:
            self._url, self._downloader = httpx.URL(url), downloader
        except httpx.InvalidURL as error:
            raise InputError(f"an address under [sources]: {error}. Correct it.") from error
        self.name = url.rpartition("/")[2]
        self._folder = downloader.folder / digest(url)[:16]

    @property
    def size(self) -> int | None:
        return self._version[0]

    def identity(self, limit: int | None) -> str:
        return digest(str(self._url), self._version)

    def known(self) -> bool:
        """Take the last version seen, if there is one, so that nothing asks the server."""
        if last := self._last_version():
            self._version = last
        return last is not None

    def stored_bytes(self) -> int:
        return self._spool.stat().st_size if self._spool.exists() else 0

    def discard(self) -> None:
        with lock(self._spool):
            self._spool.unlink(missing_ok=True)

    def chunks(self) -> Generator[bytes]:
        # Bytes are only ever appended, so what a killed run leaves is still the file's start.
        with lock(self._spool), self._spool.open("a+b") as spool:
            if self.size is not None and spool.tell() > self.size:
                spool.truncate(0)
            spool.seek(0)
            yield from iter(lambda: spool.read(_CHUNK_BYTES), b"")
            while spool.tell() != self.size:  # of unknown size, until no more comes
                first, rest = self._resume(spool.tell())
                if not first:
                    return
                with closing(rest), suppress(httpx.RequestError):
                    for chunk in chain([first], rest):
                        spool.write(chunk)
                        yield chunk

    @property
    def _spool(self) -> Path:
        return self._folder / f"{self.identity(None)[:16]}-{self.name}"

    @cached_property
    def _version(self) -> tuple[int | None, str]:
        """The file's length and the hash of its start, which tell when it has been replaced."""
        if last := self._last_version():
            version = self._downloader.try_once(self._url, self._probe) or last
        else:
            for attempt in self._downloader.attempts(self._url, started=False):
                with attempt:
                    version = self._probe()
        if version != last:
            write_atomically(self._folder / "version.json", json.dumps(version).encode())
        return version

    def _last_version(self) -> tuple[int | None, str] | None:
        try:
            size, start = json.loads((self._folder / "version.json").read_bytes())
        except (FileNotFoundError, ValueError, TypeError):
            return None
        return size, start

    def _probe(self) -> tuple[int | None, str]:
        with self._get(f"0-{_PROBE_BYTES - 1}", _PROBE_TIMEOUT) as response:
            start = next(response.iter_raw(_PROBE_BYTES), b"")
            return _extent(response)[1], hashlib.sha256(start).hexdigest()

    def _resume(self, offset: int) -> tuple[bytes, Generator[bytes]]:
        """Try until a connection gives one new byte: progress earns a fresh count of attempts."""
        for attempt in self._downloader.attempts(self._url, started=offset > 0):
            with attempt:
                rest = self._from(offset)
                first = next(rest, b"")
                if not first and self.size is not None:
                    raise BusyError("the connection ended early")
        return first, rest

    def _from(self, offset: int) -> Generator[bytes]:
        with self._get(f"{offset}-", _TIMEOUT) as response:
            if response.status_code == httpx.codes.REQUESTED_RANGE_NOT_SATISFIABLE:
                return
            start, size = _extent(response)
            if start > offset or (None not in (size, self.size) and size != self.size):
                raise UnavailableError(f"{self.name} changed on the server; run again")
            skip = offset - start  # a server that ignores Range starts over
            for chunk in response.iter_raw():
                if skip < len(chunk):
                    yield chunk[skip:]
                skip = max(0, skip - len(chunk))

    @contextmanager
    def _get(self, span: str, timeout: httpx.Timeout) -> Iterator[httpx.Response]:
        with self._downloader.get(self._url, span, timeout) as response:
            if response.status_code not in (200, 206, 416):
                raise UnavailableError(
                    f"{self._url.host} answered HTTP {response.status_code} for {self.name}"
                )
            yield response


def _extent(response: httpx.Response) -> tuple[int, int | None]:
    """Where the body starts in the file, and the file's length if the server tells it."""
    if found := re.fullmatch(
        r"bytes (\d+)-\d+/(\d+|\*)", response.headers.get("Content-Range", "")
    ):
        return int(found[1]), int(found[2]) if found[2].isdigit() else None
    length = response.headers.get("Content-Length")
    return 0, int(length) if length and response.status_code == httpx.codes.OK else None
