"""Keeps a test, and every Python that it starts, from reaching any host but loopback.

A test marked `models` may also reach the model hub, directly or through the user's proxy.
"""

import ipaddress
import os
import socket
from urllib.parse import urlsplit
from urllib.request import getproxies

HUB_ALLOWED = "TESTS_MAY_REACH_THE_HUB"
_resolved = set()  # the addresses of the names that were let through


class ForbiddenHostError(BaseException):
    """Not an Exception, so that no handler in the product can take it for a dead network."""


def is_allowed(host):
    host = host.decode() if isinstance(host, bytes) else host
    try:
        if ipaddress.ip_address(host).is_loopback:
            return True
    except ValueError:
        pass
    if host in (None, "localhost"):
        return True
    own = {urlsplit(url).hostname for url in (os.getenv("HF_ENDPOINT", ""), *getproxies().values())}
    hub = f".{host}".endswith((".huggingface.co", ".hf.co")) or host in own | _resolved
    return hub and HUB_ALLOWED in os.environ


def guarded_lookup(lookup):
    def getaddrinfo(host, *rest, **options):
        if not is_allowed(host):
            raise ForbiddenHostError(host)
        found = lookup(host, *rest, **options)
        _resolved.update(address[0] for *_, address in found)
        return found

    return getaddrinfo


def guarded_connect(connect):
    def checked(self, address):
        if isinstance(address, tuple) and not is_allowed(address[0]):
            raise ForbiddenHostError(address[0])
        return connect(self, address)

    return checked


socket.getaddrinfo = guarded_lookup(socket.getaddrinfo)
socket.socket.connect = guarded_connect(socket.socket.connect)
socket.socket.connect_ex = guarded_connect(socket.socket.connect_ex)
