"""Language Organizes Color Geometry in Multilingual Encoders (Brežģis, 2026)."""
