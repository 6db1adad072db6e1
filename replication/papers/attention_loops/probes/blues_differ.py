"""Do the two Russian blues differ under a sensitive test? It needs no evidence of its own."""

from replication.errors import UnavailableError
from replication.papers.attention_loops import names
from replication.papers.attention_loops.blues import BluesAnalysis
from replication.papers.attention_loops.published import H1, MEASURES
from replication.papers.attention_loops.sensitivity import Sensitivity, differing
from replication.stats.effect import ALPHA, Effect
from replication.suite.judging.finding import Finding
from replication.suite.wording import span, zs


def measures_that_differ(sensitivity: Sensitivity) -> Effect:
    tests = sensitivity.at_equal_length
    if any(len(tests) * (each.smallest_p or 1) > ALPHA for each in tests):
        raise UnavailableError(
            "its tests cannot reach .05 once corrected; it needs more permutations"
        )
    if all(each.p is None for each in tests):
        raise UnavailableError("the blues' distances are undefined")
    count = Effect(name="measures that differ", estimate=len(differing(tests)), n=tests[0].n)
    return count.called(f"Measures, of {len(tests)}, in which the blues differ at equal length")


def describe(sensitivity: Sensitivity, blues: BluesAnalysis, finding: Finding) -> None:
    tests, held = sensitivity.at_equal_length, sensitivity.at_equal_pieces
    for each in tests + held:
        finding.show(each)
    count = f"{len(differing(tests))} of {len(tests)} measures"
    finding.ours = (
        f"they differ in {count}; in loops (H1), S "
        f"{span([x for x, measure in zip(tests, MEASURES, strict=True) if measure in H1])}"
    )
    sample = blues.both[0]
    pieces = [
        f"{sample.target_pieces[sample.lemmas == x].mean():.1f} for {x}" for x in blues.lemmas
    ]
    finding.share = (
        f"Among lines of equal length, the two blues differ in {count} (z {zs(tests)}), and in "
        f"{len(differing(held))} with the word's own number of pieces held too (z {zs(held)})."
    )
    ranks = [
        f"{finding.show(sensitivity.rank(measure)).estimate or '–'}".removesuffix(".0")
        for measure in H1
    ]
    finding.notes += [
        f"The mean number of pieces is {names.listed(pieces)}. Holding it fixed leaves fewer lines "
        "to shuffle, so it weakens the test and shrinks S even where the words do differ.",
        "Among all pairs of Russian words, with 1 the most separated in loops, the blues rank "
        f"{ranks[0]} by Wasserstein distance and {ranks[1]} by bottleneck distance.",
    ]


def size(sensitivity: Sensitivity, finding: Finding) -> None:
    first, second = (finding.show(sensitivity.share_of_yardstick(measure)) for measure in H1)
    if first.estimate is not None:
        finding.share += (
            f" In loops their gap is {names.percent_with_interval(first)} of that between English "
            f"and Spanish (Wasserstein distance; {names.percent_with_interval(second)} by "
            "bottleneck distance)."
        )
