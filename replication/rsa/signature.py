"""The signature: how much more two RDMs correlate if they are of one language than if they are not.

An RDM (representational dissimilarity matrix) holds the distances between a language's words. Two
are compared if they come from opposite halves of the sentences and, unless `same_tokenizer`, from
encoders with different tokenizers, so that neither shared text nor word pieces can supply the fit.
`own` is their mean Spearman ρ within a language, `other` that between languages, and the signature
is own − other. A control's RDMs, such as those of random weights, are compared with the main
run's in the same way.
"""

from collections.abc import Sequence
from typing import Literal, Self

import numpy as np
from pydantic import Field, model_validator

from replication._compute import Array
from replication._storage.records import Record, expect, pairs_of
from replication.errors import UnavailableError
from replication.rsa.rdm import FEWEST_CONCEPTS, pairs_among
from replication.stats import batches
from replication.stats.contrast import Contrast, jackknifed_row, means
from replication.stats.correlation import ranks, residual, shuffled_concepts, unit


class SplitHalfRdms(Record):
    """Each language's RDMs from each half of its sentences, by one or more encoders."""

    languages: list[str] = Field(max_length=100)
    concepts: list[str] = Field(max_length=100)
    readers: list[str] = Field(min_length=1, max_length=100)  # the encoders, or other sources
    tokenizers: list[str]  # each encoder's
    rdms: np.ndarray  # (half, language, encoder, pair)
    partialled: np.ndarray | None = None  # (language, RDM, pair): taken out of the ranks

    @model_validator(mode="after")
    def _shapes(self) -> Self:
        languages, pairs = len(self.languages), pairs_of(len(self.concepts))
        expect("rdms", self.rdms, "f", 2, languages, len(self.readers), pairs)
        expect("tokenizers", np.zeros(len(self.tokenizers)), "f", len(self.readers))
        if self.partialled is not None:
            expect("partialled", self.partialled, "f", languages, None, pairs)
        return self

    def of(self, encoders: Sequence[str]) -> Self:
        """Only these encoders' RDMs."""
        at = [self.readers.index(name) for name in encoders]
        own = {"readers": list(encoders), "tokenizers": [self.tokenizers[each] for each in at]}
        return self.model_copy(update=own | {"rdms": self.rdms[:, :, at]})

    def with_rdms(
        self, rdms: Array, encoders: Sequence[str], tokenizers: Sequence[str] = ()
    ) -> Self:
        """Other RDMs under these labels. (language, encoder, pair) ones stand in both halves."""
        both = np.broadcast_to(rdms, (2, *rdms.shape[-3:])).astype(np.float32)
        labels = {"readers": list(encoders), "tokenizers": list(tokenizers or encoders)}
        return self.model_validate(dict(self) | labels | {"rdms": both})

    def renamed(self, rng: np.random.Generator, draws: int = 20) -> Self:
        """Each language's concepts shuffled, which leaves no signature. A draw is an encoder."""

        def shuffled(rdms: Array) -> Array:
            return rdms[..., shuffled_concepts(len(self.concepts), rng)]

        by_language = self.rdms.swapaxes(0, 1)
        each = [np.stack([*map(shuffled, by_language)], 1) for _ in range(draws)]
        rdms = np.stack([x[:, :, at % len(self.readers)] for at, x in enumerate(each)], 2)
        return self.with_rdms(rdms, [f"draw {at}" for at in range(draws)])

    def units(self, languages: Sequence[str], concepts: Sequence[str]) -> Array:
        """(half, language, encoder, pair) ranks, whose inner products are correlations."""
        at = [self.languages.index(x) for x in languages]
        pairs = pairs_among(self.concepts, concepts)
        ranked = ranks(self.rdms[:, at][..., pairs])
        if self.partialled is not None:
            for row, others in enumerate(ranks(self.partialled[at][..., pairs])):
                ranked[:, row] = residual(ranked[:, row], others)
        return unit(ranked)


class SignatureCondition(Record):
    """A control condition's RDMs, with the run's RDMs that they are compared with.

    The baseline is what the run's own encoders reach on a sample of the condition's size.
    """

    kind: Literal["signature"] = "signature"
    reading: SplitHalfRdms  # the condition's
    against: SplitHalfRdms  # the run's
    full: SplitHalfRdms | None = None  # the baseline's
    full_against: SplitHalfRdms | None = None  # if the baseline is not set against `against`
    same_tokenizer: bool = False  # compare the encoders that share one instead

    def of(self, encoders: Sequence[str]) -> Self:
        """The condition with only these of its encoders."""
        return self.model_copy(update={"reading": self.reading.of(encoders)})

    def contrast(self, seed: int = 0, permutations: int = 0) -> Contrast:
        """The condition's signature, the baseline's, and the loss from one to the other."""
        ours, theirs = self.full or self.against, self.full_against or self.against
        units = _aligned([self.reading, self.against, ours, theirs])
        weights = encoder_weights(self.reading, self.against, self.same_tokenizer)
        value = _agreement(units[0], units[1], weights)
        if self.full is None:
            return signature_of(value)
        own, other = own_and_other(_agreement(units[2], units[3], encoder_weights(ours, theirs)))
        # Noisy RDMs fit less well without having lost anything, so the baseline is attenuated too.
        reliable = [np.maximum(_reliability(x), 0) for x in units]
        attenuation = reliable[0] * reliable[1] / np.maximum(reliable[2] * reliable[3], 1e-12)
        baseline = (own - other) * np.sqrt(np.minimum(attenuation, 1))
        lost = baseline - np.subtract(*own_and_other(value))
        return signature_of(value)._replace(
            full=jackknifed_row("signature", baseline), loss=jackknifed_row("signature", lost)
        )


