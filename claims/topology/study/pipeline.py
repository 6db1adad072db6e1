"""Computing the topology paper's evidence: from mined lines to distances between their diagrams.

`PARTS` lists what a run stores: the distances for colour words, adjectives and the Russian blues,
a test in each attention head, the heads' entropy, and the paper's Figure 1. `variants` lists the
robustness checks, each of which is the same pipeline with one setting changed.
"""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import combinations
from typing import TYPE_CHECKING

import numpy as np

from replication import InputError, Lines, UnavailableError
from replication._compute import Array
from replication.authoring import Input, Part, Run, Variant
from replication.claims.topology.study import ADJECTIVES, TopologySettings
from replication.claims.topology.study.published import TEXT
from replication.claims.topology.study.records import Contexts, Entropy, Figure1, Heads
from replication.claims.topology.study.subsets import (
    LANGUAGE,
    among,
    blues_among,
    check_matched,
    matched_design,
)
from replication.corpus.lines import unreadable_lines, with_enough
from replication.encoders.settings import GraphSettings
from replication.stats.bootstrap import errors, ratio
from replication.stats.design import Design, Draws, matched, numbered
from replication.stats.halves import sentences
from replication.stats.label_sums import PairDistances
from replication.stats.permutation import generator
from replication.suite.settings import MAX_MATRIX_LINES
from replication.topology.diagrams import Diagrams

if TYPE_CHECKING:
    from replication import Encoder

PAPER = TopologySettings()
# A choice among languages or English words has no bearing on the Russian blues. Nor has another
# sample, since their direct test reads all their lines.
LOOPS = ["topology.h1-survives-controls"]
_ROUNDING = 1e-5  # of float32 sums, as a share of the largest

_Tested = tuple[int, list[tuple[Array, float]]]  # a head, and its z and p in each dimension


class Selection:
    """The lines to be analysed, how they are tokenized, and which are matched for length."""

    def __init__(self, lines: Lines, counts: Array, seed: int) -> None:
        self.lines, self.counts = lines, counts
        sizes = [len(each) for each in lines.by_word.values()]
        self.word = np.repeat(np.arange(len(sizes)), sizes)
        self.languages = np.array([word.language for word in lines.words])[self.word]
        self.matched = matched(numbered(self.languages), counts[:, 0], generator(seed, "matching"))

    def matched_rows(self) -> Array:
        check_matched(self.languages, self.matched)
        return np.flatnonzero(self.matched)

    def contexts(self, rows: Array, distances: Array) -> Contexts:
        """The record of the lines in `rows`, given the distances between them."""
        return Contexts(
            words=self.lines.words,
            word=self.word[rows].astype(np.int16),
            counts=self.counts[rows],
            matched=self.matched[rows],
            distances=distances,
            ids=np.array([int(line.id, 16) for line in self.lines], np.uint64)[rows],
            sentence=sentences([line.text for line in self.lines])[rows],
        )


