"""Language-Specific Loop Structure in mBERT Attention Graphs (Brežģis, 2026)."""
