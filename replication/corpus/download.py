"""Downloads a corpus file while it is read, and resumes where the last connection stopped.

A `Host` waits for a busy server. A `RemoteFile` keeps the bytes that it has fetched in the cache.
"""

import hashlib
import json
import re
import time
import urllib.request
from collections.abc import Callable, Generator, Iterator
from contextlib import closing, contextmanager, suppress
from email.utils import mktime_tz, parsedate_tz
from functools import cache, cached_property, partial
from itertools import chain
from pathlib import Path
from time import sleep
from typing import IO, Any, TypeVar

import httpx
import tenacity

from replication._storage.cache import digest, lock
from replication._storage.files import write_atomically
from replication._terminal import say
from replication.corpus.reading import CHUNK_BYTES, File
from replication.corpus.sources import HOSTS, Source, Sources
from replication.errors import InputError, UnavailableError

Answer = TypeVar("Answer")
LONGEST_BACKOFF_SECONDS = 60
LONGEST_RETRY_AFTER_SECONDS = 3600
_NO_ANSWER = (httpx.ConnectError, httpx.TimeoutException, httpx.ProxyError)
_tls = cache(httpx.create_ssl_context)  # loading the certificates is slow
_PROBE_BYTES = 2**16
_SEAL_BYTES = 2**22  # the most that a killed run loses
_TIMEOUT = httpx.Timeout(60, connect=5)
_PROBE_TIMEOUT = httpx.Timeout(10, connect=5)


class BusyError(Exception):
    """The server may do better on another try, in `seconds` if it has said when."""

    def __init__(self, cause: str, seconds: int = 0) -> None:
        super().__init__(cause)
        self.seconds = seconds


_PASSING = (httpx.RequestError, BusyError)


class Host:
    """A base address, for one run. Once it has been given up, it is not waited for again."""

    def __init__(self, key: str, settings: Sources) -> None:
        try:
            self._base = httpx.URL(getattr(settings, key))
        except httpx.InvalidURL as error:
            raise InputError(f"{key} under [sources]: {error}. Correct it.") from error
        self.is_mirror = getattr(settings, key).rstrip("/") != HOSTS[key]
        # Messages end up in runs that are shared, so they never give a mirror's address.
        self.name = "the mirror" if self.is_mirror else self._base.host
        self._settings, self._failure = settings, ""
        self._slow = self._answered = False

    def url(self, path: str) -> httpx.URL:
        return self._base.copy_with(path=f"{self._base.path.rstrip('/')}/{path}")

    @contextmanager
    def get(self, path: str, span: str, timeout: httpx.Timeout) -> Iterator[httpx.Response]:
        """One request for a span of bytes."""
        headers = {"Range": f"bytes={span}", "Accept-Encoding": "identity"}
        with (
            _client(self._base) as client,
            client.stream("GET", self.url(path), headers=headers, timeout=timeout) as response,
        ):
            self._answered, status = True, response.status_code
            told_to_wait = response.is_error and "Retry-After" in response.headers
            if told_to_wait or response.is_server_error or status in (408, 429):
                raise BusyError(f"HTTP {status}", _retry_after(response.headers))
            if status not in (200, 206, 416):
                raise UnavailableError(f"{self.name} answered HTTP {status} for {path}")
            yield response

    def try_once(self, ask: Callable[[], Answer]) -> Answer | None:
        """For a question that can go unanswered. A failure does not rule the host's files out."""
        try:
            return None if self._slow or self._failure else ask()
        except (*_PASSING, UnavailableError) as error:
            self._slow = isinstance(error, _PASSING)
            return None

    def keep_trying(self, ask: Callable[[], Answer], started: bool = False) -> Answer:
        """With waits between the tries. A file that is partly in hand gets twice as many."""
        if self._failure:
            raise UnavailableError(self._failure)
        count = self._settings.attempts * (2 if started else 1)
        backoff = tenacity.wait_exponential(self._settings.backoff_seconds, LONGEST_BACKOFF_SECONDS)

        def stop(state: tenacity.RetryCallState) -> bool:
            # With no network at all, waiting does not help.
            offline = isinstance(_error(state), _NO_ANSWER) and not self._answered
            spent = state.attempt_number >= (min(count, 2) if offline else count)
            return spent or state.upcoming_sleep > LONGEST_RETRY_AFTER_SECONDS

        try:
            return tenacity.Retrying(
                retry=tenacity.retry_if_exception_type(_PASSING),
                wait=lambda state: max(backoff(state), getattr(_error(state), "seconds", 0)),
                stop=stop,
                before_sleep=lambda state: say(
                    f"{self.name}: {self._cause(_error(state))} on try {state.attempt_number} "
                    f"of at most {count}; trying again in {state.upcoming_sleep:g} s"
                ),
                sleep=sleep,
                reraise=True,
            )(ask)
        except _PASSING as error:
            route = (
                f" through the proxy in {variable}" if (variable := _proxy(self._base)[0]) else ""
            )
            # GitHub's block on too many requests is reported to last half an hour or more.
            limited = (cause := self._cause(error)) == "HTTP 429"
            self._failure = (
                f"{self.name} could not be read{route} ({cause}); "
                + "it has had too many requests, so try again in an hour; " * limited
                + "what was fetched is kept, and the next run resumes"
            )
            raise UnavailableError(self._failure) from error

    def _cause(self, error: BaseException | None) -> str:
        cause = str(error).rstrip(".").replace(self._base.host, self.name) or type(error).__name__
        if (seconds := getattr(error, "seconds", 0)) > LONGEST_RETRY_AFTER_SECONDS:
            return f"{cause}: it asks to be left for {seconds // 60:,} minutes"
        return cause