class TopologyStudy:
    """The pipeline's stages for one run, each computed when it is first needed."""

    def __init__(self, run: Run[TopologySettings]) -> None:
        self.run, self.settings = run, run.settings
        self._graph = run.settings.model_dump(include={*GraphSettings.model_fields})
        self._selections: dict[str, Selection] = {}

    @property
    def encoder(self) -> "Encoder":
        return self.run.encoder(self.settings.encoder)

    @cached_property
    def languages(self) -> list[str]:
        return self.run.languages_with_text()

    def check_size(self) -> None:
        """Refuse a distance matrix that would be too large, before any work is done."""
        settings, words = self.settings, self.run.corpora.words
        most = max(
            sum(len(words(code).words(domain)) for code in settings.languages)
            for domain in settings.mined_domains
        )
        if most * settings.lines_per_word > MAX_MATRIX_LINES:
            raise InputError(
                f"topology.lines_per_word = {settings.lines_per_word} for {most} words is past the "
                f"limit of {MAX_MATRIX_LINES:,} lines in a matrix. Use {MAX_MATRIX_LINES // most}."
            )

    def selection(self, domain: str | None = None) -> Selection:
        """Of the main domain, unless another is named."""
        domain = domain or self.settings.domain
        if domain not in self._selections:
            mined = self.run.mine(self.languages, domain, record=False)
            self._selections[domain] = self.select(mined)
            self.run.record(self._selections[domain].lines)
        return self._selections[domain]

    def select(self, mined: Lines, size: int = 0) -> Selection:
        """The first `size` readable lines of each word."""
        size = size or self.settings.lines_per_word
        if not len(mined):
            raise UnavailableError("the corpus has no line with these words")
        counts = self.encoder.tokenization(mined, self.settings.max_tokens).to_numpy()
        sizes = [len(lines) for lines in mined.by_word.values()]
        readable = np.split(~np.isnan(counts[:, 0]), np.cumsum(sizes)[:-1])
        reached = np.concatenate([each.cumsum() - each < size for each in readable])
        if dropped := int((reached & ~np.concatenate(readable)).sum()):
            first, *_, last = (word.lemma for word in mined.words)
            self.run.depart(f"Among {first} to {last}, {unreadable_lines(dropped)}")
        words, left_out = with_enough(dict(zip(mined.words, map(sum, readable), strict=True)))
        for sentence in left_out:
            self.run.depart(sentence)
        if len(words) < 2:
            raise UnavailableError(" ".join(left_out[:3]).removesuffix("."))
        kept = reached & np.concatenate(readable)
        kept &= np.repeat([x in words for x in mined.words], sizes)
        lines = mined.keeping(kept).of_words(words.__contains__)
        return Selection(lines, counts[kept], self.run.seed)

    def diagrams(self, lines: Lines, encoder: "Encoder | None" = None) -> Diagrams:
        return (encoder or self.encoder).diagrams(lines, **self._graph)

    def measures(self, dims: Sequence[int] = (0, 1)) -> list[tuple[str, int]]:
        metrics = self.settings.wasserstein, "bottleneck"
        return [(metric, dim) for metric in metrics for dim in dims]

    def measured(self, selection: Selection, label: str) -> Contexts:
        """The lines' Wasserstein and bottleneck distances, in H0 and H1."""
        distances = self.diagrams(selection.lines).condensed(self.measures(), label=label)
        return selection.contexts(np.arange(len(selection.word)), distances.reshape(2, 2, -1))

    def contexts(self, domain: str | None = None) -> Contexts:
        if self.run.main is None:
            return self.measured(self.selection(domain), domain or self.settings.domain)
        return self._for_a_variant(self.run.main.shared(TopologyStudy), domain)

    def _for_a_variant(self, main: "TopologyStudy", domain: str | None) -> Contexts:
        """Just what the headline claims read, and from the main run wherever that has it."""
        selection, usual = self.selection(domain), main.selection(domain)
        place = {line: at for at, line in enumerate(usual.lines)}
        known = self._graph == main._graph and all(line in place for line in selection.lines)
        blues = domain is None and "blues" in self.run.parts
        rows = selection.matched_rows()
        rows = np.union1d(rows, np.flatnonzero(selection.languages == LANGUAGE)) if blues else rows
        dims, label = (0, 1) if blues else (1,), domain or self.settings.domain
        if not known:
            lines = selection.lines.keeping(np.isin(range(len(selection.word)), rows))
            distances = self.diagrams(lines).condensed(self.measures(dims), label=label)
            return selection.contexts(rows, distances.reshape(2, len(dims), -1))
        at = np.array([place[line] for line in selection.lines])[rows]
        whole = main.contexts(domain).distances[:, list(dims)]
        distances = whole[..., among(np.arange(whole.shape[-1]), at)]
        if self.settings.wasserstein != main.settings.wasserstein:
            distances[0] = self.diagrams(usual.lines).condensed(
                self.measures(dims)[: len(dims)], at
            )
        return selection.contexts(rows, distances)

    def entropy(self) -> Entropy:
        """Each head's attention entropy on the length-matched lines: a summary without topology."""
        selection = self.selection()
        by_head = self.diagrams(selection.lines).stored.entropy()
        return Entropy(by_head=by_head[selection.matched_rows()])

    def blues(self) -> Contexts:
        """All the mined lines of Russian's two words for blue."""
        if LANGUAGE not in self.languages:
            raise UnavailableError("it needs Russian lines, with two words for blue")
        mined = self.run.mine([LANGUAGE], record=False)
        lemmas = blues_among(mined.words)
        both = mined.of_words(lambda word: word.lemma in lemmas)
        return self.measured(self.select(both, self.settings.mined_per_word), "the two blues")


def head_tests(run: Run[TopologySettings]) -> Heads:
    """A permutation test of language in each head, on the length-matched lines' distances."""
    from replication._compute.threads import map_heads
    from replication.topology.distances import Metric, pairwise

    study, metric = run.shared(TopologyStudy), Metric(run.settings.wasserstein)
    selection = study.selection()
    rows, diagrams = selection.matched_rows(), study.diagrams(selection.lines).stored
    draws = Draws(run.seed, run.profile.permutations, run.settings.resamples)
    language, tokens = numbered(selection.languages[rows]), selection.counts[rows, 0]
    design = matched_design("color", language, tokens, draws)

    def test(head: int, threads: int) -> _Tested:
        matrices = (pairwise(diagrams.of(head, dim, rows), metric, threads) for dim in (0, 1))
        return head, [z_and_p(PairDistances(matrix), design) for matrix in matrices]

    def test_all(heads: range) -> Iterable[_Tested]:
        if heads:  # here, so that the threads do not all start on these
            _ = diagrams.load(), design.labellings, design.resampling
        return map_heads(test, heads, 32 * len(rows) ** 2)

    def add(state: dict[str, Array], tested: _Tested) -> None:
        head, by_dim = tested
        for dim, (z, p) in enumerate(by_dim):
            state["z"][:, dim, head], state["p"][dim, head] = z, p

    inputs = diagrams.identity, rows.tolist(), language.tolist(), metric, draws
    heads, entry = diagrams.heads, run.entry("heads", *inputs)
    start = {"z": np.zeros((1 + draws.resamples, 2, heads)), "p": np.zeros((2, heads))}
    state = run.cache.fold(entry, "a test in each head", heads, start, add, test_all)
    shape = 2, study.encoder.layers, study.encoder.heads
    z, p = state["z"].reshape(-1, *shape), state["p"].reshape(shape)
    concepts = list(dict.fromkeys(word.concept for word in selection.lines.words))
    resampled = z[1:][differ_from_the_sample(design)].astype(np.float32)
    return Heads(lines=len(rows), concepts=concepts, z=z[0], p=p, resampled_z=resampled)


