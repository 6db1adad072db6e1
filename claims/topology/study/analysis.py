"""The effects that the topology paper's claims judge, computed from a run's stored distances.

S, the separation, is the mean distance between groups over that within them, minus 1. β is the
standardised coefficient of "another language" in a regression on the distances between lines.
An effect is made under its key, which no release changes, and then given a name in words.
"""

from collections.abc import Callable
from functools import cache, cached_property
from itertools import combinations
from typing import Any

import numpy as np
from scipy.spatial.distance import pdist, squareform

import replication as rp
from replication.authoring import Case
from replication.claims.topology.study import TopologySettings, published
from replication.claims.topology.study.published import SHAPES, SUBSETS, Measure
from replication.claims.topology.study.records import Contexts, Figure1, Heads
from replication.claims.topology.study.subsets import LANGUAGE, Languages, LineSubset, blues_among
from replication.corpus.words import language_name
from replication.stats import label_sums
from replication.stats.bootstrap import ratio, without_doubled_noise
from replication.stats.contrast import Contrast
from replication.stats.correlation import spearman
from replication.stats.design import Design, Draws, numbered
from replication.stats.effect import bootstrap_se, effect, finite
from replication.stats.groups import AbxCondition
from replication.stats.permutation import PermutationResult, two_sided

DOMAINS = ("color", "adjective")
_SPELLING = {"color": "colour", "adjective": "adjectives"}  # in keys
_WORDS = {"color": "colour words", "adjective": "other adjectives"}  # in names
_BETA = "Standardised coefficient of language (β)"


def _key(statistic: str, domain: str, measure: Measure, *subset: str) -> str:
    return ", ".join([statistic, str(measure), _SPELLING.get(domain, domain), *subset])


