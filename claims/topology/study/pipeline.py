"""Computing the topology paper's evidence: from mined lines to distances between their diagrams.

`parts` lists what a run stores: the distances for colour words, adjectives and the Russian blues,
a test in each attention head, the heads' entropy, and the paper's Figure 1. `variants` lists the
robustness checks, each of which is the same pipeline with one setting changed.
"""

from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import combinations, product

import numpy as np

import replication as rp
from replication.authoring import Input, Part, Run, Variant
from replication.claims.topology.study import ADJECTIVES, TopologySettings, subsets
from replication.claims.topology.study.published import TEXT
from replication.claims.topology.study.records import Contexts, Entropy, Figure1, Heads
from replication.corpus.lines import unreadable_lines, with_enough
from replication.encoders.diagrams import Diagrams
from replication.encoders.settings import GraphSettings
from replication.stats.bootstrap import errors, ratio
from replication.stats.design import Design, Draws, matched, numbered
from replication.stats.halves import sentences
from replication.stats.label_sums import PairDistances
from replication.stats.permutation import generator
from replication.suite.settings import MAX_MATRIX_LINES

TopologyRun = Run[TopologySettings]
# A choice among languages or English words has no bearing on the Russian blues. Nor has another
# sample, since their direct test reads all their lines.
LOOPS = ["topology.h1-survives-controls"]
_ROUNDING = 1e-5  # of float32 sums, as a share of the largest

_Tested = tuple[int, list[tuple[np.ndarray, float]]]  # a head, and its z and p in each dimension


