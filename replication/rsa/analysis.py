"""`Grid`: the results that a grid of RDMs gives, whether it is a stored run's or `rp.grid`'s.

Most need only what a run stores, so this module imports no model, no text and no network client.
An array of a statistic holds the estimate first, and then its value in each bootstrap resample.
"""

import math
from collections.abc import Callable, Mapping
from functools import cached_property
from itertools import combinations
from statistics import harmonic_mean
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from replication._compute import Array
from replication._terminal import say
from replication.errors import InputError, UnavailableError, one_of
from replication.rsa import signature as signatures
from replication.rsa.cells import Cells, Geometry, View, doubled_ranks
from replication.rsa.rdm import labelled, pairs_among, spearman_brown
from replication.rsa.signature import SignatureCondition, SplitHalfRdms, encoder_weights
from replication.stats import batched, batches
from replication.stats.contrast import Contrast
from replication.stats.correlation import cross_pearson, cross_spearman, ranks
from replication.stats.effect import Z95, Effect, bootstrap_se, estimate_and_se, resampled
from replication.stats.permutation import PermutationResult, generator, greater, shuffles

if TYPE_CHECKING:
    from replication.rsa.sample import Encoders, GridSample

    Condition = Encoders | Mapping[str, pd.DataFrame] | SplitHalfRdms

Bounds = tuple[float, float]
CORRELATION = (-1.0, 1.0)
TWO_TOKENIZERS = "With only two tokenizers, the rows cannot single out a weak encoder."


