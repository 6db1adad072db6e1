"""The published claims, as pytest tests."""