class Selection:
    """The lines to be analysed, how they are tokenized, and which are matched for length."""

    def __init__(self, lines: rp.Lines, counts: np.ndarray, seed: int) -> None:
        self.lines, self.counts = lines, counts
        sizes = [len(each) for each in lines.by_word.values()]
        self.word = np.repeat(np.arange(len(sizes)), sizes)
        self.languages = np.array([word.language for word in lines.words])[self.word]
        self.matched = matched(numbered(self.languages), counts[:, 0], generator(seed, "matching"))

    def matched_rows(self) -> np.ndarray:
        subsets.check_matched(self.languages, self.matched)
        return np.flatnonzero(self.matched)

    def contexts(self, distances: np.ndarray, rows: np.ndarray | slice = slice(None)) -> Contexts:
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

    def __init__(self, run: TopologyRun) -> None:
        self.run, self.settings = run, run.settings
        self._graph = run.settings.model_dump(include={*GraphSettings.model_fields})
        self._selections: dict[str, Selection] = {}

    @property
    def encoder(self) -> "rp.Encoder":
        return self.run.encoder(self.settings.encoder)

    @cached_property
    def languages(self) -> list[str]:
        return self.run.languages_with_text()

    def selection(self, domain: str | None = None) -> Selection:
        """Of the main domain, unless another is named."""
        domain = domain or self.settings.domain
        if domain not in self._selections:
            mined = self.run.mine(self.languages, domain, record=False)
            self._selections[domain] = self.select(mined)
            self.run.record(self._selections[domain].lines)
        return self._selections[domain]

    def select(self, mined: rp.Lines, size: int = 0) -> Selection:
        """The first `size` readable lines of each word."""
        size = size or self.settings.lines_per_word
        if not len(mined):
            raise rp.UnavailableError("the corpus has no line with these words")
        counts = self.encoder.tokenization(mined, self.settings.max_tokens).to_numpy()
        sizes = [len(lines) for lines in mined.by_word.values()]
        readable = np.split(~np.isnan(counts[:, 0]), np.cumsum(sizes)[:-1])
        # A line is reached if fewer than `size` readable lines of its word come before it.
        reached = np.concatenate([each.cumsum() - each < size for each in readable])
        if dropped := int((reached & ~np.concatenate(readable)).sum()):
            first, *_, last = (word.lemma for word in mined.words)
            self.run.depart(f"Among {first} to {last}, {unreadable_lines(dropped)}")
        words, left_out = with_enough(dict(zip(mined.words, map(sum, readable), strict=True)))
        for sentence in left_out:
            self.run.depart(sentence)
        if len(words) < 2:
            raise rp.UnavailableError(" ".join(left_out[:3]).removesuffix("."))
        kept = reached & np.concatenate(readable)
        kept &= np.repeat([x in words for x in mined.words], sizes)
        lines = mined.keeping(kept).of_words(words.__contains__)
        return Selection(lines, counts[kept], self.run.seed)

    def diagrams(self, lines: rp.Lines, encoder: "rp.Encoder | None" = None) -> Diagrams:
        return (encoder or self.encoder).diagrams(lines, **self._graph)

    def distances(self, lines: rp.Lines, label: str, dims: Sequence[int] = (0, 1)) -> np.ndarray:
        """(metric, dimension, pair): Wasserstein and bottleneck. `label` is for the progress."""
        measures = list(product([self.settings.wasserstein, "bottleneck"], dims))
        return self.diagrams(lines).condensed(measures, label=label).reshape(2, len(dims), -1)

    def contexts(self, domain: str | None = None) -> Contexts:
        """The record of a domain's lines and their distances."""
        if self.run.main:
            return self._for_a_variant(self.run.main.shared(TopologyStudy), domain)
        selection = self.selection(domain)
        return selection.contexts(self.distances(selection.lines, domain or self.settings.domain))

    def _for_a_variant(self, main: "TopologyStudy", domain: str | None) -> Contexts:
        """Just what the headline claims read, and from the main run wherever that has it."""
        selection, usual = self.selection(domain), main.selection(domain)
        place = {line: at for at, line in enumerate(usual.lines)}
        known = self._graph == main._graph and all(line in place for line in selection.lines)
        rows, dims, label = selection.matched_rows(), [1], domain or self.settings.domain
        if domain is None and "blues" in self.run.parts:  # their claim reads all Russian lines
            russian = np.flatnonzero(selection.languages == subsets.LANGUAGE)
            rows, dims = np.union1d(rows, russian), [0, 1]
        if not known:
            lines = selection.lines.keeping(np.isin(range(len(selection.word)), rows))
            return selection.contexts(self.distances(lines, label, dims), rows)
        at = np.array([place[line] for line in selection.lines])[rows]
        whole = main.contexts(domain).distances[:, dims]
        distances = whole[..., subsets.among(np.arange(whole.shape[-1]), at)]
        if self.settings.wasserstein != main.settings.wasserstein:
            wasserstein = [(self.settings.wasserstein, dim) for dim in dims]
            distances[0] = self.diagrams(usual.lines).condensed(wasserstein, at)
        return selection.contexts(distances, rows)

    def entropy(self) -> Entropy:
        """Each head's attention entropy on the length-matched lines: a summary without topology."""
        selection = self.selection()
        by_head = self.diagrams(selection.lines).stored.entropy()
        return Entropy(by_head=by_head[selection.matched_rows()])

    def blues(self) -> Contexts:
        """All the mined lines of Russian's two words for blue."""
        if subsets.LANGUAGE not in self.languages:
            raise rp.UnavailableError("it needs Russian lines, with two words for blue")
        mined = self.run.mine([subsets.LANGUAGE], record=False)
        lemmas = subsets.blues_among(mined.words)
        size = self.settings.mined_per_word
        both = self.select(mined.of_words(lambda x: x.lemma in lemmas), size)
        return both.contexts(self.distances(both.lines, "the two blues"))


