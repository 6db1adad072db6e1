"""Reaching a host: through which proxy, and how long to keep trying."""

import math
import urllib.request
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from functools import cache
from pathlib import Path
from time import sleep
from typing import TypeVar

import httpx
import tenacity

from replication._terminal.progress import say
from replication.corpus.settings import Sources
from replication.errors import UnavailableError

Answer = TypeVar("Answer")
LONGEST_BACKOFF_SECONDS = 60
LONGEST_RETRY_AFTER_SECONDS = 3600
_PASSING = (408, 429, 500, 502, 503, 504)
_NO_ANSWER = (httpx.ConnectError, httpx.TimeoutException, httpx.ProxyError)
_tls = cache(httpx.create_ssl_context)  # loading the certificates is slow


class BusyError(Exception):
    """The server may do better on another try."""


class Downloader:
    """A run's downloads. A host that has been given up is not waited for again."""

    def __init__(self, folder: Path, sources: Sources) -> None:
        self.folder, self._sources = folder, sources
        self._failed: dict[bytes, str] = {}
        self._slow: set[bytes] = set()
        self._answered: set[bytes] = set()
        self._asked_to_wait: dict[bytes, int] = {}

    @contextmanager
    def get(self, url: httpx.URL, span: str, timeout: httpx.Timeout) -> Iterator[httpx.Response]:
        """One request for a span of bytes."""
        headers = {"Range": f"bytes={span}", "Accept-Encoding": "identity"}
        with (
            _client(url) as client,
            client.stream("GET", url, headers=headers, timeout=timeout) as response,
        ):
            self._answered.add(url.netloc)
            if response.status_code in _PASSING:
                self._asked_to_wait[url.netloc] = _retry_after(response.headers)
                raise BusyError(f"HTTP {response.status_code}")
            yield response

    def try_once(self, url: httpx.URL, ask: Callable[[], Answer]) -> Answer | None:
        """For a question that can go unanswered. A failure does not rule the host's files out."""
        if url.netloc in self._slow or url.netloc in self._failed:
            return None
        try:
            return ask()
        except (httpx.RequestError, BusyError):
            self._slow.add(url.netloc)
        except UnavailableError:
            pass
        return None

    def attempts(self, url: httpx.URL, started: bool) -> Iterator[tenacity.AttemptManager]:
        """Tries, with waits between them. A file that is partly in hand gets twice as many."""
        host, count = url.netloc, self._sources.attempts * (2 if started else 1)
        if host in self._failed:
            raise UnavailableError(self._failed[host])
        backoff = tenacity.wait_exponential(
            self._sources.backoff_seconds, max=LONGEST_BACKOFF_SECONDS
        )

        def give_up(state: tenacity.RetryCallState) -> bool:
            # With no network at all, waiting does not help.
            offline = isinstance(_error(state), _NO_ANSWER) and host not in self._answered
            return state.attempt_number >= (min(count, 2) if offline else count)

        def wait(state: tenacity.RetryCallState) -> None:
            cause = f"{_cause(_error(state))} on try {state.attempt_number} of at most {count}"
            self._wait(url, backoff(state), cause)

        if self._asked_to_wait.get(host):  # by its answer to `try_once`
            self._wait(url, 0, "busy")
        try:
            yield from tenacity.Retrying(
                retry=tenacity.retry_if_exception_type((httpx.RequestError, BusyError)),
                stop=give_up,
                before_sleep=wait,
                reraise=True,
            )
        except (httpx.RequestError, BusyError) as error:
            raise self._give_up(url, _cause(error)) from error

    def _wait(self, url: httpx.URL, backoff: float, cause: str) -> None:
        asked = self._asked_to_wait.pop(url.netloc, 0)
        if asked > LONGEST_RETRY_AFTER_SECONDS:
            raise self._give_up(url, f"it asks to be left for {asked // 60:,} minutes")
        seconds = max(asked, backoff)
        why = ", as it asks" if asked > backoff else ""
        say(f"{url.host}: {cause}; trying again in {seconds:g} s{why}")
        sleep(seconds)

    def _give_up(self, url: httpx.URL, cause: str) -> UnavailableError:
        route = f" through the proxy in {proxy[0]}" if (proxy := _proxy(url)) else ""
        self._failed[url.netloc] = f"{url.host} could not be read{route} ({cause})"
        return UnavailableError(self._failed[url.netloc])


def _error(state: tenacity.RetryCallState) -> BaseException | None:
    return state.outcome.exception() if state.outcome else None


def _cause(error: BaseException | None) -> str:
    return str(error).rstrip(".") or type(error).__name__


def _retry_after(headers: httpx.Headers) -> int:
    """The seconds that a server asks for. A date counts from the server's own clock."""
    asked = headers.get("Retry-After", "")
    if asked.isdecimal():
        return int(asked[:12])
    until, now = _date(asked), _date(headers.get("Date", "")) or datetime.now(UTC)
    return max(0, math.ceil((until - now).total_seconds())) if until else 0


def _date(text: str) -> datetime | None:
    try:
        date = parsedate_to_datetime(text)
    except (ValueError, OverflowError):
        return None
    return date if date.tzinfo else date.replace(tzinfo=UTC)


def _proxy(url: httpx.URL) -> tuple[str, str] | None:
    """The environment variable that gives `url` a proxy, and the proxy's address."""
    proxies = urllib.request.getproxies()
    scheme = next((each for each in (url.scheme, "all") if each in proxies), None)
    if scheme is None or urllib.request.proxy_bypass(url.netloc.decode()):
        return None
    address = proxies[scheme]
    return f"{scheme.upper()}_PROXY", address if "://" in address else f"http://{address}"


def _client(url: httpx.URL) -> httpx.Client:
    # Left to itself, httpx fails on any proxy setting that it dislikes, even one not for `url`.
    variable, address = _proxy(url) or (None, None)
    try:
        return httpx.Client(proxy=address, trust_env=False, follow_redirects=True, verify=_tls())
    except (ImportError, ValueError, httpx.InvalidURL) as error:
        # The address may hold a password, so it is not shown.
        raise UnavailableError(
            f"the proxy in {variable} cannot be used. Give an http:// address, or a socks5:// "
            "one after `pip install 'httpx[socks]'`, or unset it"
        ) from error
