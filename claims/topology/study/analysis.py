"""The effects that the topology paper's claims judge, computed from a run's stored distances.

S, the separation, is the mean distance between groups over that within them, minus 1. β is the
standardised coefficient of "another language" in a regression on the distances between lines.
An effect is made under its key, which no release changes, and then given a name in words.
"""

from collections.abc import Callable, Sequence
from functools import cache, cached_property
from itertools import combinations
from typing import Any

import numpy as np
from scipy.spatial.distance import pdist, squareform

from replication._compute import Array
from replication.authoring import Case
from replication.claims.topology.study import TopologySettings, published
from replication.claims.topology.study.published import SHAPES, SUBSETS, Measure
from replication.claims.topology.study.records import Contexts, Figure1, Heads
from replication.claims.topology.study.subsets import LANGUAGE, Languages, LineSubset, blues_among
from replication.corpus.words import language_name
from replication.errors import UnavailableError
from replication.stats.bootstrap import Blocks, ratio, without_doubled_noise
from replication.stats.contrast import Contrast
from replication.stats.correlation import spearman
from replication.stats.design import Design, Draws, Within, numbered
from replication.stats.effect import Effect, bootstrap_se, effect, finite
from replication.stats.groups import AbxCondition
from replication.stats.label_sums import (
    PairDistances,
    above_median_of_others,
    gap_test,
    label_pair_means,
    same_label_sums,
)
from replication.stats.permutation import PermutationResult, two_sided
from replication.suite.wording import listed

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
        self.sample, self._among = cache(self._sample), cache(self._some_languages)
        self.abx_accuracy = cache(self._abx_accuracy)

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

    def among(self, languages: Sequence[str], subset: str) -> Languages:
        """The main sample's lines in some of its languages, or in all if none is named."""
        whole = self.sample("color", subset)
        if absent := [code for code in languages if code not in whole.codes]:
            raise UnavailableError(f"it needs lines in {listed(list(map(language_name, absent)))}")
        fewer = 0 < len(languages) < len(whole.codes)
        return self._among(tuple(languages), subset) if fewer else whole

    def _some_languages(self, languages: tuple[str, ...], subset: str) -> Languages:
        name, contexts = f"color {' '.join(languages)}", self.need("color")
        return Languages(name, contexts, subset == "matched", self.draws, only=languages)

    @cached_property
    def entropy(self) -> Array:
        """Condensed distances. Like the topological ones, a mean over heads of one in each."""
        by_head = self.need("entropy").by_head.astype(np.float64)
        if len(by_head) != len(self.sample("color", "matched").language):
            raise ValueError("the entropies are not those of the matched colour lines")
        distances: Array = pdist(by_head, "cityblock") / by_head.shape[1]
        return distances

    def _sample(self, domain: str, subset: str) -> Languages:
        permutations = self.settings.regression_permutations
        return Languages(domain, self.need(domain), subset == "matched", self.draws, permutations)

    def _named(self, found: Effect, what: str, domain: str, x: Measure, subset: str) -> Effect:
        domain = self.settings.domain if domain == "color" else domain
        words = _WORDS.get(domain, f"{domain} words")
        return found.called(f"{what}: {x.words}, {words}, {SUBSETS[subset]}")

    def separation(self, domain: str, measure: Measure, subset: str) -> Effect:
        sample, at = self.sample(domain, subset), (domain, measure, subset)
        s = sample.design.effect(_key("S", *at), sample.separation(measure), sample.test(measure))
        return self._named(s, "Separation (S) of languages", *at)

    def separation_within_length(self, domain: str, measure: Measure) -> Effect:
        sample, at = self.sample(domain, "matched"), (domain, measure, "matched")
        key = _key("S against shuffles within token count", *at)
        found = sample.design.effect(key, sample.centred(measure), sample.test_by_length(measure))
        return self._named(found, "Separation (S) beyond shuffles at equal length", *at)

    def fall(self, domain: str, measure: Measure) -> Effect:
        """Negative when matching for length removes over half of the separation."""
        matched, whole = self.sample(domain, "matched"), self.sample(domain, "all")
        key = _key("matched S − half of unmatched S", domain, measure)
        gap = matched.separation(measure) - whole.separation(measure) / 2
        what = "Separation minus half of that on all lines"
        return self._named(matched.design.effect(key, gap), what, domain, measure, "matched")

    def domain_gap(self, measure: Measure, subset: str) -> Effect:
        color, adjective = (self.sample(domain, subset) for domain in DOMAINS)
        gap = color.separation(measure) - adjective.separation(measure)
        found = color.design.effect(f"S(colour) − S(adjectives), {measure}, {subset}", gap)
        what = "Separation minus that for other adjectives"
        return self._named(found, what, "color", measure, subset)

    def beta(self, domain: str, measure: Measure, subset: str, model: str = "full") -> Effect:
        sample, at = self.sample(domain, subset), (domain, measure, subset)
        key, test = _key(f"β(language), {model}", *at), sample.raw_test(measure, model)
        found = sample.design.effect(key, sample.betas(measure)[model], test)
        what = f"{_BETA} {'after' if model == 'full' else 'before'} controls"
        # The test is on |β|, so its z would say nothing of the sign.
        return self._named(found.model_copy(update={"z": None}), what, *at)

    def freedman_lane(self, domain: str, measure: Measure, subset: str) -> Effect:
        sample, at = self.sample(domain, subset), (domain, measure, subset)
        key, p = _key("β(language) by Freedman–Lane", *at), sample.freedman_lane(measure).p
        found = self.beta(*at).model_copy(update={"key": key, "p": finite(p)})
        return self._named(found, f"{_BETA}, Freedman–Lane test", *at)

    def fertility(self, language: str, less: str | None = None) -> Effect:
        """Subword pieces per word in a language, or its difference from that in `less`."""
        sample = self.sample("color", "all")

        def mean(of: str) -> Array:
            if of not in sample.languages:
                raise UnavailableError(f"it needs lines in {of}")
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

    def excess(self, measure: Measure) -> Effect:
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

    def head_agreement(self, dim: int) -> Effect:
        """Spearman's ρ, over heads, between our z and the paper's."""
        heads: Heads = self.need("heads")
        if not self.is_the_papers_study:
            raise UnavailableError(
                "the published map is for the paper's own encoder and words only"
            )
        if heads.z.shape != published.head_map().shape:
            raise UnavailableError("the model does not have the paper's 12 layers of 12 heads")
        ours, theirs = heads.z[dim].ravel(), published.head_map()[dim].ravel()
        again = without_doubled_noise(ours, heads.resampled_z[:, dim].reshape(-1, len(ours)))
        rho, se = float(spearman(ours, theirs)), float(bootstrap_se(spearman(again, theirs)))
        name = f"ρ with the published head map, H{dim}"
        return effect(name, rho, se, heads.lines, bounds=(-1, 1)).called(
            f"Rank correlation (ρ) with the published map of heads: {SHAPES[dim]}"
        )

    def barcode_error(self) -> Effect:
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
        self.split, self.direct = cache(self._split), cache(self._direct)
        self.triples = cache(self._triples)
        self._gaps, self._sums = cache(self._permuted_gaps), cache(self._permuted_sums)
        self._shuffled, self._blocks = cache(self._shuffled_concepts), cache(self._language_blocks)
        self.centred = cache(lambda x: self.by_length.separation(self.both[0].distances(x)))

    @cached_property
    def lemmas(self) -> list[str]:
        return blues_among(self._need("color").words)

    @cached_property
    def russian(self) -> tuple[LineSubset, Design]:
        contexts: Contexts = self._need("color")
        russian = np.array([word.language == LANGUAGE for word in contexts.words])
        sample = LineSubset(contexts, russian[contexts.word])
        return sample, Design("russian", sample.word, sample.word, self._draws)

    @cached_property
    def pair(self) -> int:
        """The blues' place among the pairs of Russian words."""
        first, second = self.lemmas
        return list(combinations(dict.fromkeys(self.russian[0].lemmas), 2)).index((first, second))

    def _split(self, measure: Measure) -> Effect:
        """The paper's test: are the blues farther apart than other pairs of Russian words?"""
        pair, (sample, design) = self.pair, self.russian
        words = sample.word.max() + 1
        blocks = design.resampling.blocks(sample.distances(measure), sample.word)
        means = blocks.each(np.triu(np.ones((words, words), bool), 1))
        name = f"the blues' distance − the other pairs' median, {measure}"
        gap = above_median_of_others(means)[:, pair]
        what = "The blues' distance minus the median of other Russian pairs"
        return measure.named(design.effect(name, gap, self.split_test(measure, pair)), what)

    def every_split(self, measure: Measure) -> list[PermutationResult]:
        """The paper's test, put to each pair of Russian words in turn."""
        return [self.split_test(measure, pair) for pair in range(self._gaps(measure).shape[1])]

    def _direct(self, measure: Measure) -> Effect:
        """Our test: do the lines of the two words form two groups?"""
        sample, design = self.both
        distances = sample.distances(measure)
        name = f"S between the two blues, {measure}"
        found = design.effect(name, design.separation(distances), design.test(distances))
        return measure.named(found, "Separation (S) of the two blues")

    def every_direct(self, measure: Measure) -> list[PermutationResult]:
        """The direct test of each pair of Russian words, on the lines of the main sample."""
        sample, design = self.russian
        square = squareform(sample.condensed(measure), checks=False)
        labellings = cache(lambda a, b: design.shuffles(np.repeat([0, 1], [a, b])))
        rows = [np.flatnonzero(sample.word == word) for word in range(sample.word.max() + 1)]
        tests = []
        for a, b in combinations(rows, 2):
            both = np.concatenate([a, b])
            distances = PairDistances(squareform(square[np.ix_(both, both)], checks=False))
            tests.append(gap_test(distances, labellings(len(a), len(b))))
        return tests

    def _triples(self, blue: int, measure: Measure, blue_only: bool = False) -> Effect:
        """How much farther apart translations are than chance, with one of the Russian blues."""
        sample, design = self._all
        if sample.language.max() == 0:
            raise UnavailableError("it needs translations, and has only one language")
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
        chance = self._blocks(measure).pooled(share)
        observed = design.resampling.pair_mean(distances, pairs.astype(np.float32))
        name = f"{'blue alone' if blue_only else 'all triples'} with {self.lemmas[blue]}, {measure}"
        test = two_sided(means, distances.tolerance)
        return design.effect(name, ratio(observed - chance, chance), test).called(
            f"Translations' distance beyond chance, {'blue alone' if blue_only else 'all concepts'}"
            f", with {self.lemmas[blue]}: {measure.words}"
        )

    @cached_property
    def both(self) -> tuple[LineSubset, Design]:
        """All the mined lines of the two words."""
        sample = LineSubset(self._need("blues"))
        return sample, Design("blues", sample.word, sample.word, self._draws)

    @cached_property
    def by_length(self) -> Within:
        return Within(self.both[1], self.both[0].tokens)

    @cached_property
    def _all(self) -> tuple[LineSubset, Design]:
        sample = LineSubset(self._need("color"))
        return sample, Design("triples", sample.language, sample.language, self._draws)

    def _concept(self, blue: int) -> Array:
        """The other blue stays among the shuffled lines, as a word that translates nothing."""
        other, sample = self.lemmas[1 - blue], self._all[0]
        concept = numbered(sample.concepts)
        concept[(sample.lemmas == other) & (sample.languages == LANGUAGE)] = concept.max() + 1
        return concept

    def _shuffled_concepts(self, blue: int) -> Array:
        sample, design = self._all
        return design.shuffles(self._concept(blue), sample.language)

    def _language_blocks(self, measure: Measure) -> Blocks:
        sample, design = self._all
        return design.resampling.blocks(sample.distances(measure), sample.language)

    def _permuted_sums(self, blue: int, measure: Measure) -> Array:
        sample = self._all[0]
        foreign = sample.distances(measure).centred * (sample.language[:, None] != sample.language)
        return same_label_sums(foreign, self._shuffled(blue))

    def _permuted_gaps(self, measure: Measure) -> Array:
        sample, design = self.russian
        means = label_pair_means(sample.distances(measure), design.labellings)
        return above_median_of_others(means)

    def split_test(self, measure: Measure, pair: int) -> PermutationResult:
        tolerance = self.russian[0].distances(measure).tolerance
        return two_sided(self._gaps(measure)[:, pair], tolerance)
