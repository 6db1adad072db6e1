"""Lines in; word vectors, or attention and tokenization counts, out."""
