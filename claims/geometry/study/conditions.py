"""What the geometry paper's controls compare the run with.

A control condition changes one thing, such as the weights, the context or the corpus, and builds
the RDMs again. A model RDM is a fixed hypothesis, such as human colour space, whose fit to the
run's RDMs is measured.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Self

import numpy as np
import pandas as pd
import regex
from pydantic import Field, model_validator
from scipy.spatial.distance import pdist

import replication as rp
from replication._storage.records import expect, pairs_of
from replication.authoring import Finding, Input, Part, Record
from replication.claims.geometry import PAPER
from replication.claims.geometry.study.analysis import GeometryCase
from replication.claims.geometry.study.pipeline import PART, GeometryRun, GeometryStudy
from replication.corpus.kwic import Line
from replication.rsa.analysis import CORRELATION
from replication.rsa.compare import read_rdm
from replication.rsa.rdm import FEWEST_CONCEPTS, pairs_among, rdm
from replication.rsa.sample import GridSample
from replication.rsa.signature import SignatureCondition, SplitHalfRdms
from replication.stats.bootstrap import CONCEPT_RESAMPLES, spearman_over_concepts
from replication.stats.correlation import mantel, ranks, unit
from replication.stats.effect import resampled
from replication.stats.permutation import generator
from replication.suite.wording import listed, number, p_value, span

_WORD = regex.compile(r"[\p{Alphabetic}\p{M}]+")


def lines_per_word(run: GeometryRun) -> int:
    """In a control condition, which may take fewer than the run."""
    most = run.settings.lines_per_word
    return min(run.profile.robustness.probe_lines or most, most)


class ControlConditions:
    """The conditions that need new vectors, which are made from the first of the run's lines."""

    def __init__(self, run: GeometryRun) -> None:
        self.run, self.study = run, run.shared(GeometryStudy)
        self.sample, self.encoders = self.study.sample, self.study.encoders
        used = rp.Lines({word: self.sample.used(word) for word in self.sample.rows})
        self.lines = used.first(lines_per_word(run))

    def with_encoders(
        self, encoders: "Iterable[rp.Encoder]", rewritten: rp.Lines | None = None
    ) -> SignatureCondition:
        """Other encoders, or rewritten lines, each of which lies in its original's half."""
        lines = self.lines
        read = [self.study.vectors(each, rewritten or lines) for each in encoders]
        own = [rp.Vectors.from_array(lines, x.values, x.name, tokenizer=x.tokenizer) for x in read]
        return self._with_baseline(lines, own)

    def on_corpus(self, corpus: str) -> SignatureCondition:
        """Another corpus, less the lines that the run's sample has too."""
        languages = [code for code in self.sample.languages if self.run.has_text(code, corpus)]
        if len(languages) < 2:
            raise rp.UnavailableError("it needs two of the run's languages in the second corpus")
        mined = self.study.mine(languages, corpus).first(lines_per_word(self.run))
        lines, ours = self.study.analysed(mined), {line.text for line in self.study.lines}
        lines = lines.keeping([line.text not in ours for line in lines])
        if not len(lines):
            raise rp.UnavailableError("the second corpus has no line that the first lacks")
        self.run.record(lines, corpus)
        return self._with_baseline(lines, [self.study.vectors(x, lines) for x in self.encoders])

    def in_shared_frames(self) -> rp.Lines:
        """Within each half, a language's words all stand in the same lines, drawn at random."""
        found = {}
        for language in self.sample.languages:
            words, half = self.sample.words(language), self.sample.dealt(language)
            pool = [line for word in words for line in self.sample.used(word)]
            order = generator(self.run.seed, "frames", language).permutation(len(pool))
            frames = [[pool[at] for at in order if half[pool[at].text] == x] for x in (0, 1)]
            for word in words:
                unused = list(map(iter, frames))
                own = self.lines.by_word[word]
                found[word] = [_put(line.form, next(unused[half[line.text]])) for line in own]
        return rp.Lines({word: found[word] for word in self.lines.by_word})

    def word_counts(self) -> SplitHalfRdms:
        """RDMs of count vectors: the square roots of the context words' relative frequencies."""
        sample, rdms = self.sample, []
        for words in map(sample.words, sample.languages):
            concept = np.array([sample.concepts.index(word.concept) for word in words])
            counts = neighbour_counts([*map(sample.used, words)], [sample.half[x] for x in words])
            shares = counts / np.maximum(counts.sum(-1, keepdims=True), 1)
            rdms.append(rdm(np.sqrt(shares), concept))
        by_half = np.stack(rdms, 1)[:, :, None]
        return self.study.grid.split_half_rdms.with_rdms(by_half, ["word counts"])

    def _with_baseline(self, lines: rp.Lines, vectors: list[rp.Vectors]) -> SignatureCondition:
        """A condition's RDMs, with baseline RDMs from the run's encoders on as many lines."""
        sample = GridSample(lines, vectors, self.sample.method, self.sample)
        return self.study.grid.condition_of(sample)


