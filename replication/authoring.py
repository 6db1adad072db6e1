"""What a package needs to add a paper of its own. See docs/authoring.md."""

from replication._storage.records import Record
from replication.cli.under_pytest import pytest_addoption, pytest_configure
from replication.report.plots import Panel, Plate
from replication.stats.contrast import Scores
from replication.stats.groups import apart
from replication.suite.computing.run import Run
from replication.suite.judging.case import Case
from replication.suite.judging.claim import ABSENT, THERE, WEAKER, Reading, Readings, claim, control
from replication.suite.judging.finding import Finding
from replication.suite.judging.rules import Value
from replication.suite.paper import Input, Paper, Part, Variant
from replication.suite.settings import Study

__all__ = [
    "ABSENT",
    "THERE",
    "WEAKER",
    "Case",
    "Finding",
    "Input",
    "Panel",
    "Paper",
    "Part",
    "Plate",
    "Reading",
    "Readings",
    "Record",
    "Run",
    "Scores",
    "Study",
    "Value",
    "Variant",
    "apart",
    "claim",
    "control",
    "pytest_addoption",
    "pytest_configure",
]
