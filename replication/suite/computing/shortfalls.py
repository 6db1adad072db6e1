"""What a study says when it has too few lines, or must drop some."""

from collections.abc import Mapping

from replication.errors import UnavailableError
from replication.interface.labels import WordLabel

FEWEST_LINES = 2  # of a word: one for each half


def require_lines(counts: Mapping[WordLabel, int]) -> None:
    if short := [word.lemma for word, count in counts.items() if count < FEWEST_LINES]:
        raise UnavailableError(f"fewer than {FEWEST_LINES} usable lines of {', '.join(short)}")


def unreadable_lines(count: int) -> str:
    return (
        f"{count} line(s) dropped: the target lies past the token limit or is unknown to the "
        "tokenizer, or the text spells a special token."
    )