class Grid:
    """An RDM for each language and encoder, and the representational similarity analysis of them.

    An RDM holds the cosine distances between concepts, and ρ is Spearman's correlation between two
    RDMs. Each result is computed when it is first used. Unless it says otherwise, its 95% interval
    is over lines: it tells how far other sentences of the same corpus could move it.

    `rp.grid` makes one from lines and encoders. A stored run has one too, but keeps no vectors, so
    there `by_layer` and `influence` raise `UnavailableError`. So does `carried_by` of encoders, of
    `Vectors`, and of their `rdms()`, which might be made from the run's own lines.

    Examples:
        >>> import replication as rp
        >>> rp.load_run("open").grid
        <grid of 19 languages by mbert, xlmr-base>
    """

    def __init__(
        self,
        data: Geometry,
        seed: int = 0,
        permutations: int = 10_000,
        sample: "GridSample | None" = None,
    ) -> None:
        self.data, self.seed, self.permutations, self._sample = data, seed, permutations, sample
        self.size = sum(map(sum, data.lines))

    def __repr__(self) -> str:
        return f"<grid of {len(self.data.languages)} languages by {', '.join(self.data.encoders)}>"

    # The RDMs, and the geometry paper's effects

    @cached_property
    def rdms(self) -> dict[tuple[str, str], pd.DataFrame]:
        """The representational dissimilarity matrices: cosine distances between concepts.

        Returns:
            A concept × concept table for each (language, encoder).

        Examples:
            >>> import replication as rp
            >>> rp.load_run("open").grid.rdms["en", "mbert"].shape
            (11, 11)
        """
        cells = zip(self.data.cells, self.data.rdms, strict=True)
        return {cell: labelled(rdm, self.data.concepts) for cell, rdm in cells}

    @property
    def correlations(self) -> pd.DataFrame:
        """Spearman's ρ between every two RDMs.

        Returns:
            A square table, with (language, encoder) as its index and its columns.

        Examples:
            >>> import replication as rp
            >>> rp.load_run("open").grid.correlations.shape
            (38, 38)
        """
        return pd.DataFrame(self.rho[0], self._index, self._index)

    @property
    def prototypes(self) -> pd.DataFrame:
        """Nearest-prototype classification of each RDM, by language and by encoder.

        A language's prototype is the mean of its ranked RDMs from the other encoders. An encoder's
        is the mean of its ranked RDMs of the other languages.

        Returns:
            For each (language, encoder): `nearest_language`, `nearest_encoder`, and whether each is
                the RDM's own, as `language_hit` and `encoder_hit`.

        Raises:
            UnavailableError: If an RDM is undefined, as when all its words have one vector.

        Examples:
            >>> import replication as rp
            >>> list(rp.load_run("open").grid.prototypes)
            ['nearest_language', 'language_hit', 'nearest_encoder', 'encoder_hit']
        """
        cells, rho, data = self.cells, self.rho[0], self.data
        if undefined := self._index[np.isnan(rho.diagonal())].tolist():
            raise UnavailableError(f"the RDM of {undefined[0]} is constant or undefined")
        language, encoder = cells.nearest_language(rho), cells.nearest_encoder(rho)
        columns = {
            "nearest_language": np.array(data.languages)[language],
            "language_hit": language == cells.language,
            "nearest_encoder": pd.unique(np.array(data.families))[encoder],
            "encoder_hit": encoder == cells.encoder,
        }
        return pd.DataFrame(columns, self._index)

    @cached_property
    def delta(self) -> Effect:
        """Δ, the paper's headline: `same_language` minus `same_encoder`.

        Returns:
            Δ with its interval. Above 0, the language shapes an RDM more than the encoder does.

        Examples:
            >>> import replication as rp
            >>> rp.load_run("open").grid.delta
            Δ = .22 [.20, .24]
        """
        found = self.effect("Δ: same-language ρ − same-encoder ρ", self.cells.advantage(self.rho))
        return found.called("the lead of language over encoder (Δ)", "Δ")

    @cached_property
    def same_language(self) -> Effect:
        """The mean ρ between the RDMs that two encoders give for one language.

        Returns:
            ρ with its interval, and a one-sided p from shuffling the languages within each encoder.

        Examples:
            >>> import replication as rp
            >>> rp.load_run("open").grid.same_language
            ρ = .48 [.46, .50], p = .0001
        """
        found = self._tested("same-language ρ", self._shuffled(Cells.same_language), CORRELATION)
        return found.called("agreement between encoders on one language (ρ)", "ρ")

    @property
    def same_encoder(self) -> Effect:
        """The mean ρ between the RDMs that one encoder gives for two languages.

        Returns:
            ρ with its interval.

        Examples:
            >>> import replication as rp
            >>> rp.load_run("open").grid.same_encoder
            ρ = .26 [.25, .28]
        """
        found = self.effect("same-encoder ρ", self.cells.same_encoder(self.rho))
        return found.called("agreement between languages in one encoder (ρ)", "ρ")

    @cached_property
    def language_accuracy(self) -> Effect:
        """The accuracy of `prototypes` in naming an RDM's language: 0 is chance, and 1 perfect.

        Returns:
            The accuracy with its interval, and a one-sided p as for `same_language`.

        Examples:
            >>> import replication as rp
            >>> rp.load_run("open").grid.language_accuracy.significant
            True
        """
        found = self._tested("language accuracy above chance", self._language_accuracy, CORRELATION)
        return found.called("accuracy in naming the language (0 is chance, 1 is perfect)")

    @cached_property
    def accuracy_lead(self) -> Effect:
        """`language_accuracy` minus the same accuracy in naming an RDM's encoder.

        Returns:
            The difference with its interval. Its p comes from shuffling languages, so it tests for
                any structure by language. The interval tells whether language leads.

        Examples:
            >>> import replication as rp
            >>> lead = rp.load_run("open").grid.accuracy_lead
            >>> lead.low < lead.estimate < lead.high
            True
        """
        lead = self._language_accuracy - self._shuffled(Cells.encoder_accuracy)
        found = self._tested("its lead over encoder accuracy", lead, (-2, 2))
        return found.called("accuracy in naming the language minus that in naming the encoder")

    @cached_property
    def without_each_concept(self) -> list[Effect]:
        """Leave-one-out Δ: each concept is dropped in turn, and the others are centred anew.

        Returns:
            An effect for each concept.

        Examples:
            >>> import replication as rp
            >>> rp.load_run("open").grid.without_each_concept[0].name
            'Δ without black'
        """
        views = self._sample.without(self.cells) if self._sample else self.data.without
        return [*map(self._delta_of, views)]

    @cached_property
    def in_each_fifth(self) -> list[Effect]:
        """Δ in five disjoint samples of the lines. Most words need 15 lines for it.

        Returns:
            Five effects.

        Examples:
            >>> import replication as rp
            >>> rp.load_run("open").grid.in_each_fifth[0].name
            'Δ in fifth 1'
        """
        if not (views := self._sample.fifths(self.cells) if self._sample else self.data.fifths):
            fewest = min(map(min, self.data.lines))
            raise UnavailableError(
                f"five samples need 15 lines of most words, and one has {fewest}"
            )
        return [*map(self._delta_of, views)]

    @property
    def reliability(self) -> Effect:
        """Split-half reliability of the RDMs, with the Spearman–Brown correction to all the lines.

        Returns:
            The mean ρ to expect between an RDM and that of another sample of the same size.

        Examples:
            >>> import replication as rp
            >>> rp.load_run("open").grid.reliability
            ρ = .95 [.94, .96]
        """
        found = self.effect("mean reliability at this size", self.reliabilities().mean(1), (0, 1))
        return found.called("agreement between two samples of this run's size (ρ)", "ρ")

    # The signature, and where it lies

    @property
    def signature(self) -> Effect:
        """How much better an RDM correlates with its own language's RDMs than with the others'.

        The RDMs compared come from opposite halves of the sentences and from different tokenizers,
        so neither shared text nor shared word pieces can supply it. It is a mean over languages;
        `by_language` has each one's.

        Returns:
            Own ρ minus other ρ. The interval is over languages, and needs five of them.

        Examples:
            >>> import replication as rp
            >>> rp.load_run("open").grid.signature
            signature = .20 [.14, .26]
        """
        return self.full_signature().value

    @cached_property
    def language_similarity(self) -> pd.DataFrame:
        """The mean ρ between two languages' RDMs, from opposite halves and different tokenizers.

        The diagonal is each language's agreement with itself, so `signature` is the diagonal's mean
        minus the mean of the rest. A language is NaN if a half of its sentences lacks a word.

        Returns:
            A symmetric language × language table.

        Examples:
            >>> import replication as rp
            >>> rp.load_run("open").grid.language_similarity["pl"].nlargest(3).round(2).to_dict()
            {'hr': 0.55, 'uk': 0.54, 'pl': 0.52}
        """
        return pd.DataFrame(self._similarity[0], self._languages, self.data.languages)

    @cached_property
    def by_language(self) -> pd.DataFrame:
        """Each language's signature.

        Where the RDMs are nothing but noise, the interval errs on the wide side.

        Returns:
            For each language: `own`, the diagonal of `language_similarity`; `other`, the mean of
                the rest of its row; `signature`, their difference; and its `low` and `high`.

        Examples:
            >>> import replication as rp
            >>> rp.load_run("open").grid.by_language.loc[["pt", "nl"]].round(2)
                       own  other  signature   low  high
            language
            pt        0.69   0.23       0.46  0.41  0.51
            nl        0.12   0.17      -0.05 -0.12  0.02
        """
        own, other = signatures.own_and_other_by_language(self._similarity)
        columns = {"own": own[0], "other": other[0]} | self._signature_columns(own - other)
        return pd.DataFrame(columns, self._languages)

    @cached_property
    def by_encoder(self) -> pd.DataFrame:
        """Each encoder's signature, against the encoders that have other tokenizers.

        It takes three tokenizers to single out a weak encoder. With two, it lowers the other side's
        rows as well; a note says so on stderr, and is kept in the table's `attrs["note"]`.

        Returns:
            For each encoder: `signature`; its `low` and `high`, over lines and not over languages;
                and the `reliability` of its RDMs, which owes nothing to the other encoders.

        Examples:
            >>> import replication as rp
            >>> rp.load_run("reference").grid.by_encoder.signature.round(3).to_dict()
            {'mbert': 0.225, 'xlmr-base': 0.262, 'xlmr-large': 0.188}
        """
        table = self.encoder_table()
        if note := table.attrs["note"]:
            say(note)
        return table

    def pairs(self, language: str, against: str | None = None) -> pd.DataFrame:
        """The pairs of concepts that lie farther apart, or nearer, in one language than in others.

        Each RDM's distances are ranked from 0 (nearest) to 1. This is a description and not a test:
        the top of many pairs is partly luck, which their intervals do not allow for.

        Args:
            language: The code of one of the grid's languages.
            against: The language to compare it with. By default, the mean of all the others.

        Returns:
            A row for each pair of concepts, with the largest shift in either direction first.
                `shift` is the pair's rank in `language` minus that in `against`, averaged over
                encoders; `low` and `high` are its interval; then comes each encoder's own shift.
                Write `table["shift"]`, since `table.shift` is a method of pandas.

        Raises:
            InputError: If the grid has no such language.

        Examples:
            >>> import replication as rp
            >>> rp.load_run("open").grid.pairs("tr", against="en").head(2).round(2)
                          shift   low  high  mbert  xlmr-base
            first second
            pink  yellow   0.92  0.86  0.97   0.94       0.89
            black green   -0.72 -0.81 -0.63  -0.74      -0.70
        """
        one_of("language", language, self.data.languages)
        if not (others := [each for each in self.data.languages if each != language]):
            raise UnavailableError(f"it needs two languages, and has {language}")
        if against is not None:
            one_of("against", against, others)
            others = [against]
        weights = {language: 1.0} | dict.fromkeys(others, -1 / len(others))
        shifts, resamples = np.zeros(1), np.zeros(1)
        for code, weight in weights.items():
            ranked = weight * self._scaled_ranks(code)
            shifts, resamples = shifts + ranked[0], resamples + ranked[1:] * self._stretch[code]
        mean, pairs = shifts.mean(0), combinations(self.data.concepts, 2)
        summary = pd.DataFrame(_interval("shift", mean, bootstrap_se(resamples.mean(1))))
        each = pd.DataFrame(shifts.T, columns=self.data.encoders)
        table = pd.concat([summary.clip(-1, 1), each], axis=1)
        table.index = pd.MultiIndex.from_tuples(pairs, names=["first", "second"])
        return table.iloc[np.argsort(-np.abs(mean).round(9), kind="stable")]

    def carried_by(self, reading: "Condition") -> Effect:
        """The signature of a control condition: other RDMs, set against this grid's.

        Args:
            reading: One or more encoders' names, `Encoder`s or `Vectors`; or `{language: RDM}`,
                each RDM a square table. An RDM cannot be split in halves, so it must not come from
                the grid's own lines: give the `Vectors` instead.

        Returns:
            Own ρ minus other ρ, as for `signature`. Near 0, the condition does not carry it.

        Examples:
            >>> import replication as rp
            >>> grid = rp.grid(rp.mine("sample", ["en", "es"], per_word=2), ["mbert", "xlmr-base"])
            >>> grid.carried_by(rp.Encoder("mbert").untrained())
            signature = ...
        """
        return self.reading(reading).model_copy(update={"full": None}).contrast().value

    def reading(self, reading: "Condition") -> SignatureCondition:
        """A control condition, in the form that a paper's control returns and a run stores.

        Args:
            reading: As for `carried_by`.

        Returns:
            The condition's RDMs, with baseline RDMs from the grid's encoders on as many lines.

        Examples:
            >>> import replication as rp
            >>> grid = rp.grid(rp.mine("sample", ["en", "es"], per_word=2), ["mbert", "xlmr-base"])
            >>> grid.reading(rp.Encoder("mbert").untrained()).contrast().loss
            signature = ...
        """
        if isinstance(reading, pd.DataFrame):
            raise InputError(
                "reading is one table, and a signature compares languages; give {language: RDM}. "
                "To correlate one RDM with another, use compare_rdms."
            )
        if not isinstance(reading, SplitHalfRdms | Mapping):
            return self.condition_of(self.sample.encoded_by(reading))
        own = reading if isinstance(reading, SplitHalfRdms) else self._of_tables(reading)
        halves = self.split_half_rdms
        return SignatureCondition(reading=own, against=halves, full=halves)

    # What needs the vectors

    @cached_property
    def by_layer(self) -> pd.DataFrame:
        """Δ at each layer of the deepest encoder. Layer 0 is the embeddings.

        The other encoders are read at the same relative depth, and `Vectors` as they were given.

        Returns:
            For each layer: `delta`, its `low` and `high`, `same_language` and `same_encoder`.

        Examples:
            >>> import replication as rp
            >>> lines = rp.mine("sample", ["en", "es"], per_word=2)
            >>> rp.grid(lines, ["mbert", "xlmr-base"], resamples=20).by_layer.shape
            (13, 5)
        """
        rows = {}
        for layer, sample in self.sample.at_each_layer():
            grid = Grid(sample.headline())
            delta, cells, rho = grid.delta, grid.cells, grid.rho[0]
            terms = cells.same_language(rho), cells.same_encoder(rho)
            rows[layer] = np.array([delta.estimate, delta.low, delta.high, *terms], float)
        columns = ["delta", "low", "high", "same_language", "same_encoder"]
        return pd.DataFrame(rows, columns).T.sort_index().rename_axis("layer")

    @cached_property
    def influence(self) -> pd.DataFrame:
        """Leave-one-out influence of each line: Δ, minus Δ without that line.

        Returns:
            `lines.table` with the column `influence`, which is NaN for a line that was not used.

        Examples:
            >>> import replication as rp
            >>> grid = rp.grid(rp.mine("sample", ["en", "es"], per_word=2), ["mbert", "xlmr-base"])
            >>> grid.influence.nlargest(3, "influence")[["text", "influence"]].shape
            (3, 2)
        """
        return self.sample.influence(self.cells, ranks(self.data.rdms))

    # Not public: what the claims, the controls and the report build on

    @property
    def sample(self) -> "GridSample":
        """The lines and their vectors."""
        if self._sample is None:
            raise UnavailableError(
                "it needs the lines' vectors, which a stored run does not keep; "
                "make the grid with rp.grid(lines, encoders)"
            )
        return self._sample

    @cached_property
    def cells(self) -> Cells:
        """Each RDM's language and encoder, where there are enough of both to compare."""
        languages, families = self.data.languages, self.data.families
        if len(languages) < 2 or len(set(families)) < 2:
            raise UnavailableError(
                f"it needs two languages and two encoders, and has {', '.join(languages)} "
                f"by {', '.join(dict.fromkeys(families))}"
            )
        return Cells.of(len(languages), families)

    @cached_property
    def ranks(self) -> Array:
        """(1 + resample, cell, pair), as `doubled_ranks` gives them."""
        return np.concatenate([doubled_ranks(self.data.rdms)[None], self.data.resampled_ranks])

    @cached_property
    def rho(self) -> Array:
        """(1 + resample, cell, cell): Spearman's ρ."""
        return batched(lambda ranked: cross_pearson(ranked, ranked), self.ranks)

    @cached_property
    def across_halves(self) -> Array:
        """(1 + resample, cell, cell): the mean ρ between random halves of the lines."""
        stored, sample = self.data.split_half_correlations, self._sample
        if (found := sample.split_half_correlations() if sample else stored) is None:
            raise UnavailableError("the evidence has no split halves")
        return found.astype(np.float64)

    @cached_property
    def split_half_rdms(self) -> SplitHalfRdms:
        """The RDMs of the two halves of the sentences. An older run's whole ones stand in both."""
        if self._sample:
            return self._sample.split_half_rdms()
        data = self.data
        rdms = np.stack([data.rdms] * 2) if data.split_half_rdms is None else data.split_half_rdms
        return SplitHalfRdms(
            **data.model_dump(include={"languages", "concepts", "tokenizers"}),
            readers=data.encoders,
            rdms=rdms.reshape(2, len(data.languages), len(data.encoders), -1),
        )

    def reliabilities(self, lines: int | None = None) -> Array:
        """Each cell's, at this sample's size or projected to so many `lines` a word."""
        # A centroid's noise goes as 1/n, so words of unequal size count by their harmonic mean.
        sizes = np.repeat([harmonic_mean(x) for x in self.data.lines], len(self.data.encoders))
        half = np.diagonal(self.across_halves, axis1=1, axis2=2).copy()
        # Resamples are less reliable than the sample, and the projection is steep near 0.
        half[1:] += half[0] - half[1:].mean(0)
        return spearman_brown(half, 2 if lines is None else 2 * lines / sizes)

    def full_signature(self, same_tokenizer: bool = False) -> Contrast:
        """`signature` with its two terms, or that between encoders with the `same_tokenizer`."""
        halves = self.split_half_rdms
        if self._has_sentence_halves or self.data.split_half_correlations is None:
            both = {"reading": halves, "against": halves}
            return SignatureCondition(**both, same_tokenizer=same_tokenizer).contrast()
        weights = encoder_weights(halves, halves, same_tokenizer)
        return signatures.signature_of(self._between_languages(weights)[0])

    def encoder_table(self) -> pd.DataFrame:
        """`by_encoder`, without printing its note."""
        encoders, values = self.data.encoders, []
        for at, row in enumerate(self._weights):
            alone = np.outer(np.arange(len(encoders)) == at, row / row.sum())
            own, other = signatures.own_and_other_by_language(self._between_languages(alone))
            values.append((own - other)[:, np.isfinite(own[0])].mean(1))
        table = pd.DataFrame(
            self._signature_columns(np.stack(values, 1)), pd.Index(encoders, name="encoder")
        )
        table["reliability"] = self.reliabilities()[0].reshape(-1, len(encoders)).mean(0)
        table.attrs["note"] = TWO_TOKENIZERS if len(set(self.data.tokenizers)) == 2 else ""
        return table

    def condition_of(self, sample: "GridSample") -> SignatureCondition:
        """A control condition from another sample, with a baseline on as many lines."""
        return SignatureCondition(
            reading=sample.split_half_rdms(),
            against=self.split_half_rdms,
            full=self.sample.split_half_rdms(sample),
        )

    def effect(
        self,
        key: str,
        values: Array,
        bounds: Bounds = (-math.inf, math.inf),
        test: PermutationResult | None = None,
    ) -> Effect:
        """An effect of all the grid's lines, from its estimate followed by its resamples."""
        return resampled(key, values, self.size, test, bounds)

    @property
    def _index(self) -> pd.MultiIndex:
        return pd.MultiIndex.from_tuples(self.data.cells, names=["language", "encoder"])

    @property
    def _languages(self) -> "pd.Index[str]":
        return pd.Index(self.data.languages, name="language")

    def _delta_of(self, view: View) -> Effect:
        delta = self.cells.advantage(cross_spearman(view.rdms, view.rdms))
        values = np.append(delta, view.resampled_advantage)
        return resampled(f"Δ {view.name}", values, view.lines)

    @cached_property
    def _labellings(self) -> Array:
        """The cells' languages, and then those shuffled within each encoder."""
        cells, languages = self.cells, len(self.data.languages)
        families = int(cells.encoder.max()) + 1
        return shuffles(
            np.tile(np.arange(languages), families),
            self.permutations,
            generator(self.seed, "grid"),
            np.repeat(np.arange(families), languages),
        )[:, cells.encoder * languages + cells.language].copy()

    @cached_property
    def _language_accuracy(self) -> Array:
        return self._shuffled(Cells.language_accuracy)

    def _shuffled(self, statistic: Callable[[Cells, Array], Array]) -> Array:
        """The estimate and its resamples, and then its value under each labelling."""
        cells, rho, labels = self.cells, self.rho, self._labellings
        parts = batches(len(labels), rho[0].size)
        null = [statistic(Cells(labels[part], cells.encoder), rho[0]) for part in parts]
        return np.concatenate([statistic(cells, rho), *null])

    def _tested(self, key: str, shuffled: Array, bounds: Bounds) -> Effect:
        values, null = np.split(shuffled, [len(self.rho)])
        least = smallest_p(len(self.data.languages), len(set(self.data.families)))
        return self.effect(key, values, bounds, greater(null, smallest_p=least))

    @property
    def _has_sentence_halves(self) -> bool:
        """Runs before 0.3.0 have only the correlations across random halves of the lines."""
        return self._sample is not None or self.data.split_half_rdms is not None

    @cached_property
    def _split_half_rho(self) -> Array:
        """(draw, cell, cell): the correlations that the signature is made of."""
        if not self._has_sentence_halves:
            return self.across_halves
        halves = self.split_half_rdms.rdms.reshape(2, *self.data.rdms.shape)
        return signatures.correlations_with_noise(halves, self.data.resampled_ranks)

    @property
    def _weights(self) -> Array:
        return encoder_weights(self.split_half_rdms, self.split_half_rdms)

    @cached_property
    def _similarity(self) -> Array:
        return self._between_languages((self._weights + self._weights.T) / 2)

    def _between_languages(self, weights: Array) -> Array:
        """(draw, language, language): the mean ρ, under (encoder, encoder) `weights`."""
        shape = len(self.data.languages), len(self.data.encoders)
        found: Array = np.einsum(
            "dlemf,ef->dlm", self._split_half_rho.reshape(-1, *shape * 2), weights
        )
        return found

    def _signature_columns(self, values: Array) -> dict[str, Array]:
        """From (draw, row) values, with the draws of `_split_half_rho`."""
        if not self._has_sentence_halves:
            return _interval("signature", values[0], bootstrap_se(values[1:]))
        return _interval("signature", *np.transpose([estimate_and_se(row) for row in values.T]))

    def _scaled_ranks(self, language: str) -> Array:
        """(1 + resample, encoder, pair): one language's ranks, from 0 to 1."""
        doubled = self.ranks[:, [code == language for code, _ in self.data.cells]]
        return np.where(doubled > 0, (doubled / 2 - 1) / (doubled.shape[-1] - 1), np.nan)

    @cached_property
    def _stretch(self) -> dict[str, Array]:
        """By language, an (encoder, 1) factor for the resamples of `_scaled_ranks`.

        Ranks are bounded, so a noisy RDM's resamples vary less than new samples would. They are
        stretched until their share of the ranks' variance is 1 − reliability, as the noise's is.
        """
        each = map(self._scaled_ranks, languages := self.data.languages)
        spread = [np.mean(bootstrap_se(x[1:]) ** 2, -1) / x[0].var(-1).clip(1e-12) for x in each]
        noise = np.maximum(1 - self.reliabilities()[0], 0).reshape(len(languages), -1)
        factors = np.sqrt(noise / np.maximum(spread, 1e-12))[..., None]
        return dict(zip(languages, factors, strict=True))

    def _of_tables(self, tables: Mapping[str, pd.DataFrame]) -> SplitHalfRdms:
        """A user's {language: RDM}, on the languages and concepts that it shares with the grid."""
        data = self.data
        languages = [code for code in data.languages if code in tables]
        if len(languages) < 2 or not all(isinstance(tables[x], pd.DataFrame) for x in languages):
            raise InputError(
                f"reading has the keys {list(tables)}; give a DataFrame for each of two or more of "
                f"{', '.join(data.languages)}."
            )
        shared = [x for x in data.concepts if all(x in tables[y].index for y in languages)]
        if lacking := [x for x in data.concepts + data.languages if x not in shared + languages]:
            say(f"left out, as the reading lacks them: {', '.join(lacking)}")
        rdms = [[self._independent_rdm(code, tables[code], shared)] for code in languages]
        labels = {"languages": languages, "concepts": shared}
        return self.split_half_rdms.model_copy(update=labels).with_rdms(
            ranks(np.array(rdms)), ["own RDMs"]
        )

    def _independent_rdm(self, language: str, table: pd.DataFrame, concepts: list[str]) -> Array:
        """An RDM of the grid's own lines shares their noise, which would pass for a signature."""
        from replication.rsa.compare import condensed_rdm  # slow to import, and no run needs it

        name = f"reading[{language!r}]"
        rdm = condensed_rdm(table.filter(concepts, axis=0).filter(concepts, axis=1), name, concepts)
        ours = self.data.rdms[:, pairs_among(self.data.concepts, concepts)]
        ids = table.attrs.get("lines", "").split()  # `Vectors.rdms` leaves them there
        shares_lines = ids and self.sample.lines.table["id"].isin(ids).any()
        if shares_lines or np.isclose(rdm, ours).all(1).any():
            raise InputError(
                f"{name} is made from lines of this grid, whose noise would pass for a signature; "
                "give the Vectors themselves, which can be split in halves."
            )
        return rdm


def smallest_p(languages: int, encoders: int) -> float:
    """Renaming the languages alike in every encoder changes nothing, so those shuffles tie."""
    return float(1 / math.factorial(languages) ** (encoders - 1))


def _interval(name: str, estimate: Array, se: Array) -> dict[str, Array]:
    return {name: estimate, "low": estimate - Z95 * se, "high": estimate + Z95 * se}
