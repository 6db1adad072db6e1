"""The one published result that needs no corpus, from the real model."""

import huggingface_hub as hub
import pytest

from replication.encoders.settings import bundled_encoders
from replication.suite.run_folder import read_report


@pytest.mark.models
def test_figure_1_is_reproduced(command, tmp_path):
    # Only the hub's own client can excuse this test. If our loader breaks, it must fail.
    mbert = bundled_encoders()["mbert"]
    try:
        hub.hf_hub_download(mbert.source, "config.json", revision=mbert.revision)
    except hub.errors.LocalEntryNotFoundError:
        pytest.skip("mBERT is not on this machine, and the hub cannot be reached")
    command("run", "-k", "figure1", "--out", "out")
    (claim,) = read_report(tmp_path / "out").claims
    assert claim.verdict == "PASS", claim.reason
    assert claim.parts[0].n == 15
