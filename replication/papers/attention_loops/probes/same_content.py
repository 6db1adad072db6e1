"""Do the loops differ between languages when the content is the same?"""

from functools import cached_property

import numpy as np

from replication._compute import Array
from replication.corpus.kwic import Line
from replication.errors import UnavailableError
from replication.interface.labels import WordLabel
from replication.interface.lines import Lines
from replication.papers.attention_loops import names
from replication.papers.attention_loops.probes.rivals import Label, Probe, Rival, tell
from replication.papers.attention_loops.published import H1, METRICS, Measure
from replication.papers.attention_loops.records import Translations
from replication.papers.attention_loops.settings import MIN_MATCHED_LINES, TopologySettings
from replication.papers.attention_loops.study import TopologyStudy, line_ids
from replication.stats.design import Crossed
from replication.stats.permutation import Permuted
from replication.stats.seeds import generator
from replication.suite.computing.run import Run
from replication.suite.judging.finding import Finding
from replication.suite.paper import Input, Part
from replication.suite.settings import MAX_MATRIX_LINES

TOKEN_SPREAD = 2  # the most by which a sentence's translations may differ in token count
_CORPUS = "parallel_corpus"


def _translations(run: Run[TopologySettings]) -> Translations:
    study, settings = run.shared(TopologyStudy), run.settings
    rows, files = run.corpora.parallel(run.corpus(_CORPUS), settings.languages)
    sentences = list(dict.fromkeys(zip(*rows.values(), strict=True)))
    lines = Lines(
        {
            WordLabel(language=code, concept="", lemma=""): [Line(text, 0, 0) for text in texts]
            for code, texts in zip(rows, zip(*sentences, strict=True), strict=True)
        }
    )
    counts = study.encoder.tokenization(lines, settings.max_tokens)
    tokens = counts["tokens"].to_numpy().reshape(len(rows), -1)
    most = min(settings.parallel_sentences, MAX_MATRIX_LINES // len(rows))
    chosen = alike_in_length(tokens, settings.max_tokens, most, generator(run.seed, "translations"))
    for code in rows:
        run.record_files(code, files[code], {"sentences": int(chosen.sum())}, _CORPUS)
    _check_enough(int(chosen.sum()))
    lines = lines.where(np.tile(chosen, len(rows)))
    return Translations(
        languages=list(rows),
        offered=len(sentences),
        tokens=tokens[:, chosen].astype(np.int16),
        ids=line_ids(lines).reshape(len(rows), -1),
        distances=study.distances(lines, "translations", dims=[1])[:, 0],
    )


def alike_in_length(tokens: Array, limit: int, most: int, rng: np.random.Generator) -> Array:
    """A mask of at most `most` sentences, drawn at random, from (language, sentence) token counts.

    A line that reaches `limit` may have been cut there, which would only make it look alike.
    """
    alike = np.flatnonzero((np.ptp(tokens, axis=0) <= TOKEN_SPREAD) & (tokens < limit).all(0))
    chosen = np.zeros(tokens.shape[1], bool)
    chosen[alike[np.argsort(rng.random(len(alike)))[:most]]] = True
    return chosen


def _check_enough(sentences: int) -> None:
    if sentences < MIN_MATCHED_LINES:
        raise UnavailableError(
            f"it needs {MIN_MATCHED_LINES} sentences whose translations are within {TOKEN_SPREAD} "
            f"tokens of each other, and the parallel corpus has {sentences}"
        )


def _reads(run: Run[TopologySettings]) -> list[Input]:
    return [Input(_CORPUS, lines=run.settings.parallel_sentences * len(run.settings.languages))]


PART = Part("translations", Translations, _translations, _reads)


class SameContent(Probe):
    def translations(self, measure: Measure) -> Rival:
        record, label = (
            self.record,
            Label("between translations", "of translations", "Translations"),
        )
        return self.rival(
            measure, label, self._found[measure.metric], record.tokens.size, self._shared
        )

    @property
    def record(self) -> Translations:
        record: Translations = self.case.need("translations")
        return record

    @property
    def _shared(self) -> list[str]:
        """The languages that the main sample is narrowed to, so that like is set beside like."""
        shared = [code for code in self.main.codes if code in self.record.languages]
        return shared if len(shared) > 1 else []

    @cached_property
    def _found(self) -> dict[str, tuple[Array, Permuted]]:
        languages, sentences = self.record.tokens.shape
        design = Crossed("translations", languages, sentences, self.topology.draws)
        return {
            metric: (design.separation(distances), design.test(distances))
            for metric, distances in zip(METRICS, self.record.distances, strict=True)
        }


def describe(same: SameContent, finding: Finding) -> None:
    sentence = "Between translations, the difference in loops is {} of that in the main sample"
    tell(finding, (sentence, [same.translations(measure) for measure in H1]))
    record = same.record
    means = zip(record.languages, record.tokens.mean(1), strict=True)
    lengths = names.listed([f"{mean:.1f} in {names.language(code)}" for code, mean in means])
    finding.notes.append(
        f"It reads {record.tokens.shape[1]:,} of the parallel corpus's {record.offered:,} "
        f"sentences. Their mean token counts are {lengths}; the main sample's is "
        f"{same.main.tokens.mean():.1f}."
    )