def differ_from_the_sample(design: Design) -> Array:
    """Which resamples to keep: all of them, if no line can vary.

    Among few lines, a resample can draw each line once. All its errors are then 0, and it
    cannot rank heads that differ by no more than their noise.
    """
    moved = np.asarray(design.resampling.noise.any(0))
    return moved | ~moved.any()


def z_and_p(distances: PairDistances, design: Design) -> tuple[Array, float]:
    """z for the sample and for each resample of it, all against the sample's null; and p."""
    test = design.test(distances)
    within, between = design.within_and_between(distances)
    # If every shuffle gives the same value, their spread is rounding and cannot scale anything.
    spread = test.null.std() * (test.null.std() > distances.tolerance)
    error = np.nan_to_num(ratio(errors(between - within), spread))
    # A resample that moves none of a head's few loops must give exactly z, also once stored in
    # float32. Otherwise rounding would rank that head above or below all the heads without loops.
    error[np.abs(error) < _ROUNDING * np.abs(error).max()] = 0
    z = float(np.float32(test.z))
    return np.concatenate([[z], z + error]), test.p


def figure1(run: Run[TopologySettings]) -> Figure1:
    """The attention graph and barcode of the paper's example sentence."""
    if run.settings.encoder != PAPER.encoder:
        raise UnavailableError(
            f"the figure is of the paper's encoder, and the run reads {run.settings.encoder}"
        )
    figure, encoder = TEXT["figure1"], run.encoder(PAPER.encoder)
    if figure["layer"] >= encoder.layers or figure["head"] >= encoder.heads:
        raise UnavailableError("the model does not have the figure's head")

    def compute() -> dict[str, object]:
        head = encoder.attention(figure["text"], figure["layer"], figure["head"], threads=1)
        word = encoder.attention(figure["word"], 0, 0, special_tokens=False, threads=1)
        bars = [(dim, *bar) for dim, each in enumerate((head.h0, head.h1)) for bar in each]
        return {
            "graph": np.ascontiguousarray(head.distances, np.float32),
            "bars": np.reshape(bars, (-1, 3)),
            "pieces": word.tokens,
        }

    entry = run.entry("figure1", encoder.model.in_float32().identity, figure)
    return Figure1(**run.cache.once(entry, compute))


def _contexts(name: str, domain: str | None) -> Part:
    return Part(
        name,
        Contexts,
        lambda run: run.shared(TopologyStudy).contexts(domain),
        lambda _: [Input(domain=domain)],
    )


def _blues_read(run: Run[TopologySettings]) -> list[Input]:
    russian = [code for code in run.settings.languages if code == LANGUAGE]
    return [Input(languages=russian, lines=2 * run.settings.mined_per_word)]


# In the order in which they are computed. "color" holds the main domain, whichever that is.
PARTS = [
    Part("figure1", Figure1, figure1, lambda _: [Input(corpus=None, lines=1)]),
    _contexts("color", None),
    _contexts("adjective", ADJECTIVES),
    Part("heads", Heads, head_tests),
    Part("blues", Contexts, lambda run: run.shared(TopologyStudy).blues(), _blues_read),
    Part("entropy", Entropy, lambda run: run.shared(TopologyStudy).entropy()),
]


def variants(run: Run[TopologySettings]) -> Iterator[Variant]:
    """The robustness checks."""
    yield Variant("no-special", "[CLS] and [SEP] are removed", {"special_tokens": False})
    yield Variant("no-cutoff", "there is no cut-off", {"cutoff": 0.0})
    yield Variant("order-1", "Wasserstein is of order 1, as in persim", {"wasserstein_order": 1})
    yield Variant("matcher", "words are matched as the author matches them", {"matcher": "author"})
    label = "no part of an English compound matches"
    yield Variant("no-compounds", label, {"compounds": "none"}, claims=LOOPS)
    languages = run.shared(TopologyStudy).languages
    for pair in combinations(languages, 2) if len(languages) > 2 else ():
        label = f"only {' and '.join(run.corpora.words(x).name for x in pair)} are compared"
        yield Variant(
            f"only.{'.'.join(pair)}", label, {"languages": pair}, "languages", claims=LOOPS
        )
    for seed in range(1, run.profile.robustness.samples + 1):
        yield Variant(f"sample.{seed}", f"other sample {seed} is used", {}, "sample", seed, LOOPS)
