"""What a package needs to add a paper of its own. See docs/architecture.md."""

from replication.cli.under_pytest import pytest_addoption, pytest_configure
from replication.suite.computing.run import Run
from replication.suite.evidence.records import Record
from replication.suite.judging.case import Case
from replication.suite.judging.claim import claim
from replication.suite.judging.finding import Finding
from replication.suite.judging.rules import Value
from replication.suite.paper import Input, Paper, Part
from replication.suite.settings import Study

__all__ = [
    "Case",
    "Finding",
    "Input",
    "Paper",
    "Part",
    "Record",
    "Run",
    "Study",
    "Value",
    "claim",
    "pytest_addoption",
    "pytest_configure",
]