class TopologyCase(Case[TopologySettings]):
    """A `domain` is "color" or "adjective". A `subset` is "all", or "matched" for length."""

    def __init__(self, *given: Any) -> None:
        super().__init__(*given)
        self.draws = Draws(self.seed, self.permutations, self.settings.resamples)
        self.blues = Blues(self.need, self.draws)
        self.sample, self.abx_accuracy = cache(self._sample), cache(self._abx_accuracy)

    @property
    def is_the_papers_study(self) -> bool:
        """Whether it read mBERT on the paper's colours. A list may put any words under "color"."""
        parts, paper = self.evidence.parts, TopologySettings()
        concepts = {word.concept for word in parts["color"].words} if "color" in parts else set()
        concepts |= set(parts["heads"].concepts if "heads" in parts else ())
        theirs = set(published.TEXT["concepts"])
        same_words = concepts <= theirs and 2 * len(concepts) > len(theirs)
        return self.settings.encoder == paper.encoder and (
            same_words if concepts else self.settings.domain == paper.domain
        )

    def _abx_accuracy(self, dim: int) -> Contrast:
        pairs = self.need("color").pairs(Measure("wasserstein", dim))
        return AbxCondition(lines=[pairs]).contrast()

    @cached_property
    def entropy(self) -> np.ndarray:
        """Condensed distances. Like the topological ones, a mean over heads of one in each."""
        by_head = self.need("entropy").by_head.astype(np.float64)
        if len(by_head) != len(self.sample("color", "matched").language):
            raise ValueError("the entropies are not those of the matched colour lines")
        return np.asarray(pdist(by_head, "cityblock") / by_head.shape[1])

    def _sample(self, domain: str, subset: str) -> Languages:
        permutations = self.settings.regression_permutations
        return Languages(domain, self.need(domain), self.draws, subset == "matched", permutations)

    def _name(self, what: str, domain: str, measure: Measure, subset: str) -> str:
        domain = self.settings.domain if domain == "color" else domain
        words = _WORDS.get(domain, f"{domain} words")
        return f"{what}: {measure.words}, {words}, {SUBSETS[subset]}"

    def separation(self, domain: str, measure: Measure, subset: str) -> rp.Effect:
        at = domain, measure, subset
        found = self.sample(domain, subset).effect(_key("S", *at), measure)
        return found.called(self._name("Separation (S) of languages", *at))

    def separation_within_length(self, domain: str, measure: Measure) -> rp.Effect:
        at = domain, measure, "matched"
        key = _key("S against shuffles within token count", *at)
        found = self.sample(domain, "matched").effect_by_length(key, measure)
        return found.called(self._name("Separation (S) beyond shuffles at equal length", *at))

    def fall(self, domain: str, measure: Measure) -> rp.Effect:
        """Negative when matching for length removes over half of the separation."""
        matched, whole = self.sample(domain, "matched"), self.sample(domain, "all")
        key = _key("matched S − half of unmatched S", domain, measure)
        gap = matched.separation(measure) - whole.separation(measure) / 2
        name = self._name("Separation minus half of that on all lines", domain, measure, "matched")
        return matched.design.effect(key, gap).called(name)

    def domain_gap(self, measure: Measure, subset: str) -> rp.Effect:
        color, adjective = (self.sample(domain, subset) for domain in DOMAINS)
        gap = color.separation(measure) - adjective.separation(measure)
        found = color.design.effect(f"S(colour) − S(adjectives), {measure}, {subset}", gap)
        what = "Separation minus that for other adjectives"
        return found.called(self._name(what, "color", measure, subset))

    def beta(self, domain: str, measure: Measure, subset: str, model: str = "full") -> rp.Effect:
        sample, at = self.sample(domain, subset), (domain, measure, subset)
        key, test = _key(f"β(language), {model}", *at), sample.raw_test(measure, model)
        found = sample.design.effect(key, sample.betas(measure)[model], test)
        what = f"{_BETA} {'after' if model == 'full' else 'before'} controls"
        # The test is on |β|, so its z would say nothing of the sign.
        return found.model_copy(update={"z": None}).called(self._name(what, *at))

    def freedman_lane(self, domain: str, measure: Measure, subset: str) -> rp.Effect:
        sample, at = self.sample(domain, subset), (domain, measure, subset)
        key, p = _key("β(language) by Freedman–Lane", *at), sample.freedman_lane(measure).p
        found = self.beta(*at).model_copy(update={"key": key, "p": finite(p)})
        return found.called(self._name(f"{_BETA}, Freedman–Lane test", *at))

    def fertility(self, language: str, less: str | None = None) -> rp.Effect:
        """Subword pieces per word in a language, or its difference from that in `less`."""
        sample = self.sample("color", "all")

        def mean(of: str) -> np.ndarray:
            if of not in sample.languages:
                raise rp.UnavailableError(f"it needs lines in {of}")
            return sample.design.resampling.mean(sample.counts[:, 1], sample.languages == of)

        name = language_name(language)
        if less is None:
            found = sample.design.effect(f"fertility, {language}", mean(language))
            lines = {"n": int((sample.languages == language).sum())}
            return found.model_copy(update=lines).called(f"Fertility (pieces per word) in {name}")
        found = sample.design.effect(f"fertility, {language} − {less}", mean(language) - mean(less))
        return found.called(f"Fertility (pieces per word), {name} minus {language_name(less)}")

    @cached_property
    def _by_word(self) -> Design:
        word = self.sample("color", "all").word
        return Design("excess", word, word, self.draws)

    def excess(self, measure: Measure) -> rp.Effect:
        """How much farther a word's lines lie from its translations' than from each other.

        The paper's mean between two random halves of a word's lines is that over all its pairs.
        """
        sample, design = self.sample("color", "all"), self._by_word
        first = np.unique(sample.word, return_index=True)[1]
        language, concept = sample.languages[first], sample.concepts[first]
        # Of two words for one concept, the first stands for it: синий for blue.
        same_concept, same_language = concept[:, None] == concept, language[:, None] == language
        stands = ~np.tril(same_concept & same_language, -1).any(1)
        translations = same_concept & ~same_language & stands[:, None] & stands
        blocks = design.resampling.blocks(sample.distances(measure), sample.word)
        across, within = blocks.each(translations), blocks.each(np.eye(len(first), dtype=bool))
        found = design.effect(f"excess, {measure}", ratio(across.mean(1), within.mean(1)) - 1)
        what = "Excess distance between languages over that within a word"
        return measure.named(found, what)

    def head_agreement(self, dim: int) -> rp.Effect:
        """Spearman's ρ, over heads, between our z and the paper's."""
        heads: Heads = self.need("heads")
        if not self.is_the_papers_study:
            raise rp.UnavailableError("the published map is for the paper's own encoder and words")
        if heads.z.shape != published.head_map().shape:
            raise rp.UnavailableError("the model does not have the paper's 12 layers of 12 heads")
        ours, theirs = heads.z[dim].ravel(), published.head_map()[dim].ravel()
        again = without_doubled_noise(ours, heads.resampled_z[:, dim].reshape(-1, len(ours)))
        rho, se = float(spearman(ours, theirs)), float(bootstrap_se(spearman(again, theirs)))
        key = f"ρ with the published head map, H{dim}"
        name = f"Rank correlation (ρ) with the published map of heads: {SHAPES[dim]}"
        return effect(key, rho, se, heads.lines, bounds=(-1, 1)).called(name)

    def barcode_error(self) -> rp.Effect:
        """Undefined when the two barcodes differ in their number of bars."""
        figure: Figure1 = self.need("figure1")
        ours, theirs = (
            bars[np.lexsort(bars.T[::-1])] for bars in (figure.bars, published.figure1_bars())
        )
        alike = np.array_equal(ours[:, 0], theirs[:, 0])
        error = float(np.abs(ours - theirs).max()) if alike else np.nan
        return effect("largest difference from a published bar", error, n=len(ours))


