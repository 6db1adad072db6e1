import pytest


@pytest.fixture
def undrawn(monkeypatch):
    """Pages with all their text and no pictures, which take longer to draw than a tiny run."""
    monkeypatch.setattr("replication.report.pages._picture", lambda _: "")
