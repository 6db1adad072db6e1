"""`replication check`: it passes as the code stands, and fails when a number moves."""

import shutil

import pytest

from replication._storage.paths import CHECK
from replication.cli import check
from replication.geometry import rdm, resampling
from replication.suite.judging import session
from replication.suite.run_folder import read_report

GRID = "geometry.language-over-encoder"


def test_it_passes_with_no_stored_stage_and_says_what_it_checks(command, tmp_path):
    status, out, _ = command("check")
    assert status == 0, out
    assert "says nothing about the papers" in out
    assert not list(tmp_path.iterdir())  # no cache was read or written, and no run is left
    assert sum(path.stat().st_size for path in CHECK.rglob("*")) < 3e6


@pytest.fixture
def one_claim(monkeypatch, tmp_path):
    """A quicker check, with expected values of its own."""
    monkeypatch.setattr(check, "judge", lambda *given: session.judge(*given, GRID))
    monkeypatch.setattr(check, "EXPECTED", shutil.copy(check.EXPECTED, tmp_path / "expected.json"))


def test_a_planted_fault_fails_it_by_name(command, one_claim, monkeypatch):
    monkeypatch.setattr(
        resampling, "rdm", lambda words, concept, _: rdm.rdm(words[:, ::-1], concept)
    )
    status, out, _ = command("check")
    assert status == 1 and "CHECK FAILED" in out and f"{GRID}: " in out


def test_a_claim_that_went_missing_fails_it_until_it_is_recorded_anew(
    command, one_claim, monkeypatch
):
    report = read_report(check.EXPECTED)
    fewer = report.model_copy(update={"claims": report.claims[1:]})
    monkeypatch.setattr(check, "_run", lambda _: fewer)
    status, out, _ = command("check")
    assert status == 1 and f"Only in expected: 1 result(s) ({GRID})" in out
    assert command("check", "--record")[0] == command("check")[0] == 0
