"""`replication check`: it passes as the code stands, and fails when a number moves."""

from unittest.mock import patch

import pytest

from replication._storage import CHECK
from replication.cli import check
from replication.rsa import rdm
from replication.suite.judging import plugin
from replication.suite.run_folder import read_report

pytestmark = pytest.mark.usefixtures("undrawn")
GRID = "geometry.language-over-encoder"


def test_it_passes_with_no_stored_stage_and_says_what_it_checks(command, tmp_path):
    status, out, _ = command("check")
    assert status == 0, out
    assert "says nothing about the papers" in out
    assert not list(tmp_path.iterdir())  # no cache was read or written, and no run is left
    assert sum(path.stat().st_size for path in CHECK.rglob("*")) < 3e6


def test_a_missing_claim_and_a_planted_fault_fail_it_by_name(command, monkeypatch, tmp_path):
    """On one claim, with expected values of its own."""
    monkeypatch.setattr(check, "judge", lambda *given: plugin.judge(*given, GRID))
    monkeypatch.setattr(check, "EXPECTED", tmp_path / "expected.json")
    assert command("check", "--record")[0] == 0
    report = read_report(check.EXPECTED)
    for claims, status in ((report.claims, 0), ([], 1)):
        with patch.object(check, "_run", return_value=report.model_copy(update={"claims": claims})):
            found, out, _ = command("check")
        assert found == status and (GRID in out) == bool(status)

    products = rdm.products
    monkeypatch.setattr(rdm, "products", lambda centroids: products(centroids**3))
    status, out, _ = command("check")
    assert status == 1 and f"{GRID}: " in out