def neighbour_counts(words: Sequence[Sequence[Line]], halves: Sequence[np.ndarray]) -> np.ndarray:
    """Co-occurrence counts as (half, target, context word), without the rare context words."""
    around = [[Counter[str]() for _ in words] for _ in (0, 1)]
    for at, (lines, own) in enumerate(zip(words, halves, strict=True)):
        for (text, start, end), half in zip(lines, own, strict=True):
            around[half][at].update(_WORD.findall(f"{text[:start]} {text[end:]}".lower()))
    seen = sum((each for half in around for each in half), Counter[str]())
    kept = sorted(word for word, count in seen.items() if count >= PAPER.bounds["occurrences"])
    return np.array([[[each[word] for word in kept] for each in half] for half in around], float)


def _put(form: str, frame: Line) -> Line:
    text, start, end = frame
    return Line(text[:start] + form + text[end:], start, start + len(form))


class ModelRdm(Record):
    """Hypothesised distances between concepts."""

    name: str
    concepts: list[str] = Field(min_length=4, max_length=100)
    distances: np.ndarray  # in pdist order

    @model_validator(mode="after")
    def _shapes(self) -> Self:
        expect("distances", self.distances, "f", pairs_of(len(self.concepts)))
        return self


def human_rdm(speakers: str, concepts: list[str]) -> ModelRdm:
    """CIELAB distances, for the colours among `concepts`. Greek's two blues are averaged."""
    table = pd.read_csv(PAPER.rules / "human-colours.csv", comment="#")
    places = table[table.language == speakers].groupby("concept")[["L", "a", "b"]].mean()
    if len(known := [name for name in concepts if name in places.index]) < FEWEST_CONCEPTS:
        raise rp.UnavailableError(f"its data cover {len(known)} of this run's concepts")
    return ModelRdm(name="human colour space", concepts=known, distances=pdist(places.loc[known]))


def _own_rdm(run: GeometryRun) -> ModelRdm:
    """The one in the CSV file that the profile names."""
    if run.settings.model_rdm is None:
        raise rp.UnavailableError(
            "it needs a CSV file: set model_rdm, under [geometry] in the profile"
        )
    path = Path(run.settings.model_rdm)
    concepts, distances = read_rdm(path, list(run.shared(GeometryStudy).concepts))
    return ModelRdm(name=path.name, concepts=concepts, distances=distances)


def parts() -> list[Part]:
    """The paper's evidence: the pipeline's grid, and a user's model RDM."""
    return [PART, Part("model", ModelRdm, _own_rdm, lambda _: [Input(None, encoders=())])]


def check(run: GeometryRun, _parts: object) -> None:
    """Refuse settings that cannot work, and a model RDM that cannot be read."""
    run.shared(GeometryStudy).check()
    if run.settings.model_rdm is not None:
        _own_rdm(run)


def model_fit(
    case: GeometryCase, model: ModelRdm, key: str, rdms: np.ndarray
) -> tuple[rp.Effect, np.ndarray]:
    """The RDMs' mean ρ with the model, with an interval over concepts; and each one's ρ."""
    rng, both = generator(case.seed, "model concepts"), np.vstack([model.distances, rdms])
    rho = spearman_over_concepts(both, CONCEPT_RESAMPLES, rng)[:, 0, 1:]
    # The mean of the correlations rises and falls with the correlation of the mean.
    pooled, rng = unit(ranks(rdms)).mean(0), generator(case.seed, "model test")
    test = mantel(pooled, ranks(model.distances), case.permutations, rng)
    return resampled(key, rho.mean(1), len(model.concepts), test, CORRELATION), rho[0]


def encoders_fit(case: GeometryCase, model: ModelRdm, finding: Finding) -> rp.Effect:
    """The fit of the run's RDMs to a model RDM, on the concepts that both have."""
    data = case.grid.data
    shared = [name for name in model.concepts if name in data.concepts]
    cut = {"concepts": shared, "distances": model.distances[pairs_among(model.concepts, shared)]}
    key = "mean agreement of the encoders' RDMs with the model (ρ)"
    rdms = data.rdms[:, pairs_among(data.concepts, shared)]
    found, each = model_fit(case, model.model_copy(update=cut), key, rdms)
    finding.ours = f"ρ {span([found])}, p {p_value(found.p)}"
    if np.isfinite(means := each.reshape(len(data.languages), -1).mean(1)).all():
        told = (f"{code} {number(x)}" for code, x in zip(data.languages, means, strict=True))
        finding.notes.append(f"By language, the mean ρ is: {', '.join(told)}.")
    if absent := [name for name in data.concepts if name not in shared]:
        finding.notes.append(f"Left out, as {model.name} lacks them: {listed(absent)}.")
    return found.called(key.replace("the model", model.name))
