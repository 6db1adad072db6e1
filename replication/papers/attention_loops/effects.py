"""The topology study's language effects."""

from collections.abc import Sequence
from functools import cache, cached_property

import numpy as np
from scipy.spatial.distance import pdist
from scipy.stats import false_discovery_control

from replication._compute import Array
from replication.errors import UnavailableError
from replication.papers.attention_loops import names, published
from replication.papers.attention_loops.published import Measure
from replication.papers.attention_loops.records import Figure1, Heads
from replication.papers.attention_loops.sample import Languages, RegressionModel, draws_of
from replication.papers.attention_loops.settings import TopologySettings
from replication.stats.bootstrap import ratio, without_doubled_noise
from replication.stats.correlation import spearman
from replication.stats.design import Design
from replication.stats.effect import ALPHA, Effect, effect, finite
from replication.suite.judging.case import Case

DOMAINS = ("color", "adjective")
WITHIN_LENGTH = "S against shuffles within token count"
_SPELLING = {"color": "colour", "adjective": "adjectives"}


def describe(statistic: str, domain: str, measure: object, subset: str) -> str:
    return f"{statistic}, {measure}, {_SPELLING.get(domain, domain)}, {subset}"


def is_the_papers_study(case: Case[TopologySettings]) -> bool:
    """Whether it read mBERT on the paper's colours. A word list may put any words under "color"."""
    parts, paper = case.evidence.parts, TopologySettings()
    concepts = {word.concept for word in parts["color"].words} if "color" in parts else set()
    concepts |= set(parts["heads"].concepts if "heads" in parts else ())
    same_words = concepts == set(published.TEXT["concepts"])
    return case.settings.encoder == paper.encoder and (
        same_words if concepts else case.settings.domain == paper.domain
    )


