"""Waiting for a busy host, and proxies. Every host and proxy here is on loopback."""

import sys

import pytest
from support.server import ALWAYS, Server, cc100_files, closed_port

from replication.corpus import download
from replication.errors import UnavailableError

FILES = cc100_files({"en": ["A red hat."], "es": ["Un gorro rojo."]})
DEFAULT = {"backoff_seconds": None}


@pytest.fixture
def waits(monkeypatch):
    """The seconds of each wait, none of which is taken."""
    seconds = []
    monkeypatch.setattr(download, "sleep", seconds.append)
    return seconds


@pytest.mark.parametrize(
    ("header", "expected"),
    [
        ("120", [120, 120]),
        ("Mon, 02 Mar 2020 10:05:00 GMT", [300, 300]),
        ("Mon Mar  2 10:05:00 2020", [300, 300]),
        ("Mon, 02 Mar 2020 09:00:00 GMT", [0.5, 1]),
        ("0", [0.5, 1]),
        ("soon", [0.5, 1]),
        ("-5", [0.5, 1]),
        (None, [0.5, 1]),
    ],
)
def test_retry_after_is_honoured_and_each_wait_is_announced(mine, waits, capsys, header, expected):
    with Server(FILES, busy=2, retry_after=header) as server:
        assert mine("cc100", server.url, **DEFAULT).lines["red"]
    assert waits == expected
    said = capsys.readouterr().err
    assert f"HTTP 503 on try 2 of at most 16; trying again in {expected[1]} s" in said


def test_a_host_that_asks_for_a_day_is_given_up_at_once(mine, waits):
    with (
        Server(FILES, busy=1, retry_after="86400") as server,
        pytest.raises(UnavailableError, match="asks to be left for 1,440 minutes"),
    ):
        mine("cc100", server.url)
    assert (waits, len(server.requests)) == ([], 1)


@pytest.mark.parametrize(("status", "header"), [(403, "7"), (429, None), (522, None)])
def test_a_passing_refusal_is_waited_out(mine, waits, status, header):
    with Server(FILES, busy=1, status=status, retry_after=header) as server:
        assert mine("cc100", server.url).lines["red"]
    assert waits == [int(header or 0)]


def test_a_plain_403_is_final(mine, waits):
    with Server(FILES, busy=1, status=403) as server, pytest.raises(UnavailableError, match="403"):
        mine("cc100", server.url)
    assert waits == []


def test_a_busy_host_is_waited_for_nine_minutes(mine, waits):
    with Server(FILES, busy=ALWAYS) as server, pytest.raises(UnavailableError, match="HTTP 503"):
        mine("cc100", server.url, **DEFAULT)
    assert round(sum(waits) / 60) == 9


def test_a_profiles_own_attempts_and_backoff_are_kept(mine, waits):
    with Server(FILES, busy=ALWAYS) as server, pytest.raises(UnavailableError):
        mine("cc100", server.url, attempts=4, backoff_seconds=20)
    assert waits == [20, 40, 60]


def test_a_host_that_answered_and_then_refuses_connections_is_waited_for(library, mine, waits):
    with Server(FILES) as server:
        run = library(server.url, **DEFAULT)
        mine("cc100", using=run)
    with pytest.raises(UnavailableError, match="could not be read"):
        mine("cc100", language="es", using=run)
    assert round(sum(waits) / 60) == 9


@pytest.mark.parametrize("variable", ["HTTP_PROXY", "http_proxy", "ALL_PROXY"])
def test_a_proxy_is_used_whatever_no_proxy_holds(mine, monkeypatch, variable):
    monkeypatch.setenv("NO_PROXY", "localhost,::1/128,[::1]")
    with Server(FILES) as proxy, closed_port() as url:
        monkeypatch.setenv(variable, proxy.url.removeprefix("http://"))
        assert mine("cc100", url).lines["red"]


@pytest.mark.parametrize("scheme", ["socks5", "socks"])
def test_a_proxy_that_is_not_for_the_host_does_no_harm(mine, monkeypatch, scheme):
    with Server(FILES) as server, closed_port() as url:
        monkeypatch.setenv("ALL_PROXY", url.replace("http", scheme))
        monkeypatch.setenv("NO_PROXY", "::1/128,127.0.0.1")
        assert mine("cc100", server.url).lines["red"]


@pytest.mark.parametrize(
    ("variable", "address"),
    [
        ("ALL_PROXY", "socks5://me:secret@{}"),
        ("all_proxy", "socks://me:secret@{}"),
        ("HTTP_PROXY", "http://me:secret@{}port"),
    ],
)
def test_an_unusable_proxy_is_named_and_stored_text_serves(mine, monkeypatch, variable, address):
    monkeypatch.setitem(sys.modules, "socksio", None)
    with Server(FILES) as server, closed_port() as url:
        mine("cc100", server.url, lines=2)
        monkeypatch.setenv(variable, address.format(url.removeprefix("http://")))
        assert mine("cc100", server.url).lines["red"]
        with pytest.raises(UnavailableError, match=f"{variable.upper()} cannot be used") as caught:
            mine("cc100", server.url, language="es")
    assert "secret" not in str(caught.value)


def test_a_dead_proxy_is_named(mine, monkeypatch, waits):
    with Server(FILES) as server, closed_port() as url:
        monkeypatch.setenv("HTTP_PROXY", url)
        with pytest.raises(UnavailableError, match="through the proxy in HTTP_PROXY"):
            mine("cc100", server.url)
    assert len(waits) == 1


@pytest.mark.parametrize("status", [429, 503])
def test_only_a_rate_limit_says_to_try_again_in_an_hour(mine, waits, status):
    with (
        Server({}, busy=ALWAYS, status=status) as server,
        pytest.raises(UnavailableError) as caught,
    ):
        mine("ntrex", server.url, attempts=2)
    assert ("try again in an hour" in str(caught.value)) == (status == 429)
