"""What a line is a line of, and which words have lines enough."""

from collections.abc import Mapping

from replication._storage.files import Strict
from replication.corpus.words import language_name

FEWEST_LINES = 2  # of a word: one for each half


class WordLabel(Strict):
    language: str
    concept: str
    lemma: str


def with_enough(
    counts: Mapping[WordLabel, int], fewest: int = FEWEST_LINES
) -> tuple[list[WordLabel], list[str]]:
    """The words to analyse, given their numbers of lines, and a sentence on each that is left out.

    A concept that one language lacks is left out in all. But a language that lacks half of the
    concepts goes itself, rather than take them from the others.
    """
    has: dict[str, set[str]] = {word.language: set() for word in counts}
    for word in (word for word, count in counts.items() if count >= fewest):
        has[word.language].add(word.concept)
    most = max(map(len, has.values()), default=0)
    kept = [language for language, own in has.items() if 2 * len(own) > most]
    lack = f"fewer than {fewest} usable lines"
    gone = [language_name(language) for language in has if language not in kept]
    told = [f"The language {name} is left out: most concepts have {lack}." for name in gone]
    words = [word for word in counts if word.language in kept]
    for concept in dict.fromkeys(word.concept for word in words):
        if short := [language_name(x) for x in kept if concept not in has[x]]:
            told.append(f"“{concept}” is left out everywhere: it has {lack} in {', '.join(short)}.")
            words = [word for word in words if word.concept != concept]
    told += [f"The word {x.lemma} is left out: it has {lack}." for x in words if counts[x] < fewest]
    return [word for word in words if counts[word] >= fewest], told


def unreadable_lines(count: int) -> str:
    return (
        f"{count} line(s) dropped: the target lies past the token limit or is unknown to the "
        "tokenizer, or the text spells a special token."
    )
