"""Reaching a host: through which proxy, and how long to keep trying."""

import time
import urllib.request
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from email.utils import mktime_tz, parsedate_tz
from functools import cache
from time import sleep
from typing import TypeVar

import httpx
import tenacity

from replication._terminal.progress import say
from replication.corpus.settings import HOSTS, Sources
from replication.errors import InputError, UnavailableError

Answer = TypeVar("Answer")
LONGEST_BACKOFF_SECONDS = 60
LONGEST_RETRY_AFTER_SECONDS = 3600
_NO_ANSWER = (httpx.ConnectError, httpx.TimeoutException, httpx.ProxyError)
_tls = cache(httpx.create_ssl_context)  # loading the certificates is slow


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
            self._failure = (
                f"{self.name} could not be read{route} ({self._cause(error)}); "
                "what was fetched is kept, and the next run resumes"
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
