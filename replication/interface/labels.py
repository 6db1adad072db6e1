"""What a line is a line of."""

from replication._storage.files import Strict


class WordLabel(Strict):
    language: str
    concept: str
    lemma: str
