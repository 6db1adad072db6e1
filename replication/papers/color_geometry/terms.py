"""The geometry paper's words and symbols, for the report's glossary and its small pictures."""

from replication.suite.paper import Card

TERMS = {
    "geometry": "The pattern of distances between a language's colour words inside an encoder: "
    "which colours lie close together, and which far apart.",
    "RDM": "Representational dissimilarity matrix: the table of cosine distances between the "
    "colour words of one language in one encoder. It is how a geometry is written down.",
    "concept": "A colour, such as red, whatever word a language has for it.",
    "ρ": "Spearman's rank correlation, here mostly between two RDMs. It is 1 if they put the pairs "
    "of colours in the same order, and 0 if they are unrelated.",
    "Δ": "The lead of language over encoder: the mean ρ between RDMs of one language in different "
    "encoders, minus the mean ρ between RDMs of different languages in one encoder.",
    "language signature": "The paper's name for a positive Δ. We also call it the language effect.",
    "prototype": "The mean RDM of a language or of an encoder. A held-out RDM is assigned to the "
    "prototype that it correlates with most.",
    "corrected for chance": "An accuracy rescaled so that guessing scores 0 and no mistake scores "
    "1. The difference between two such scores can exceed 1.",
    "scrambled concepts": "A stand-in of ours: each language's colours are renamed at random, so "
    "that its RDMs keep their structure but no longer line up by meaning with another language's.",
    "spelling alone": "A stand-in of ours: RDMs made only from how alike the words are spelt.",
    "piece counts alone": "A stand-in of ours: RDMs made only from how many subword pieces the "
    "tokenizer cuts each word into.",
    "embedding layer": "An encoder's input vectors, before it has read any context.",
    "Mantel test": "A test of the correlation between two tables of distances. It shuffles the "
    "rows and columns of one together.",
    "reliability": "How well two RDMs of one language and encoder agree when they are made from "
    "different lines. No agreement between encoders can be expected to exceed it.",
    "CIELAB": "A space of colours in which distance follows how different two colours look.",
}
CARDS = {
    "geometry.language-over-encoder": Card(
        "How alike two tables of colour distances are (rank correlation, ρ)",
        {
            "same-language ρ": "Same language, other encoder",
            "same-encoder ρ": "Same encoder, other language",
            "Δ: same-language ρ − same-encoder ρ": "The difference (Δ)",
        },
    ),
    "geometry.language-prototype": Card(
        "Accuracy, corrected for chance: guessing scores 0, and no mistake scores 1",
        {
            "language accuracy above chance": "Naming the language",
            "its lead over encoder accuracy": "Its lead over naming the encoder (can exceed 1)",
        },
    ),
}
RIVAL_MEASURE = "The lead of language over encoder (Δ)"
