"""Setting the difference in loops between languages beside a rival's or a stand-in's.

Every S here is centred on shuffles that keep length fixed, so that length cannot stand in for
what is being asked about.
"""

from collections.abc import Sequence
from typing import NamedTuple

from replication._compute import Array
from replication.papers.attention_loops import names
from replication.papers.attention_loops.effects import TopologyAnalysis
from replication.papers.attention_loops.published import Measure
from replication.papers.attention_loops.sample import Languages
from replication.papers.attention_loops.settings import TopologySettings
from replication.stats.bootstrap import estimate_and_se, ratio
from replication.stats.effect import Effect, effect
from replication.stats.permutation import Permuted
from replication.suite.judging.case import Case
from replication.suite.judging.finding import Finding
from replication.suite.wording import span

SHARE = "share"  # the start of every share's key


class Label(NamedTuple):
    key: str  # completes "S …" in the keys of its effects, and so must not change
    name: str  # completes "Separation (S) …"
    short: str  # in the figure


class Rival(NamedTuple):
    measure: Measure
    label: Label
    own: Effect  # the S between languages, which is to be explained
    s: Effect
    lead: Effect  # the first less the second
    share: Effect  # the second over the first


class Probe:
    """The base of each probe's analysis."""

    def __init__(self, case: Case[TopologySettings]) -> None:
        self.case, self.topology = case, case.shared(TopologyAnalysis)

    @property
    def main(self) -> Languages:
        return self.topology.sample("color", "matched")

    def rival(
        self,
        measure: Measure,
        label: Label,
        found: tuple[Array, Permuted],
        lines: int | None = None,
        languages: Sequence[str] = (),
    ) -> Rival:
        """`found` is the rival's S and its test. `languages` narrows the S to explain."""
        (s, test), main = found, self.topology.among(languages, "matched")
        own, by = main.centred(measure), names.METRICS[measure.metric]
        lines = lines or len(main.language)
        return Rival(
            measure,
            label,
            self.topology.separation_within_length("color", measure)
            if main is self.main
            else self.topology.separation_among(languages, measure),
            effect(f"S {label.key}, beside {measure}", *estimate_and_se(s), lines, test).called(
                f"Separation (S) {label.name}, {by}"
            ),
            main.design.effect(f"S({measure}) − S {label.key}", own - s).called(
                f"Separation of languages by loops, minus that {label.name}, {by}"
            ),
            share(f"{label.key}, {measure}", s, own, lines).called(
                f"Separation {label.name}, as a share of that of languages by loops, {by}"
            ),
        )


def share(key: str, part: Array, whole: Array, lines: int) -> Effect:
    """Undefined unless the whole is clearly above 0: a ratio to noise has no honest interval."""
    key = f"{SHARE} {key}"
    if (effect(key, *estimate_and_se(whole)).low or 0) <= 0:
        return Effect(name=key, n=lines)
    return effect(key, *estimate_and_se(ratio(part, whole)), lines)


def tell(finding: Finding, *told: tuple[str, Sequence[Rival]]) -> None:
    """Show each rival, given for both metrics, and fill its share into the {} of its sentence."""
    for _, rivals in told:
        for each in rivals:
            _show(finding, each)
    finding.share = " ".join(dict.fromkeys(_sentence(*each) for each in told))
    finding.ours = "; ".join(
        f"{rivals[0].label.short}: S {span([each.s for each in rivals])}" for _, rivals in told
    )
    finding.ours += f"; the languages' loops: S {span([each.own for each in told[0][1]])}"


def _show(finding: Finding, rival: Rival) -> None:
    keys = [each.key for each in finding.effects]
    if rival.own.key not in keys:
        finding.show(rival.own)
    drawn = rival.label.short if rival.measure.metric == "wasserstein" else None
    if rival.s.key in keys:  # it is the rule's own part
        at = keys.index(rival.s.key)
        finding.effects[at] = finding.effects[at].model_copy(update={"rival": drawn})
    else:
        finding.show(rival.s, rival=drawn)
    finding.show(rival.share)


def _sentence(template: str, rivals: Sequence[Rival]) -> str:
    known = [each for each in rivals if each.share.estimate is not None]
    if not known:
        return (
            "No share can be given: the languages do not clearly differ in loops to begin with "
            f"(S {span([each.own for each in rivals])})."
            if any((each.own.low or 0) <= 0 for each in rivals)
            else f"No share can be given: the separation {rivals[0].label.name} is undefined."
        )
    first, *others = known
    metrics = [
        names.METRICS[first.measure.metric],
        *(
            f"{names.percent_with_interval(x.share)} by {names.METRICS[x.measure.metric]}"
            for x in others
        ),
    ]
    return (
        f"{template.replace('{}', names.percent_with_interval(first.share))} "
        f"({'; '.join(metrics)})."
    )
