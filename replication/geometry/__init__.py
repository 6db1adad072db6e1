"""Word vectors in, representational dissimilarity matrices (RDMs) and their agreement out."""
