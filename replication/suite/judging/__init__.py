"""Evidence and the claims' tests in; a report out. It needs no model and no network."""
