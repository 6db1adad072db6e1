"""Does the geometry take a network at all? Counts of the words around a target stand in for one."""

from collections import Counter
from collections.abc import Callable, Sequence
from typing import cast

import numpy as np
import regex
from scipy.sparse import csr_array

from replication._compute import Array
from replication._compute.threads import thread_map
from replication.corpus.kwic import Line
from replication.errors import UnavailableError
from replication.geometry.rdm import rdm
from replication.papers.color_geometry.probes.comparison import Comparison, show_terms, tell_lines
from replication.papers.color_geometry.probes.readings import Layout
from replication.papers.color_geometry.probes.records import Counts, Terms
from replication.papers.color_geometry.probes.sample import CellVectors, MainSample, cell_vectors
from replication.papers.color_geometry.rdms import LineWeights, Vocabulary, across_halves
from replication.papers.color_geometry.settings import GeometrySettings
from replication.stats.correlation import ranks, unit
from replication.stats.shares import resampled
from replication.suite.computing.run import Run
from replication.suite.judging.case import Case
from replication.suite.judging.finding import Finding
from replication.suite.paper import Input, Part
from replication.suite.wording import span

FEWEST_OCCURRENCES = 5
_WORD = regex.compile(r"[\p{Alphabetic}\p{M}]+")

Texts = Sequence[Sequence[Line]]  # one language's lines, by target word


def neighbour_counts(texts: Texts) -> list[csr_array]:
    """For each target, (line, word) counts of the other words that are seen often enough."""
    around = [[_neighbours(line) for line in lines] for lines in texts]
    seen = Counter(word for lines in around for line in lines for word in line)
    kept = sorted(word for word, count in seen.items() if count >= FEWEST_OCCURRENCES)
    if len(kept) < 2:
        raise UnavailableError(
            f"it needs more lines: hardly a word occurs {FEWEST_OCCURRENCES} times in a language"
        )
    column = {word: at for at, word in enumerate(kept)}

    def counted(lines: list[list[str]]) -> csr_array:
        found = [(at, column[x]) for at, line in enumerate(lines) for x in line if x in column]
        places = np.array(found, int).reshape(-1, 2).T
        return csr_array((np.ones(len(found), np.float32), places), (len(lines), len(kept)))

    return list(map(counted, around))


def _neighbours(line: Line) -> list[str]:
    return list(_WORD.findall(f"{line.text[: line.start]} {line.text[line.end :]}".lower()))


def count_rdms(counts: list[csr_array], concept: Array) -> Callable[[list[Array]], Array]:
    """From (draw, line) weights to RDMs. A vector is the root of the relative frequencies."""

    def rdms(weights: list[Array]) -> Array:
        totals = np.stack(
            [each.astype(np.float32) @ own for each, own in zip(weights, counts, strict=True)], 1
        )
        return rdm(np.sqrt(totals / np.maximum(totals.sum(-1, keepdims=True), 1)), concept)

    return rdms


def compare(layout: Layout, vectors: CellVectors, texts: Callable[[str], Texts]) -> Counts:
    """Encoders and counts get the same halves of the same resamples."""

    def halves(words: Vocabulary) -> Array:
        rdms = count_rdms(neighbour_counts(texts(words.language)), words.concept)
        return LineWeights(words, layout.settings, layout.seed).in_halves(rdms)

    counts = ranks(np.stack(list(thread_map(halves, layout.vocabularies)), -2))
    rho = across_halves(counts, layout.settings.splits)
    same = np.eye(rho.shape[-1], dtype=bool)
    encoders = layout.halves(vectors)
    own_counts = unit(counts)[:, :, layout.grid.language]
    beyond = encoders - (encoders * own_counts).sum(-1, keepdims=True) * own_counts
    return Counts(
        **layout.sampled,
        encoders=layout.disjoint(encoders),
        counts=Terms.of(rho[:, same].mean(1), rho[:, ~same].mean(1)),
        beyond_counts=layout.disjoint(beyond),
    )


def _counts(run: Run[GeometrySettings]) -> Counts:
    main = run.shared(MainSample)
    layout = Layout(main.vocabularies(main.rows), main.families, run.settings, run.seed)
    vectors = cell_vectors(main.readers, main.rows)
    return compare(layout, vectors, lambda language: main.texts(main.rows, language))


PART = Part("counts", Counts, _counts, lambda _: [Input(encoders=())])


class WordCounts(Comparison):
    def __init__(self, case: Case[GeometrySettings]) -> None:
        data = self.data = cast(Counts, case.need(PART.name))
        labels = "of the encoders, on disjoint halves", "of word counts"
        super().__init__(data.encoders.advantage, data.counts.advantage, data.size, *labels)


def side_checks(counts: WordCounts, finding: Finding) -> None:
    data = counts.data
    counts.tell(finding, "Plain word counts, with no network, give {} of the effect", "Word counts")
    show_terms(finding, data.encoders, "for the encoders", data.size)
    show_terms(finding, data.counts, "for word counts", data.size)
    name = "Δ of the encoders, with the word counts' RDM taken out"
    beyond = finding.show(resampled(name, data.beyond_counts.advantage, data.size))
    finding.notes.append(
        f"With the word counts' RDM partialled out, the encoders' Δ is {span([beyond])}. That is "
        "a different question: counts can give an effect of the same size without giving the "
        "same RDMs."
    )
    tell_lines(finding, data, "in two halves")