def signature_of(agreement: Array) -> Contrast:
    """From a (language, language) matrix of mean ρ, with a jackknife interval over languages."""
    own, other = own_and_other(agreement)
    terms = jackknifed_row("own", own), jackknifed_row("other", other)
    return Contrast(jackknifed_row("signature", own - other), terms=terms)


def own_and_other(agreement: Array) -> tuple[Array, Array]:
    """Each is the mean, and then the mean without each language on either side."""
    count, others = len(agreement), agreement - np.diag(agreement.diagonal())
    without = (others.sum() - others.sum(0) - others.sum(1)) / max((count - 1) * (count - 2), 1)
    return means(agreement.diagonal()), np.append(others.sum() / (count * (count - 1)), without)


def own_and_other_by_language(similarity: Array) -> tuple[Array, Array]:
    """The diagonal of (draw, language, language) matrices, and the mean of the rest of each row."""
    own = np.diagonal(similarity, axis1=1, axis2=2)
    defined = np.isfinite(own[0])
    _need_two(defined)
    return own, (similarity[..., defined].sum(-1) - own) / (defined.sum() - 1)


def encoder_weights(a: SplitHalfRdms, b: SplitHalfRdms, same_tokenizer: bool = False) -> Array:
    """How much each encoder of `a` counts against each of `b`. Those of `a` count equally."""
    shared = np.array(a.tokenizers)[:, None] == b.tokenizers
    itself = np.array(a.readers)[:, None] == b.readers
    counted = shared & ~itself if same_tokenizer else ~shared
    if not counted.any():
        need = "two encoders that share a tokenizer" if same_tokenizer else "two tokenizers"
        raise UnavailableError(f"it needs {need}, and has {', '.join(b.readers)}")
    weights: Array = counted / np.maximum(counted.sum(1, keepdims=True), 1) / counted.any(1).sum()
    return weights


def correlations_with_noise(halves: Array, resampled_ranks: Array) -> Array:
    """ρ between the halves of every two cells: as found, with noise added, and with it subtracted.

    `halves` is (half, cell, pair), and the result (1 + 2 resamples, cell, cell).

    A run has no resamples of these two halves, so their noise is put together from what it has.
    Its size is measured: a cell's halves differ by two independent errors. Its direction is the
    difference of two bootstrap resamples of all the lines, which keeps what encoders and pairs have
    in common. A product of two noisy halves holds a noise × noise term that added noise would count
    three times. The mirror images let `estimate_and_se` count it once.
    """
    units, count = unit(ranks(halves)), len(resampled_ranks)
    size = np.linalg.norm(units[0] - units[1], axis=-1, keepdims=True) / np.sqrt(2)
    fours = (np.arange(count)[:, None] + np.arange(4)) % count  # two resamples for each half
    added, subtracted = [], []
    for batch in batches(count, units.size):
        drawn = unit(resampled_ranks[fours[batch]])
        noise = size * np.nan_to_num(unit(drawn[:, :2] - drawn[:, 2:]))
        added.append(_between_halves(units + noise))
        subtracted.append(_between_halves(units - noise))
    return np.concatenate([_between_halves(units[None]), *added, *subtracted])


def _between_halves(units: Array) -> Array:
    rho = units[:, 0] @ units[:, 1].swapaxes(1, 2)
    symmetric: Array = (rho + rho.swapaxes(1, 2)) / 2
    return symmetric


def _aligned(sides: list[SplitHalfRdms]) -> list[Array]:
    """The `units` of a condition's four fields, in the languages where all are defined."""
    own = [x for x in sides[1].concepts if x in sides[0].concepts]
    # A condition in another domain has no concept in common with its baseline.
    each = [own, own, *[own if sides[3] is sides[1] else sides[3].concepts] * 2]
    languages = [x for x in sides[1].languages if all(x in side.languages for side in sides)]
    if len(each[0]) < FEWEST_CONCEPTS or len(languages) < 2:
        raise UnavailableError(f"it needs two languages and {FEWEST_CONCEPTS} concepts of the run")
    units = [side.units(languages, own) for side, own in zip(sides, each, strict=True)]
    defined = np.all([np.isfinite(x).all((0, 2, 3)) for x in units], 0)
    _need_two(defined)
    return [x[:, defined] for x in units]


def _need_two(defined: Array) -> None:
    if defined.sum() < 2:
        raise UnavailableError("it needs two languages with a varied RDM in each half of the lines")


def _agreement(a: Array, b: Array, weights: Array) -> Array:
    """(language, language): mean ρ across the halves, both ways round."""
    agreement: Array = np.einsum("hlrp,hmep,re->lm", a, b[::-1], weights, optimize=True)
    return agreement / 2


def _reliability(units: Array) -> Array:
    """The mean ρ between an RDM's two halves, and then that without each language."""
    return means((units[0] * units[1]).sum(-1).mean(-1))
