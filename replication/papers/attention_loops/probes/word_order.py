"""Does the difference in loops depend on word order?"""

from replication.corpus.kwic import Line
from replication.interface.labels import WordLabel
from replication.interface.lines import Lines
from replication.papers.attention_loops import names
from replication.papers.attention_loops.probes.rivals import Label, Probe, Rival, share, tell
from replication.papers.attention_loops.published import H1, Measure
from replication.papers.attention_loops.records import Contexts
from replication.papers.attention_loops.settings import TopologySettings
from replication.papers.attention_loops.study import TopologyStudy
from replication.stats.effect import Effect
from replication.stats.seeds import generator
from replication.suite.computing.run import Run
from replication.suite.judging.finding import Finding
from replication.suite.paper import Input, Part


def _shuffled(run: Run[TopologySettings]) -> Contexts:
    """The matched lines with their words in random order."""
    study, rng = run.shared(TopologyStudy), generator(run.seed, "word order")
    selection = study.selection()
    rows, texts = selection.matched_rows(), [line.text for line in selection.lines]
    shuffled = [Line(" ".join(rng.permutation(texts[at].split())), 0, 0) for at in rows]
    lines = Lines({WordLabel(language="", concept="", lemma=""): shuffled})
    return selection.contexts(rows, study.distances(lines, "shuffled words"))


PART = Part("shuffled", Contexts, _shuffled, lambda _: [Input(note="with their words shuffled")])


class WordOrder(Probe):
    def shuffled(self, measure: Measure) -> Rival:
        label = Label("with the words shuffled", "with the words shuffled", "Words shuffled")
        return self.rival(
            measure, label, self.topology.sample("shuffled", "matched").within_length(measure)
        )

    def kept_beta(self, measure: Measure) -> Effect:
        """The same share, measured by the regression that the paper's claim rests on."""
        real, shuffled = (
            self.topology.sample(x, "matched").beta(measure) for x in ("color", "shuffled")
        )
        kept = share(
            f"of β with the words shuffled, {measure}", shuffled, real, len(self.main.language)
        )
        return kept.called(
            "Share of the language coefficient (β) left with the words shuffled, "
            f"{names.METRICS[measure.metric]}"
        )


def describe(order: WordOrder, finding: Finding) -> None:
    sentence = "With the words of each line shuffled, {} of the difference in loops remains"
    tell(finding, (sentence, [order.shuffled(measure) for measure in H1]))
    kept = [finding.show(order.kept_beta(measure)) for measure in H1]
    if all(each.estimate is not None for each in kept):
        shares = " and ".join(map(names.percent_with_interval, kept))
        finding.share += f" Measured by the regression coefficient β, the shares are {shares}."