class Blues:
    """Russian's two words for blue: against each other, and against their translations."""

    def __init__(self, need: Callable[[str], Contexts], draws: Draws) -> None:
        self._need, self._draws = need, draws
        self.triples, self._gaps = cache(self._triples), cache(self._permuted_gaps)
        self._sums, self._shuffled = cache(self._permuted_sums), cache(self._shuffled_concepts)

    @cached_property
    def lemmas(self) -> list[str]:
        return blues_among(self._need("color").words)

    @cached_property
    def russian(self) -> LineSubset:
        """The main sample's Russian lines."""
        contexts: Contexts = self._need("color")
        chosen = contexts.labels("language") == LANGUAGE
        return LineSubset("russian", contexts, self._draws, "word", chosen)

    @cached_property
    def both(self) -> LineSubset:
        """All the mined lines of the two words."""
        return LineSubset("blues", self._need("blues"), self._draws, "word")

    @cached_property
    def pair(self) -> int:
        """The blues' place among the pairs of Russian words."""
        first, second = self.lemmas
        return list(combinations(dict.fromkeys(self.russian.lemmas), 2)).index((first, second))

    def split(self, measure: Measure) -> rp.Effect:
        """The paper's test: are the blues farther apart than other pairs of Russian words?"""
        pair, sample = self.pair, self.russian
        words = sample.word.max() + 1
        means = sample.blocks(measure).each(np.triu(np.ones((words, words), bool), 1))
        gap = label_sums.above_median_of_others(means)[:, pair]
        key = f"the blues' distance − the other pairs' median, {measure}"
        found = sample.design.effect(key, gap, self.split_test(measure, pair))
        return measure.named(found, "The blues' distance minus the median of other Russian pairs")

    def split_test(self, measure: Measure, pair: int) -> PermutationResult:
        return two_sided(self._gaps(measure)[:, pair], self.russian.distances(measure).tolerance)

    def every_split(self, measure: Measure) -> list[PermutationResult]:
        """The paper's test, put to each pair of Russian words in turn."""
        return [self.split_test(measure, pair) for pair in range(self._gaps(measure).shape[1])]

    def _permuted_gaps(self, measure: Measure) -> np.ndarray:
        sample = self.russian
        means = label_sums.label_pair_means(sample.distances(measure), sample.design.labellings)
        return label_sums.above_median_of_others(means)

    def direct(self, measure: Measure) -> rp.Effect:
        """Our test: do the lines of the two words form two groups?"""
        found = self.both.effect(f"S between the two blues, {measure}", measure)
        return measure.named(found, "Separation (S) of the two blues")

    def every_direct(self, measure: Measure) -> list[PermutationResult]:
        """The direct test of each pair of Russian words, on the lines of the main sample."""
        sample, tests = self.russian, []
        square = squareform(sample.condensed(measure), checks=False)
        labellings = cache(lambda a, b: sample.design.shuffles(np.repeat([0, 1], [a, b])))
        rows = [np.flatnonzero(sample.word == word) for word in range(sample.word.max() + 1)]
        for a, b in combinations(rows, 2):
            both = squareform(square[np.ix_([*a, *b], [*a, *b])], checks=False)
            distances = label_sums.PairDistances(both)
            tests.append(label_sums.gap_test(distances, labellings(len(a), len(b))))
        return tests

    def _triples(self, blue: int, measure: Measure, blue_only: bool = False) -> rp.Effect:
        """How much farther apart translations are than chance, with one of the Russian blues."""
        sample, design = self._all, self._all.design
        if sample.language.max() == 0:
            raise rp.UnavailableError("it needs translations, and has only one language")
        concept = self._concept(blue)
        counted = np.arange(concept.max() + 1)
        if blue_only:
            counted = concept[sample.lemmas == self.lemmas[blue]][:1]
        foreign = sample.language[:, None] != sample.language
        pairs = foreign & (concept[:, None] == concept) & np.isin(concept, counted)
        distances = sample.distances(measure)
        means = distances.mean + self._sums(blue, measure)[:, counted].sum(1) / (pairs.sum() / 2)
        # Under the shuffles, each pair of languages keeps its number of matching pairs.
        member = np.eye(sample.language.max() + 1, dtype=np.float32)[sample.language]
        share = (member.T @ pairs @ member) / np.outer(member.sum(0), member.sum(0))
        chance = sample.blocks(measure).pooled(share)
        observed = design.resampling.pair_mean(distances, pairs.astype(np.float32))
        key, words = ("blue alone", "blue alone") if blue_only else ("all triples", "all concepts")
        test, lemma = two_sided(means, distances.tolerance), self.lemmas[blue]
        gap = ratio(observed - chance, chance)
        found = design.effect(f"{key} with {lemma}, {measure}", gap, test)
        return measure.named(found, f"Translations' distance beyond chance, {words}, with {lemma}")

    @cached_property
    def _all(self) -> LineSubset:
        return LineSubset("triples", self._need("color"), self._draws, "language")

    def _concept(self, blue: int) -> np.ndarray:
        """The other blue stays among the shuffled lines, as a word that translates nothing."""
        other, sample = self.lemmas[1 - blue], self._all
        concept = numbered(sample.concepts)
        concept[(sample.lemmas == other) & (sample.languages == LANGUAGE)] = concept.max() + 1
        return concept

    def _shuffled_concepts(self, blue: int) -> np.ndarray:
        return self._all.design.shuffles(self._concept(blue), self._all.language)

    def _permuted_sums(self, blue: int, measure: Measure) -> np.ndarray:
        language = self._all.language
        foreign = self._all.distances(measure).centred * (language[:, None] != language)
        return label_sums.same_label_sums(foreign, self._shuffled(blue))
