"""The topology paper's probes and checks, and what its headline claims are said to show."""

import numpy as np
import pytest
from scipy.spatial.distance import pdist
from support import drawn
from support import synthetic as make
from support import topology_probes as more
from support.judged import report_of, result

from replication.papers.attention_loops import shows
from replication.papers.attention_loops.effects import WITHIN_LENGTH
from replication.papers.attention_loops.probes.same_content import alike_in_length
from replication.papers.attention_loops.side_checks import NEEDS_MATCHING
from replication.stats.design import Crossed, Draws

LOOPS, BLUES = "topology.h1-survives-controls", "topology.blues-dont-split"


def test_translations_are_compared_only_across_sentences():
    # Two languages lie 1 apart and three sentences at 0, 2 and 4. Different sentences are 8/3
    # apart on average within a language, and 1 more between languages.
    points = [(language, sentence) for language in (0, 1) for sentence in (0, 2, 4)]
    design = Crossed("test", 2, 3, Draws(0, 99, 20))
    assert design.separation(pdist(points, "cityblock"))[0] == pytest.approx(3 / 8)


def test_only_whole_sentences_of_like_length_are_read():
    tokens = np.array([[10, 10, 64, np.nan, 20], [12, 13, 64, 9, 20]])
    rng = np.random.default_rng(0)
    assert alike_in_length(tokens, 64, 9, rng).tolist() == [True, False, False, False, True]
    assert alike_in_length(tokens, 64, 1, rng).sum() == 1


def test_a_share_is_given_only_of_a_clear_effect():
    name, half = "probe.loops-need-training", more.untrained(0.015)
    found = result(name, color=make.contexts(language=0.03), topology_untrained=half)
    share = found.effect("share with random weights, Wasserstein H1")
    assert share.estimate == pytest.approx(0.5, abs=0.15) and f"{share.estimate:.0%}" in found.share
    found = result(name, color=make.contexts(language=-0.01), topology_untrained=half)
    assert found.share.startswith("No share can be given")


def shown(language, blues):
    color = make.contexts(language=language, lines=10)
    evidence = make.evidence(
        color=color,
        adjective=make.contexts("adjective", language=language, lines=10),
        blues=make.blues(blues, lines=60),
        topology_untrained=more.untrained(0, lines=10),
        shuffled=make.shuffled(0.04, lines=10),
        entropy=make.entropy(color),
    )
    report = report_of(evidence, "topology and (headline or probe)", robustness=True)
    for each in report.results:
        assert each.verdict != "ERROR", each.reason
        assert len({effect.key for effect in each.effects}) == len(each.effects)
    rivals = [effect.rival for each in report.results for effect in each.effects if effect.rival]
    assert len(set(rivals)) == len(rivals) and "Three languages" in rivals
    return {claim.id: claim.shows for claim in report.claims}


def test_what_it_shows_follows_the_numbers():
    found = shown(0.03, 0.012)
    survives, falls, still_open = found[LOOPS]
    assert "needs a trained network" in survives and "word order" in falls
    assert "translations (not run)" in still_open
    assert "separates them in 4 of 4" in found[BLUES][1]

    found = shown(-0.01, 0)
    assert "not found" in found[LOOPS][0] and "trained" not in " ".join(found[LOOPS])
    assert "does not separate them" in found[BLUES][1]


def test_what_it_shows_says_when_the_lines_must_be_matched():
    for caveats in ([], [f"{NEEDS_MATCHING}: on all lines it is lost."]):
        claim = drawn.result(LOOPS, caveats=caveats)
        assert ("first matched for length" in shows.loops(claim, {})[0]) == bool(caveats)


@pytest.mark.parametrize(("verdict", "said"), [("YES", "holds"), ("NO", "is much smaller")])
def test_with_every_probe_answered_nothing_is_called_open(verdict, said):
    claim = drawn.result(LOOPS, effects=[drawn.part(f"{WITHIN_LENGTH} H1")])
    probes = "loops-need-training", "loops-other-encoder", "same-content", "word-order", "loops"
    answered = drawn.result(verdict=verdict, effects=[drawn.part("share", 0.4)])
    results = {f"probe.{name}": answered for name in (*probes, "language-not-genre")}
    _, second = shows.loops(claim, results)
    assert f"{said} between translations (40% as large there)" in second and "open" not in second
