"""The signature: how much better a reading's RDM fits its own language than the others.

A reading is any way to get an RDM for each language. It is set against a run's RDMs that come from
the other half of the sentences, and from another tokenizer, so that neither can supply the fit.
"""

from collections.abc import Sequence
from typing import Literal, Self

import numpy as np
from pydantic import Field, model_validator

from replication._compute import Array
from replication._storage.records import Record, expect, pairs_of
from replication.errors import UnavailableError
from replication.rsa.rdm import pairs_among
from replication.stats.contrast import Contrast, jackknifed_row, means
from replication.stats.correlation import ranks, residual, unit

FEWEST_CONCEPTS = 4


class SplitHalfRdms(Record):
    """Some readers' RDMs of each language, from each half of the sentences."""

    languages: list[str] = Field(max_length=100)
    concepts: list[str] = Field(max_length=100)
    readers: list[str] = Field(min_length=1, max_length=100)
    tokenizers: list[str]  # each reader's
    rdms: np.ndarray  # (half, language, reader, pair)
    partialled: np.ndarray | None = None  # (language, RDM, pair): taken out of the ranks

    @model_validator(mode="after")
    def _shapes(self) -> Self:
        languages, pairs = len(self.languages), pairs_of(len(self.concepts))
        expect("rdms", self.rdms, "f", 2, languages, len(self.readers), pairs)
        expect("tokenizers", np.zeros(len(self.tokenizers)), "f", len(self.readers))
        if self.partialled is not None:
            expect("partialled", self.partialled, "f", languages, None, pairs)
        return self

    def of(self, readers: Sequence[str]) -> Self:
        at = [self.readers.index(name) for name in readers]
        own = {"readers": list(readers), "tokenizers": [self.tokenizers[each] for each in at]}
        return self.model_copy(update=own | {"rdms": self.rdms[:, :, at]})

    def with_rdms(
        self, rdms: Array, readers: Sequence[str], tokenizers: Sequence[str] = ()
    ) -> Self:
        """(language, reader, pair) RDMs that do not depend on the half are put in both."""
        both = np.broadcast_to(rdms, (2, *rdms.shape[-3:])).astype(np.float32)
        labels = {"readers": list(readers), "tokenizers": list(tokenizers or readers)}
        return self.model_validate(dict(self) | labels | {"rdms": both})

    def renamed(self, rng: np.random.Generator, draws: int = 20) -> Self:
        """Each language's concepts renamed at random, a reader for each draw: no signature."""

        def shuffled(rdms: Array) -> Array:
            return rdms[..., pairs_among(self.concepts, rng.permutation(self.concepts).tolist())]

        by_language = self.rdms.swapaxes(0, 1)
        each = [np.stack([*map(shuffled, by_language)], 1) for _ in range(draws)]
        rdms = np.stack([x[:, :, at % len(self.readers)] for at, x in enumerate(each)], 2)
        return self.with_rdms(rdms, [f"draw {at}" for at in range(draws)])

    def units(self, languages: Sequence[str], concepts: Sequence[str]) -> Array:
        """(half, language, reader, pair) ranks, whose inner products are correlations."""
        at, pairs = (
            [self.languages.index(x) for x in languages],
            pairs_among(self.concepts, concepts),
        )
        ranked = ranks(self.rdms[:, at][..., pairs])
        if self.partialled is not None:
            for row, others in enumerate(ranks(self.partialled[at][..., pairs])):
                ranked[:, row] = residual(ranked[:, row], others)
        return unit(ranked)


