"""The topology paper's words and symbols, for the report's glossary."""

TERMS = {
    "H0": "The connected components of an attention head's graph. It is not a null hypothesis.",
    "H1": "The loops of an attention head's graph. It is not an alternative hypothesis.",
    "S": "The mean distance between groups of lines minus that within, over that within.",
    "β": "The coefficient of “different language” in a regression of standardised distances.",
}
