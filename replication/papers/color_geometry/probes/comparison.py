"""An effect to be explained, set beside the same effect with one thing changed."""

from replication._compute import Array
from replication.papers.color_geometry.phrases import hits, percent, percent_interval
from replication.papers.color_geometry.probes.records import Reading, Rival, Sampled, Terms
from replication.stats.effect import Effect
from replication.stats.shares import resampled, share
from replication.suite.judging import rules
from replication.suite.judging.finding import Finding, half
from replication.suite.wording import listed, number, span

SHARE = "the second Δ as a share of the first"  # the key by which "What it shows" finds it
# How a caveat ends when a sterner version of a probe gets another answer.
LEAVES_UNCLEAR, CHANGES_ANSWER = "leave the answer unclear.", "change the answer."


class Comparison:
    """Both arrays hold Δ and then the same resamples of it. A label completes "Δ …"."""

    def __init__(self, explained: Array, other: Array, lines: int, first: str, second: str) -> None:
        self._explained, self._other, self._lines = explained, other, lines
        self._first, self._second = first, second

    def explained(self) -> Effect:
        return resampled(f"Δ {self._first}", self._explained, self._lines)

    def other(self) -> Effect:
        return resampled(f"Δ {self._second}", self._other, self._lines)

    def lost(self) -> Effect:
        name = f"Δ {self._first}, minus Δ {self._second}"
        return resampled(name, self._explained - self._other, self._lines)

    def share(self) -> Effect:
        found = share(SHARE, self._other, self._explained, self._lines)
        return found.called(f"Δ {self._second}, as a share of Δ {self._first}")

    def tell(self, finding: Finding, sentence: str, rival: str | None = None) -> None:
        """`sentence` has braces where the share goes, and `rival` labels the other Δ's mark."""
        explained, other = finding.show(self.explained()), self.other()
        if other.key != finding.parts[0].key:
            finding.show(other, rival=rival)
        elif rival:  # it is the rule's own part, and no key may stand twice
            finding.show(other.model_copy(update={"key": f"{other.key}, drawn"}), rival=rival)
        finding.ours = f"Δ {span([explained])} {self._first}; {span([other])} {self._second}"
        if (part := finding.show(self.share())).estimate is None:
            finding.share = f"There is no clear effect to take a share of: {finding.ours}."
        else:
            finding.share = f"{sentence.format(percent(part.estimate))}{percent_interval(part)}."


class RivalComparison(Comparison):
    """The run's encoders and a rival, by the paper's Δ. `disjoint` is the same on split lines."""

    def __init__(self, data: Rival, label: str) -> None:
        own, rival, first = data.own, data.rival, "of the run's encoders"
        super().__init__(own.shared.advantage, rival.shared.advantage, data.size, first, label)
        halves = (f"{each} on disjoint halves" for each in (first, label))
        self.data = data
        self.disjoint = Comparison(
            own.disjoint.advantage, rival.disjoint.advantage, data.size, *halves
        )

    def tell_more(self, finding: Finding, disjoint: Effect) -> None:
        """`disjoint` is the rule's effect with no line shared between the two RDMs of a pair."""
        data, label = self.data, self._second
        show_terms(finding, data.rival.shared, label, data.size)
        finding.show(
            resampled(
                f"RDMs whose language is named, {label}",
                data.rival.language_hits,
                data.size,
                bounds=(0, len(data.rival.rdms)),
            )
        )
        finding.notes += [
            f"{label.capitalize()}: {self._hits(data.rival)}.",
            f"The run's encoders, on the same lines: {self._hits(data.own)}.",
        ]
        finding.show(disjoint)
        both = [number(x.estimate) for x in (self.disjoint.explained(), self.disjoint.other())]
        told = (
            f"On disjoint halves of the lines, Δ {self._first} is {both[0]}, and {both[1]} {label}"
        )
        tell_if_otherwise(finding, disjoint, half(self.disjoint.explained()), told)
        tell_lines(finding, data, "on both sides")

    def _hits(self, reading: Reading) -> str:
        shape = len(reading.rdms), len(self.data.languages), len(reading.encoders)
        return hits(reading.language_hits[0], reading.encoder_hits[0], *shape)


def show_terms(finding: Finding, terms: Terms, label: str, lines: int) -> list[Effect]:
    named = {"within a language": terms.same_language, "between languages": terms.other_language}
    return [finding.show(resampled(f"ρ {x}, {label}", each, lines)) for x, each in named.items()]


def tell_if_otherwise(finding: Finding, effect: Effect, floor: float, told: str) -> None:
    """A caveat if this sterner version of the probe's effect would get another answer."""
    if (verdict := rules.against_floor(effect, floor)) == finding.verdict:
        finding.notes.append(f"{told}, which gives the same answer.")
    else:
        outcome = LEAVES_UNCLEAR if verdict == "INCONCLUSIVE" else CHANGES_ANSWER
        finding.caveats.append(f"{told}, which would {outcome}")


def tell_lines(finding: Finding, data: Sampled, how: str) -> None:
    sizes = [size for each in data.lines for size in each]
    counted = " to ".join(f"{size:,}" for size in sorted({min(sizes), max(sizes)}))
    finding.notes.append(f"It uses {counted} lines a word, {how}, in {listed(data.languages)}.")
    finding.notes += data.left_out