class SignatureCondition(Record):
    """A reading of a run's languages, and the run's own readers on as many lines."""

    kind: Literal["signature"] = "signature"
    reading: SplitHalfRdms
    against: SplitHalfRdms
    full: SplitHalfRdms | None = None
    full_against: SplitHalfRdms | None = None  # if the full value is not set against `against`
    same_tokenizer: bool = False  # take the pairs of readers that share one instead

    def of(self, readers: Sequence[str]) -> Self:
        return self.model_copy(update={"reading": self.reading.of(readers)})

    def contrast(self, seed: int = 0, permutations: int = 0) -> Contrast:
        ours, theirs = self.full or self.against, self.full_against or self.against
        reading, against, full, full_against = _aligned([self.reading, self.against, ours, theirs])
        pairs = reader_pairs(self.reading, self.against, self.same_tokenizer)
        value = _agreement(reading, against, pairs)
        if self.full is None:
            return signature_of(value)
        whole = own_and_other(_agreement(full, full_against, reader_pairs(ours, theirs)))
        # A noisy reading fits less well without having lost anything, so its full value is less.
        steady = [np.maximum(_steadiness(x), 0) for x in (reading, against, full, full_against)]
        noise = steady[0] * steady[1] / np.maximum(steady[2] * steady[3], 1e-12)
        most = (whole[0] - whole[1]) * np.sqrt(np.minimum(noise, 1))
        lost = most - np.subtract(*own_and_other(value))
        return signature_of(value)._replace(
            full=jackknifed_row("signature", most), loss=jackknifed_row("signature", lost)
        )


def signature_of(agreement: Array) -> Contrast:
    """From the mean ρ between the reading of each language and the run's RDMs of each."""
    own, other = own_and_other(agreement)
    terms = jackknifed_row("own", own), jackknifed_row("other", other)
    return Contrast(jackknifed_row("signature", own - other), terms=terms)


def own_and_other(agreement: Array) -> tuple[Array, Array]:
    """Each is the mean, and then the mean without each language on either side."""
    count, others = len(agreement), agreement - np.diag(agreement.diagonal())
    without = (others.sum() - others.sum(0) - others.sum(1)) / max((count - 1) * (count - 2), 1)
    return means(agreement.diagonal()), np.append(others.sum() / (count * (count - 1)), without)


def reader_pairs(
    reading: SplitHalfRdms, against: SplitHalfRdms, same_tokenizer: bool = False
) -> Array:
    """(reader, reader) weights, in which each of the reading's readers counts equally."""
    shared = np.array(reading.tokenizers)[:, None] == against.tokenizers
    itself = np.array(reading.readers)[:, None] == against.readers
    counted = shared & ~itself if same_tokenizer else ~shared
    if not counted.any():
        need = "two encoders that share a tokenizer" if same_tokenizer else "two tokenizers"
        raise UnavailableError(f"it needs {need}, and has {', '.join(against.readers)}")
    weights: Array = counted / np.maximum(counted.sum(1, keepdims=True), 1) / counted.any(1).sum()
    return weights


def _aligned(sides: list[SplitHalfRdms]) -> list[Array]:
    """Their units, on the reading's concepts, in the languages where all are defined."""
    own = [x for x in sides[1].concepts if x in sides[0].concepts]
    # A reading of another domain has no concept in common with its full value.
    each = [own, own, *[own if sides[3] is sides[1] else sides[3].concepts] * 2]
    languages = [x for x in sides[1].languages if all(x in side.languages for side in sides)]
    if len(each[0]) < FEWEST_CONCEPTS or len(languages) < 2:
        raise UnavailableError(f"it needs two languages and {FEWEST_CONCEPTS} concepts of the run")
    units = [side.units(languages, own) for side, own in zip(sides, each, strict=True)]
    defined = np.all([np.isfinite(x).all((0, 2, 3)) for x in units], 0)
    if defined.sum() < 2:
        raise UnavailableError("it needs two languages with a varied RDM in each half of the lines")
    return [x[:, defined] for x in units]


def _agreement(reading: Array, against: Array, weights: Array) -> Array:
    """(language, language): mean ρ across the halves, both ways round."""
    agreement: Array = np.einsum("hlrp,hmep,re->lm", reading, against[::-1], weights, optimize=True)
    return agreement / 2


def _steadiness(units: Array) -> Array:
    """A reader's agreement with itself across the halves."""
    return means((units[0] * units[1]).sum(-1).mean(-1))
