"""The topology study's evidence, with the language effects in it."""

from collections.abc import Callable, Sequence
from functools import cache, cached_property, partial
from typing import Any

import numpy as np
import pandas as pd
from scipy.spatial.distance import pdist, squareform

from replication._compute import Array
from replication.authoring import Case
from replication.claims.topology.study import TopologySettings, names, published, records
from replication.claims.topology.study.blues import Blues
from replication.claims.topology.study.published import Measure
from replication.claims.topology.study.records import Contexts, Figure1, Heads
from replication.claims.topology.study.subsets import Languages
from replication.corpus.words import language_name
from replication.errors import UnavailableError
from replication.stats.bootstrap import ratio, without_doubled_noise
from replication.stats.contrast import Contrast
from replication.stats.correlation import spearman
from replication.stats.design import Design, Draws
from replication.stats.effect import ALPHA, Effect, effect, finite
from replication.stats.groups import AbxCondition
from replication.stats.permutation import benjamini_hochberg

DOMAINS = ("color", "adjective")
_SPELLING = {"color": "colour", "adjective": "adjectives"}


def _key(statistic: str, domain: str, measure: Measure, *subset: str) -> str:
    return ", ".join([statistic, str(measure), _SPELLING.get(domain, domain), *subset])


class TopologyCase(Case[TopologySettings]):
    """A subset is "all" or "matched"."""

    def __init__(self, *given: Any) -> None:
        super().__init__(*given)
        self.draws = Draws(self.seed, self.permutations, self.settings.resamples)
        self.blues = Blues(self.need, self.draws)
        self.sample, self._among = cache(self._sample), cache(self._some_languages)
        self.told_apart = cache(self._told_apart)

    def need(self, part: str) -> Any:
        if (was := records.PARTS.get(part)) and was in self.evidence.parts:
            return records.readings(self.evidence.parts[was], self.need("color"))
        return super().need(part)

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

    def _told_apart(self, dim: int) -> Contrast:
        return AbxCondition(
            lines=[self.need("color").pairs(Measure("wasserstein", dim))]
        ).contrast()

    def among(self, languages: Sequence[str], subset: str) -> Languages:
        """The main sample's lines in some of its languages, or in all if none is named."""
        whole = self.sample("color", subset)
        if absent := [code for code in languages if code not in whole.codes]:
            raise UnavailableError(f"it needs lines in {names.languages(absent)}")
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
        words = names.words(self.settings.domain if domain == "color" else domain)
        return found.called(f"{what}: {names.of_measure(x)}, {words}, {names.SUBSETS[subset]}")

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
        told = "Separation minus half of that on all lines"
        return self._named(matched.design.effect(key, gap), told, domain, measure, "matched")

    def domain_gap(self, measure: Measure, subset: str) -> Effect:
        color, adjective = (self.sample(domain, subset) for domain in DOMAINS)
        gap = color.separation(measure) - adjective.separation(measure)
        found = color.design.effect(f"S(colour) − S(adjectives), {measure}, {subset}", gap)
        told = "Separation minus that for other adjectives"
        return self._named(found, told, "color", measure, subset)

    def beta(self, domain: str, measure: Measure, subset: str, model: str = "full") -> Effect:
        sample, at = self.sample(domain, subset), (domain, measure, subset)
        key, test = _key(f"β(language), {model}", *at), sample.raw_test(measure, model)
        found = sample.design.effect(key, sample.betas(measure)[model], test)
        told = f"Language coefficient (β) {'after' if model == 'full' else 'before'} controls"
        # The test is on |β|, so its z would say nothing of the sign.
        return self._named(found.model_copy(update={"z": None}), told, *at)

    def freedman_lane(self, domain: str, measure: Measure, subset: str) -> Effect:
        sample, at = self.sample(domain, subset), (domain, measure, subset)
        key, p = _key("β(language) by Freedman–Lane", *at), sample.freedman_lane(measure).p
        found = self.beta(*at).model_copy(update={"key": key, "p": finite(p)})
        return self._named(found, "Language coefficient (β), Freedman–Lane test", *at)

    def fertility(self, language: str, less: str | None = None) -> Effect:
        sample = self.sample("color", "all")

        def mean(of: str) -> Array:
            if of not in sample.languages:
                raise UnavailableError(f"it needs lines in {of}")
            return sample.design.resampling.mean(sample.counts[:, 1], sample.languages == of)

        name = language_name(language)
        if less is None:
            found = sample.design.effect(f"fertility, {language}", mean(language))
            lines = {"n": int((sample.languages == language).sum())}
            return found.model_copy(update=lines).called(f"Pieces a word in {name}")
        found = sample.design.effect(f"fertility, {language} − {less}", mean(language) - mean(less))
        return found.called(f"Pieces a word, {name} minus {language_name(less)}")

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
        found = design.effect(f"excess, {measure}", ratio(across.mean(1), within.mean(1)) - 1)
        told = "Excess distance between languages over that within a word"
        return names.called(found, told, measure)

    def head_agreement(self, dim: int) -> Effect:
        heads: Heads = self.need("heads")
        if not self.is_the_papers_study:
            raise UnavailableError(
                "the published map is for the paper's own encoder and words only"
            )
        if heads.z.shape != published.head_map().shape:
            raise UnavailableError("the model does not have the paper's 12 layers of 12 heads")
        ours, theirs = heads.z[dim].ravel(), published.head_map()[dim].ravel()
        again = without_doubled_noise(ours, heads.resampled_z[:, dim].reshape(-1, len(ours)))
        rho, resampled = float(spearman(ours, theirs)), spearman(again, theirs)
        name = f"ρ with the published head map, H{dim}"
        return effect(name, rho, resampled.std(ddof=1), heads.lines, bounds=(-1, 1)).called(
            f"Rank correlation (ρ) with the published map of heads: {names.SHAPES[dim]}"
        )

    def significant_heads(self) -> Array:
        """(dimension, layer, head), by Benjamini–Hochberg within each dimension."""
        p = np.nan_to_num(self.need("heads").p, nan=1)
        return np.reshape([benjamini_hochberg(each.ravel()) <= ALPHA for each in p], p.shape)

    def barcode_error(self) -> Effect:
        """Undefined when the two barcodes differ in their number of bars."""
        figure: Figure1 = self.need("figure1")
        ours, theirs = (
            bars[np.lexsort(bars.T[::-1])] for bars in (figure.bars, published.figure1_bars())
        )
        alike = np.array_equal(ours[:, 0], theirs[:, 0])
        error = float(np.abs(ours - theirs).max()) if alike else np.nan
        return effect("largest difference from a published bar", error, n=len(ours))


def labelled_distances(case: TopologyCase) -> dict[tuple[str, str, int], Callable[[], Any]]:
    parts = {  # an older run also has the matrices of some controls
        name: Contexts.model_validate(part)
        for name, part in case.evidence.parts.items()
        if isinstance(part, Contexts) or (isinstance(part, dict) and "matched" in part)
    }
    return {
        (name, *x): partial(_matrix, own, x) for name, own in parts.items() for x in own.measures
    }


def _matrix(contexts: Contexts, measure: Measure) -> pd.DataFrame:
    """Format 1 recorded no ids, so there a line has its row number in their place."""
    words = [contexts.words[at] for at in contexts.word]
    ids = range(len(words)) if contexts.ids is None else [f"{x:016x}" for x in contexts.ids]
    rows = zip(words, ids, contexts.counts[:, 0], strict=True)
    labels = [(w.language, w.concept, w.lemma, line, int(tokens)) for w, line, tokens in rows]
    index = pd.MultiIndex.from_tuples(labels, names=["language", "concept", "word", "id", "tokens"])
    return pd.DataFrame(squareform(contexts.condensed(measure), checks=False), index, index)