def _error(state: tenacity.RetryCallState) -> BaseException | None:
    return state.outcome.exception() if state.outcome else None


def _retry_after(headers: httpx.Headers) -> int:
    """The seconds that a server asks for. A date counts from the server's own clock."""
    if (asked := headers.get("Retry-After", "")).isdecimal():
        return int(asked[:12])
    until, now = parsedate_tz(asked), parsedate_tz(headers.get("Date", ""))
    return mktime_tz(until) - (mktime_tz(now) if now else int(time.time())) if until else 0


def _proxy(url: httpx.URL) -> tuple[str | None, str | None]:
    """The environment variable that gives `url` a proxy, and the proxy's address."""
    proxies = urllib.request.getproxies()
    scheme = next((each for each in (url.scheme, "all") if each in proxies), None)
    if scheme is None or urllib.request.proxy_bypass(url.netloc.decode()):
        return None, None
    address = proxies[scheme]
    return f"{scheme.upper()}_PROXY", address if "://" in address else f"http://{address}"


def _client(url: httpx.URL) -> httpx.Client:
    # Left to itself, httpx fails on NO_PROXY=[::1], and on a SOCKS proxy that is not for `url`.
    variable, address = _proxy(url)
    try:
        return httpx.Client(proxy=address, trust_env=False, follow_redirects=True, verify=_tls())
    except (ImportError, ValueError, httpx.InvalidURL) as error:
        # The address may hold a password, so it is not shown.
        raise UnavailableError(
            f"the proxy in {variable} cannot be used. Give an http:// address, or a socks5:// "
            "one after `pip install 'httpx[socks]'`, or unset it"
        ) from error


class RemoteFile(File):
    """The part of a file that has been read stays on disk, and is read from there next time.

    A `pinned` file is at a fixed commit, so the host is never asked whether it has changed.
    """

    def __init__(self, host: Host, source: Source, path: str, folder: Path, budget: int | None):
        path = f"{source.folder}/{path}".lstrip("/")
        super().__init__(Path(Path(path).name), budget=budget)
        self.host, self._path, self.title = host, path, source.title
        self.pinned = bool(source.reader)
        # Without a token or password: it may be shown, and a new one makes no other file.
        self.address = str(host.url(path).copy_with(query=None, userinfo=b""))
        self._folder = folder / digest(self.address)[:16]

    @property
    def size(self) -> int | None:
        return self._version[0]

    @cached_property
    def identity(self) -> str:
        return digest(self.address, None if self.pinned else self._version)

    def stored_bytes(self) -> int:
        """How much is on disk already, found without asking the server."""
        return max((x.stat().st_size for x in self._folder.glob(f"*-{self.name}")), default=0)

    def discard(self) -> None:
        with lock(self._spool):
            self._spool.unlink(missing_ok=True)

    def chunks(self) -> Generator[bytes]:
        with lock(self._spool), self._spool.open("a+b") as spool:
            sealed, hasher = self._intact(spool)
            spool.truncate(sealed)
            spool.seek(0)
            yield from iter(lambda: spool.read(CHUNK_BYTES), b"")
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
        while chunk := spool.read(min(CHUNK_BYTES, length - spool.tell())):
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
