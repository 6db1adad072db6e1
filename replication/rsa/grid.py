"""`rp.grid`: checks a user's lines and encoders, and computes their `Grid`."""

from typing import TYPE_CHECKING, get_args

from replication.corpus.lines import Lines, checked_lines
from replication.errors import one_of, whole_number
from replication.rsa import Centring, Method
from replication.rsa.analysis import Grid
from replication.rsa.rdm import FEWEST_CONCEPTS, MOST_CONCEPTS
from replication.rsa.sample import checked_encoders, checked_sample
from replication.stats.groups import checked_draws

if TYPE_CHECKING:
    from replication.rsa.sample import Encoders

_MOST_LANGUAGES = 100


def grid(
    lines: Lines,
    encoders: "Encoders",
    *,
    centring: Centring = "words",
    resamples: int = 500,
    permutations: int = 10_000,
    seed: int = 0,
) -> Grid:
    """Representational similarity analysis: an RDM for each language and encoder, compared.

    A word's vector is the mean over its lines, and an RDM holds the cosine distances between the
    concepts. Only the lines that every encoder can read are used. A concept that some language
    lacks is left out, and named on stderr.

    Args:
        lines: Lines in 2 to 100 languages, of 4 to 100 concepts.
        encoders: Two or more encoders' names, `Encoder`s or `Vectors`, each with a name of its own.
            An encoder is read at its default layer; for another, give `encoder.vectors(lines, k)`.
        centring: What is subtracted from a language's vectors first: the mean of its `"words"`, the
            mean of its `"concepts"`, or `"none"`.
        resamples: Bootstrap resamples of the lines, for the intervals. From 20 to 10,000.
        permutations: Shuffles of the languages, for the p-values. Up to 100,000.
        seed: Decides the resamples, the shuffles and the halves.

    Returns:
        The `Grid`, whose attributes are the results.

    Examples:
        >>> import replication as rp
        >>> lines = rp.mine("sample", ["en", "es", "ru"], per_word=2)
        >>> grid = rp.grid(lines, ["mbert", "xlmr-base"], resamples=20)
        >>> grid.delta
        Δ = ...
        >>> list(grid.by_language.index)
        ['en', 'es', 'ru']
    """
    one_of("centring", centring, get_args(Centring))
    draws = checked_draws(seed, permutations, resamples)
    method = Method(centring, draws.resamples, seed=draws.seed)
    languages, concepts = checked_lines(lines).languages, {x.concept for x in lines.by_word}
    whole_number("the number of languages in lines", len(languages), 2, _MOST_LANGUAGES)
    whole_number("the number of concepts", len(concepts), FEWEST_CONCEPTS, MOST_CONCEPTS)
    sample = checked_sample(lines, checked_encoders("encoders", encoders, fewest=2), method)
    return Grid(sample.headline(), draws.seed, draws.permutations, sample)
