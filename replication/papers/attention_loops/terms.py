"""The topology paper's words and symbols, for the report's glossary and its small pictures."""

from replication.suite.paper import Card

TERMS = {
    "persistent homology": "A way to describe a graph's shape. Tokens are joined in order of the "
    "attention between them, strongest first, and it records when each cluster and each loop "
    "appears and disappears.",
    "barcode": "What persistent homology gives for one attention head on one line: a bar for each "
    "cluster and each loop, from where it appears to where it disappears. Also called a diagram.",
    "loop": "A ring of tokens that attend to their neighbours in the ring more than across it.",
    "component": "A cluster of tokens that attention has joined so far.",
    "H0": "The part of a barcode that records components. It is not a null hypothesis.",
    "H1": "The part of a barcode that records loops. It is not an alternative hypothesis.",
    "Wasserstein": "A distance between two barcodes that pairs off their bars and adds up all the "
    "mismatches. The distance between two lines is its mean over the attention heads.",
    "bottleneck": "A distance between two barcodes that counts only the worst mismatch of a bar.",
    "S": "Separation: how much farther apart lines of different groups are than lines of one "
    "group, as a share of the latter. An S of .02 means 2% farther.",
    "β": "How much farther apart two lines are for being in different languages, in standard "
    "deviations of the distance, once a regression has allowed for length and tokenization.",
    "matched": "Lines drawn so that each language has the same numbers of tokens. “All lines” "
    "means without that matching.",
    "fertility": "How many wordpieces the tokenizer makes of a word, on average.",
    "Freedman–Lane": "A permutation test for one coefficient of a regression. It stays calibrated "
    "when the predictors are correlated.",
    "Benjamini–Hochberg": "A correction for many tests that limits the share of false findings.",
    "entropy": "How evenly a token spreads its attention. It takes no topology to compute.",
    "синий": "Siniy, Russian for dark blue. Russian has no single everyday word for all blues.",
    "голубой": "Goluboy, Russian for light blue.",
}
_METRICS = ("Wasserstein", "Bottleneck")
CARDS = {
    "topology.h1-survives-controls": Card(
        "Extra distance between lines of different languages (β), in the loops that persistent "
        "homology finds",
        {
            f"β(language), full, {metric} H1, {domain}, matched": f"{words}, {metric}"
            for domain, words in (("colour", "Colours"), ("adjectives", "Adjectives"))
            for metric in _METRICS
        },
    ),
    "topology.blues-dont-split": Card(
        "How far the lines of синий (dark blue) and голубой (light blue) separate (S)",
        {
            f"S between the two blues, {metric} H{dim}": f"{shape}, {metric}"
            for dim, shape in ((1, "Loops"), (0, "Components"))
            for metric in _METRICS
        },
    ),
}
RIVAL_MEASURE = "How far groups of lines separate at equal length (S; Wasserstein for barcodes)"
