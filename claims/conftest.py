"""`pytest claims/` takes the options of `replication run`, and writes the same report."""

import pytest

from replication.commands.options import add_pytest_options
from replication.judging.plugin import NAME

MARKERS = {
    "claim": "carries a claim's entry in the catalogue",
    "published": "one of the papers' 19 claims",
    "headline": "one of the four headline claims",
    "probe": "a question that the papers leave open; runs with --robustness or when named",
    "geometry": "of the geometry study",
    "topology": "of the topology study",
}


def pytest_addoption(parser: pytest.Parser) -> None:
    add_pytest_options(parser.getgroup("replication").addoption)


def pytest_configure(config: pytest.Config) -> None:
    for name, meaning in MARKERS.items():
        config.addinivalue_line("markers", f"{name}: {meaning}")
    if not config.pluginmanager.has_plugin(NAME):  # `replication run` and `audit` bring their own
        from replication.commands.under_pytest import attach

        attach(config)
