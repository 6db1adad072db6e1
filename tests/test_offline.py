"""The guard that keeps the tests off the network. Only mocks stand behind it here."""

import subprocess
import sys
from unittest.mock import Mock

import pytest
from support.offline import sitecustomize as offline


@pytest.mark.parametrize(
    ("host", "plain", "marked"),
    [
        ("127.0.0.1", True, True),
        ("::1", True, True),
        ("localhost", True, True),
        ("huggingface.co", False, True),
        ("cdn.hf.co", False, True),
        ("not-huggingface.co", False, False),
        ("corpus.invalid", False, False),
        ("192.0.2.1", False, False),
    ],
)
def test_only_loopback_and_for_marked_tests_the_hub_pass(monkeypatch, host, plain, marked):
    for allowed in (plain, marked):
        lookup, connect = Mock(return_value=[]), Mock()
        for call in (
            lambda: offline.guarded_lookup(lookup)(host, 80),  # noqa: B023
            lambda: offline.guarded_connect(connect)(None, (host, 80)),  # noqa: B023
        ):
            try:
                call()
            except offline.ForbiddenHostError:
                assert not allowed
        assert lookup.called == connect.called == allowed
        monkeypatch.setenv(offline.HUB_ALLOWED, "1")


def test_a_python_that_a_test_starts_has_the_guard_too():
    program = "import socket; print(socket.getaddrinfo.__qualname__)"
    assert b"guarded_lookup" in subprocess.check_output([sys.executable, "-c", program])
