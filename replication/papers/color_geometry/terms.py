"""The geometry paper's words and symbols, for the report's glossary."""

TERMS = {
    "RDM": "A representational dissimilarity matrix: the distances between the colour words of one "
    "language in one encoder.",
    "ρ": "Spearman's rank correlation, here mostly between two RDMs.",
    "Δ": "The mean ρ between RDMs of one language, minus that between RDMs of one encoder.",
}
