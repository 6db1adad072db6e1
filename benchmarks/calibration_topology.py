"""False positives and coverage of the topology paper's probes, on seeded synthetic evidence."""

from collections.abc import Iterator
from functools import partial
from importlib import import_module

from replication.papers.attention_loops.probes.other_encoder import OtherEncoder
from replication.papers.attention_loops.probes.same_content import SameContent
from replication.papers.attention_loops.probes.training import Training
from replication.papers.attention_loops.sensitivity import Sensitivity

from benchmarks.calibration import TOPOLOGY_LINES, Scenario, Trial, _profile, rates, synthetic
from replication.papers.attention_loops.published import H1, MEASURES

made = import_module("support.topology_probes")


def probes(seed: int, effect: float) -> Iterator[Trial]:
    """The languages always differ by .03. `effect` is that of each rival, and of the blues."""
    knobs = {"lines": TOPOLOGY_LINES, "seed": seed}
    case = synthetic.case(
        "topology",
        _profile(seed),
        color=synthetic.contexts(language=0.03, **knobs),
        untrained=made.untrained(effect, **knobs),
        other_encoder=made.other_encoder(effect, **knobs),
        translations=made.translations(effect, 40, seed),
        blues=synthetic.blues(effect, 60, seed),
    )
    training, other, same, blues = map(
        case.shared, (Training, OtherEncoder, SameContent, Sensitivity)
    )
    for measure in H1:
        rivals = training.untrained(measure), other.loops(measure), same.translations(measure)
        for name, rival in zip(("untrained", "other encoder", "translations"), rivals, strict=True):
            yield f"S, {name}", measure, rival.s
            yield f"share, {name}", measure, rival.share
        if effect:  # without one, the lead's true value is not 0
            yield "lead over untrained", measure, rivals[0].lead
        yield "share, blues", measure, blues.share_of_yardstick(measure)
    for measure, test in zip(MEASURES, blues.at_equal_length, strict=True):
        yield "blues, within token count", measure, test


SCENARIOS = [
    Scenario("no effect", partial(probes, effect=0), 100, 0),
    Scenario("effect", partial(probes, effect=0.015), 100),
]

if __name__ == "__main__":
    for scenario in SCENARIOS:
        for name, found in rates(scenario.simulation, scenario.runs, scenario.truth).items():
            print(scenario.column, name, found, sep="; ")