class TopologyAnalysis:
    """A subset is "all" or "matched"."""

    def __init__(self, case: Case[TopologySettings]) -> None:
        self.case, self.draws = case, draws_of(case)
        self.sample = cache(self._sample)
        self._among = cache(self._some_languages)

    def among(self, languages: Sequence[str], subset: str) -> Languages:
        """The main sample's lines in some of its languages, or in all if none is named."""
        whole = self.sample("color", subset)
        if absent := [code for code in languages if code not in whole.codes]:
            raise UnavailableError(f"it needs lines in {names.languages(absent)}")
        fewer = 0 < len(languages) < len(whole.codes)
        return self._among(tuple(languages), subset) if fewer else whole

    def _some_languages(self, languages: tuple[str, ...], subset: str) -> Languages:
        name, contexts = f"color {' '.join(languages)}", self.case.need("color")
        return Languages(name, contexts, subset == "matched", self.draws, among=languages)

    @cached_property
    def entropy(self) -> Array:
        """Condensed distances. Like the topological ones, a mean over heads of one in each."""
        by_head = self.case.need("entropy").by_head.astype(np.float64)
        if len(by_head) != len(self.sample("color", "matched").language):
            raise ValueError("the entropies are not those of the matched colour lines")
        distances: Array = pdist(by_head, "cityblock") / by_head.shape[1]
        return distances

    def separation_among(self, languages: Sequence[str], measure: Measure) -> Effect:
        """On their matched lines, centred on shuffles within token count."""
        sample = self.among(languages, "matched")
        found = sample.design.effect(
            f"S between {', '.join(languages)}, {measure}", sample.centred(measure)
        )
        return found.called(
            f"Separation (S) of {names.languages(languages)} at equal length:"
            f" {names.of_measure(measure)}"
        )

    def _sample(self, domain: str, subset: str) -> Languages:
        # These are the matched colour lines, read again: the same resamples keep them paired.
        name = "color" if domain in ("shuffled", "untrained") else domain
        return Languages(
            name,
            self.case.need(domain),
            subset == "matched",
            self.draws,
            self.case.settings.regression_permutations,
        )

    def _named(
        self, found: Effect, what: str, domain: str, measure: Measure, subset: str
    ) -> Effect:
        words = names.words(self.case.settings.domain if domain == "color" else domain)
        return found.called(
            f"{what}: {names.of_measure(measure)}, {words}, {names.SUBSETS[subset]}"
        )

    def separation(self, domain: str, measure: Measure, subset: str) -> Effect:
        sample = self.sample(domain, subset)
        name = describe("S", domain, measure, subset)
        found = sample.design.effect(name, sample.separation(measure), sample.test(measure))
        return self._named(found, "Separation (S) of languages", domain, measure, subset)

    def separation_within_length(self, domain: str, measure: Measure) -> Effect:
        sample = self.sample(domain, "matched")
        name = describe(WITHIN_LENGTH, domain, measure, "matched")
        found = sample.design.effect(name, *sample.within_length(measure))
        return self._named(
            found, "Separation (S) beyond shuffles at equal length", domain, measure, "matched"
        )

    def fall(self, domain: str, measure: Measure) -> Effect:
        """Negative when matching for length removes over half of the separation."""
        matched, whole = self.sample(domain, "matched"), self.sample(domain, "all")
        name = describe("matched S − half of unmatched S", domain, measure, "").removesuffix(", ")
        found = matched.design.effect(
            name, matched.separation(measure) - whole.separation(measure) / 2
        )
        return self._named(
            found, "Separation minus half of that on all lines", domain, measure, "matched"
        )

    def domain_gap(self, measure: Measure, subset: str) -> Effect:
        color, adjective = (self.sample(domain, subset) for domain in DOMAINS)
        name = f"S(colour) − S(adjectives), {measure}, {subset}"
        found = color.design.effect(name, color.separation(measure) - adjective.separation(measure))
        return self._named(
            found, "Separation minus that for other adjectives", "color", measure, subset
        )

    def beta(
        self, domain: str, measure: Measure, subset: str, model: RegressionModel = "full"
    ) -> Effect:
        sample = self.sample(domain, subset)
        fit = sample.fit(measure, model)
        name = describe(f"β(language), {model}", domain, measure, subset)
        # The test is on |β|, so its z would say nothing of the sign.
        found = sample.design.effect(name, fit.beta, fit.raw).model_copy(update={"z": None})
        when = "after" if model == "full" else "before"
        return self._named(
            found, f"Language coefficient (β) {when} controls", domain, measure, subset
        )

    def freedman_lane(self, domain: str, measure: Measure, subset: str) -> Effect:
        p = finite(self.sample(domain, subset).fit(measure, "full").freedman_lane.p)
        name = describe("β(language) by Freedman–Lane", domain, measure, subset)
        found = self.beta(domain, measure, subset).model_copy(update={"key": name, "p": p})
        return self._named(
            found, "Language coefficient (β), Freedman–Lane test", domain, measure, subset
        )

    def fertility(self, language: str, less: str | None = None) -> Effect:
        sample = self.sample("color", "all")

        def mean(of: str) -> Array:
            if of not in sample.languages:
                raise UnavailableError(f"it needs lines in {of}")
            return sample.design.resampling.mean(sample.counts[:, 1], sample.languages == of)

        if less is None:
            return sample.design.effect(f"fertility, {language}", mean(language)).called(
                f"Pieces a word in {names.language(language)}"
            )
        return sample.design.effect(
            f"fertility, {language} − {less}", mean(language) - mean(less)
        ).called(f"Pieces a word, {names.language(language)} minus {names.language(less)}")

    def excess(self, measure: Measure) -> Effect:
        """The mean between two random halves of a word's lines is the mean over all its pairs."""
        sample = self.sample("color", "all")
        design = Design("excess", sample.word, sample.word, self.draws)
        first = np.unique(sample.word, return_index=True)[1]
        language, concept = sample.languages[first], sample.concepts[first]
        # Of two words for one concept, the first stands for it: синий for blue.
        same_concept, same_language = concept[:, None] == concept, language[:, None] == language
        stands = ~np.tril(same_concept & same_language, -1).any(1)
        translations = same_concept & ~same_language & stands[:, None] & stands
        blocks = design.resampling.blocks(sample.distances(measure), sample.word)
        across, within = blocks.each(translations), blocks.each(np.eye(len(first), dtype=bool))
        return design.effect(
            f"excess, {measure}", ratio(across.mean(1), within.mean(1)) - 1
        ).called(
            f"Excess distance between languages over that within a word:"
            f" {names.of_measure(measure)}"
        )

    def head_agreement(self, dim: int) -> Effect:
        heads: Heads = self.case.need("heads")
        if not is_the_papers_study(self.case):
            raise UnavailableError("the published map is for mBERT and the paper's colours only")
        if heads.z.shape != published.head_map().shape:
            raise UnavailableError("the model does not have mBERT's 12 layers of 12 heads")
        ours, theirs = heads.z[dim].ravel(), published.head_map()[dim].ravel()
        again = without_doubled_noise(ours, heads.resampled_z[:, dim].reshape(-1, len(ours)))
        rho, resampled = float(spearman(ours, theirs)), spearman(again, theirs)
        name = f"ρ with the published head map, H{dim}"
        return effect(name, rho, resampled.std(ddof=1), heads.lines, bounds=(-1, 1)).called(
            f"Rank correlation (ρ) with the published map of heads: {names.SHAPES[dim]}"
        )

    def significant_heads(self) -> Array:
        """(dimension, layer, head), by Benjamini–Hochberg within each dimension."""
        p = np.nan_to_num(self.case.need("heads").p, nan=1)
        adjusted: Array = false_discovery_control(p.reshape(2, -1), axis=1).reshape(p.shape)
        return adjusted <= ALPHA

    def barcode_error(self) -> Effect:
        """Undefined when the two barcodes differ in their number of bars."""
        figure: Figure1 = self.case.need("figure1")
        ours, theirs = (
            bars[np.lexsort(bars.T[::-1])] for bars in (figure.bars, published.figure1_bars())
        )
        alike = np.array_equal(ours[:, 0], theirs[:, 0])
        error = float(np.abs(ours - theirs).max()) if alike else np.nan
        return effect("largest difference from a published bar", error, n=len(ours))
