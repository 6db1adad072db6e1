"""The one published result that needs no corpus, from the real model."""

import pytest

from replication.suite.run_folder import read_report


@pytest.mark.models
def test_figure_1_is_reproduced(command, tmp_path):
    command("run", "-k", "figure1", "--out", "out")
    (claim,) = read_report(tmp_path / "out").claims
    if claim.verdict == "NOT RUN":
        pytest.skip(claim.reason)
    assert claim.verdict == "PASS" and claim.parts[0].n == 15
