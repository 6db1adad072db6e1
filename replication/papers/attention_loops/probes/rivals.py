"""Effects for the questions that the papers leave open.

Every S here is on length-matched lines and centred on shuffles within token count, so that
length cannot stand in for what is being asked about.
"""

from functools import cached_property

import numpy as np
from scipy.spatial.distance import pdist

from replication._compute import Array
from replication.corpus.kwic import Line
from replication.errors import UnavailableError
from replication.interface.labels import WordLabel
from replication.interface.lines import Lines
from replication.papers.attention_loops.effects import TopologyAnalysis
from replication.papers.attention_loops.published import Cell
from replication.papers.attention_loops.records import Contexts, Entropy
from replication.papers.attention_loops.sample import Languages
from replication.papers.attention_loops.settings import TopologySettings
from replication.papers.attention_loops.study import TopologyStudy
from replication.stats.distances import Distances
from replication.stats.effect import Effect
from replication.stats.permutation import Permuted
from replication.stats.seeds import generator
from replication.suite.computing.run import Run
from replication.suite.judging.case import Case
from replication.suite.paper import Input, Part


def _shuffled(run: Run[TopologySettings]) -> Contexts:
    """The matched lines with their words in random order."""
    study, rng = run.shared(TopologyStudy), generator(run.seed, "word order")
    selection = study.selection()
    rows, texts = selection.matched_rows(), [line.text for line in selection.lines]
    shuffled = [Line(" ".join(rng.permutation(texts[at].split())), 0, 0) for at in rows]
    lines = Lines({WordLabel(language="", concept="", lemma=""): shuffled})
    return selection.contexts(rows, study.distances(lines, "shuffled words"))


def _entropy(run: Run[TopologySettings]) -> Entropy:
    study = run.shared(TopologyStudy)
    selection = study.selection()
    by_head = study.diagrams(selection.lines).stored.entropy()
    return Entropy(by_head=by_head[selection.matched_rows()])


def _genre(run: Run[TopologySettings]) -> list[Contexts]:
    """For each language of the second corpus, both corpora's lines, as if of two languages."""
    study, found = run.shared(TopologyStudy), []
    for language in study.languages:
        if run.has_text(language, "second_corpus"):
            second = run.mine([language], corpus="second_corpus", record=False)
            renamed = {"language": f"{language} (second corpus)"}
            others = {w.model_copy(update=renamed): x for w, x in second.by_word.items()}
            selection = study.select(Lines(run.mine([language], record=False).by_word | others))
            found.append(study.measured(selection, "two corpora", selection.matched_rows()))
            run.record(study.select(second).lines, "second_corpus")
    if not found:
        raise UnavailableError("the two corpora have no language in common")
    return found


PARTS = [
    Part("shuffled", Contexts, _shuffled, lambda _: [Input(note="with their words shuffled")]),
    Part("entropy", Entropy, _entropy),
    Part("genre", list[Contexts], _genre, lambda _: [Input(), Input("second_corpus")]),
]


class Rivals:
    def __init__(self, case: Case[TopologySettings]) -> None:
        self._topology, self._case = case.shared(TopologyAnalysis), case

    def shuffled(self, cell: Cell) -> tuple[Effect, Effect]:
        """What shuffling the words takes from S, and what it leaves."""
        left, test = self._topology.sample("shuffled", "matched").within_length(cell)
        return self._against(cell, "with the words shuffled", left, test)

    def components(self, cell: Cell) -> tuple[Effect, Effect]:
        return self._against(cell, "in H0", *self._color.within_length(Cell(cell.metric, 0)))

    def entropy(self, cell: Cell) -> tuple[Effect, Effect]:
        return self._against(cell, "in attention entropy", *self._entropy)

    def genre(self, cell: Cell) -> list[tuple[Effect, Effect]]:
        effects = []
        for contexts in self._case.need("genre"):
            language = contexts.words[0].language
            sample = Languages(f"genre {language}", contexts, True, self._topology.draws)
            where = f"between two corpora of {language}"
            effects.append(self._against(cell, where, *sample.within_length(cell), sample))
        return effects

    @property
    def _color(self) -> Languages:
        return self._topology.sample("color", "matched")

    @cached_property
    def _entropy(self) -> tuple[Array, Permuted]:
        """Like the topological distances, a mean over heads of a distance within each."""
        by_head = self._case.need("entropy").by_head.astype(np.float64)
        if len(by_head) != len(self._color.language):
            raise ValueError("the entropies are not those of the matched colour lines")
        return self._color.against_length(Distances(pdist(by_head, "cityblock") / by_head.shape[1]))

    def _against(
        self, cell: Cell, other: str, s: Array, test: Permuted, sample: Languages | None = None
    ) -> tuple[Effect, Effect]:
        lead = self._color.within_length(cell)[0] - s
        return (
            self._color.design.effect(f"S({cell}) − S {other}", lead),
            (sample or self._color).design.effect(f"S {other}, beside {cell}", s, test),
        )
