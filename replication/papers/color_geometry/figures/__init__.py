"""The paper's figures, drawn from our values."""