def head_tests(run: TopologyRun) -> Heads:
    """A permutation test of language in each head, on the length-matched lines' distances."""
    from replication._compute.threads import map_heads
    from replication.topology.distances import Metric, pairwise

    study, metric = run.shared(TopologyStudy), Metric(run.settings.wasserstein)
    selection = study.selection()
    rows, diagrams = selection.matched_rows(), study.diagrams(selection.lines).stored
    draws = Draws(run.seed, run.profile.permutations, run.settings.resamples)
    language, tokens = numbered(selection.languages[rows]), selection.counts[rows, 0]
    design = subsets.matched_design("color", language, tokens, draws)

    def test(head: int, threads: int) -> _Tested:
        matrices = (pairwise(diagrams.of(head, dim, rows), metric, threads) for dim in (0, 1))
        return head, [z_and_p(PairDistances(matrix), design) for matrix in matrices]

    def test_all(heads: range) -> Iterable[_Tested]:
        if heads:  # here, so that the threads do not all start on these
            _ = diagrams.load(), design.labellings, design.resampling
        return map_heads(test, heads, 32 * len(rows) ** 2)

    def add(state: dict[str, np.ndarray], tested: _Tested) -> None:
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


def differ_from_the_sample(design: Design) -> np.ndarray:
    """Which resamples to keep: all of them, if no line can vary.

    Among few lines, a resample can draw each line once. All its errors are then 0, and it
    cannot rank heads that differ by no more than their noise.
    """
    moved = np.asarray(design.resampling.noise.any(0))
    return moved | ~moved.any()


def z_and_p(distances: PairDistances, design: Design) -> tuple[np.ndarray, float]:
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


def figure1(run: TopologyRun) -> Figure1:
    """The attention graph and barcode of the paper's example sentence."""
    if run.settings.encoder != TopologySettings().encoder:
        raise rp.UnavailableError(
            f"the figure is of the paper's encoder, and the run reads {run.settings.encoder}"
        )
    figure, encoder = TEXT["figure1"], run.encoder(run.settings.encoder)
    if figure["layer"] >= encoder.layers or figure["head"] >= encoder.heads:
        raise rp.UnavailableError("the model does not have the figure's head")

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


def _blues_read(run: TopologyRun) -> list[Input]:
    russian = [code for code in run.settings.languages if code == subsets.LANGUAGE]
    return [Input(languages=russian, lines=2 * run.settings.mined_per_word)]


def parts() -> list[Part]:
    """In the order in which they are computed. "color" holds the main domain, whichever that is."""

    def adjectives(run: TopologyRun) -> Contexts:
        return run.shared(TopologyStudy).contexts(ADJECTIVES)

    return [
        Part("figure1", Figure1, figure1, lambda _: [Input(corpus=None, lines=1)]),
        Part("color", Contexts, lambda run: run.shared(TopologyStudy).contexts()),
        Part("adjective", Contexts, adjectives, lambda _: [Input(domain=ADJECTIVES)]),
        Part("heads", Heads, head_tests),
        Part("blues", Contexts, lambda run: run.shared(TopologyStudy).blues(), _blues_read),
        Part("entropy", Entropy, lambda run: run.shared(TopologyStudy).entropy()),
    ]


def check(run: TopologyRun, parts: Collection[str]) -> None:
    """Refuse too large a distance matrix, or an unknown encoder, before any work is done."""
    settings, words = run.settings, run.corpora.words
    domains = () if set(parts) == {"figure1"} else settings.mined_domains
    sizes = [sum(len(words(x).words(domain)) for x in settings.languages) for domain in domains]
    if (most := max(sizes, default=0)) * settings.lines_per_word > MAX_MATRIX_LINES:
        raise rp.InputError(
            f"topology.lines_per_word = {settings.lines_per_word} for {most} words is past the "
            f"limit of {MAX_MATRIX_LINES:,} lines in a matrix. Use {MAX_MATRIX_LINES // most}."
        )
    run.check_encoders("other_encoder", [settings.other_encoder])


def variants(run: TopologyRun) -> Iterator[Variant]:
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
        key = ".".join(["only", *pair])
        yield Variant(key, label, {"languages": pair}, "languages", claims=LOOPS)
    for seed in range(1, run.profile.robustness.samples + 1):
        yield Variant(f"sample.{seed}", f"other sample {seed} is used", {}, "sample", seed, LOOPS)
