"""NOT RUN, ERROR, caveats, departures, robustness and exit statuses."""

import numpy as np
import pytest
from support import judged
from support import synthetic as make
from support.judged import report_of, result

from replication.errors import InputError
from replication.papers.color_geometry.effects import GeometryAnalysis, GridAnalysis
from replication.suite.evidence.records import Variant
from replication.suite.judging.results import exit_status
from replication.suite.judging.robustness import sentence
from replication.suite.schema import VariantResult

HEADLINE = "geometry.language-over-encoder"


def test_all_are_judged_with_the_headline_claims_first():
    report = judged.report()
    assert [claim.headline for claim in report.claims] == [True] * 4 + [False] * 15
    assert not {"ERROR", "NOT RUN"} & {claim.verdict for claim in report.claims}
    assert all(report.exhibits.values())
    assert [probe.id for probe in report.probes if probe.verdict == "NOT RUN"] == [
        *("probe.needs-training", "probe.needs-context", "probe.needs-encoder"),
        *("probe.across-genres", "probe.other-encoders", "probe.own-rdm"),
        "probe.language-not-genre",
        "probe.loops-need-training",
        "probe.loops-other-encoder",
        "probe.same-content",
    ]


def test_a_missing_input_is_not_run_with_its_reason():
    found = result(HEADLINE, unavailable={"geometry": "no network"})
    assert (found.verdict, found.reason, found.effects) == ("NOT RUN", "no network", [])


def test_a_design_that_cannot_reach_alpha_is_not_run():
    small = make.geometry(languages=("en", "ru", "es"), encoders=("mbert", "xlmr-base"))
    found = result(HEADLINE, geometry=small)
    assert found.verdict == "NOT RUN"
    assert "cannot give a p below .17" in found.reason


def test_a_crash_is_an_error_and_no_verdict(monkeypatch):
    assert result(HEADLINE, crashed={"geometry": "KeyError: 1"}).verdict == "ERROR"
    monkeypatch.setattr(GeometryAnalysis, "same_language", lambda self: 1 / 0)
    found = result(HEADLINE, geometry=make.geometry())
    assert (found.verdict, found.effects) == ("ERROR", [])
    assert "ZeroDivisionError" in found.reason


def test_a_constant_rdm_passes_nothing():
    data = make.geometry()
    constant = data.model_copy(update={"rdms": np.ones_like(data.rdms)})
    report = report_of(make.evidence(geometry=constant), "over-encoder or prototype or pattern")
    assert {claim.verdict for claim in report.claims} == {"INCONCLUSIVE"}
    assert all(part.p is None for claim in report.claims for part in claim.parts)


def test_a_smaller_grid_is_set_against_the_same_published_cells():
    three = make.geometry(encoders=("mbert", "xlmr-base", "xlmr-large"))
    found = result(HEADLINE, make.settings(geometry={"encoders": three.encoders}), geometry=three)
    assert found.published.startswith("ρ .495 for the same language, .231 for the same encoder")
    assert "has: ρ .590 for the same language, .212 for the same encoder" in found.published
    assert any("The paper has mbert" in text for text in found.departures)
    assert "17 of 18" in result("geometry.language-prototype", geometry=three).published


def test_shared_sampling_noise_earns_a_caveat():
    assert "different lines" not in " ".join(result(HEADLINE, geometry=make.geometry()).caveats)
    found = result(HEADLINE, geometry=make.geometry(language=0, noise=30, same_lines=0.9))
    assert found.verdict == "PASS"
    assert "read different lines" in " ".join(found.caveats)


@pytest.mark.parametrize(("h0", "caveats"), [(0, 0), (0.015, 1)])
def test_an_h0_effect_hidden_by_the_free_null_earns_a_caveat(h0, caveats):
    found = result("topology.length-control", color=make.contexts(language=(h0, 0.015)))
    assert found.verdict == "PASS"
    assert sum("not special to loops" in caveat for caveat in found.caveats) == caveats


@pytest.mark.parametrize(("h0", "caveats"), [(0.01, 0), (0.3, 1)])
def test_a_large_h0_excess_earns_a_caveat(h0, caveats):
    color = make.contexts(language=(h0, 0.015), length=0)
    assert len(result("topology.small-effect", color=color).caveats) == caveats


def test_the_blues_are_told_with_their_positive_control():
    found = result("topology.blues-dont-split", color=make.contexts(), blues=make.blues(0.008))
    assert found.verdict == "PASS"
    assert "separates no pair" in found.caveats[0]
    assert "the blues do differ" in found.caveats[1]
    split = result("topology.blues-dont-split", color=make.contexts(blues=0.2), blues=make.blues())
    assert sum("of 66 Russian pairs" in x and "blues rank 1." in x for x in split.notes) == 4


def test_departures_name_the_corpus_and_every_changed_setting():
    profile = make.settings(topology={"corpus": "web/", "cutoff": 0.0})
    text = " ".join(result("topology.fertility", profile, color=make.contexts()).departures)
    for told in ("web/, not Leipzig news", "genre", "cutoff is 0.0, not 0.001", "399, not 10000"):
        assert told in text


def variant(label, **knobs):
    data = make.geometry(headline_only=True, **knobs)
    named = {"group": "method", "label": label, "claims": [HEADLINE]}
    if len(data.encoders) < 2:
        return Variant(**named, unavailable="it needs two encoders")
    analysis = GridAnalysis(data, 0, 399)
    effects = {"advantage()": analysis.advantage(), "same_language()": analysis.same_language()}
    return Variant(
        **named, effects=effects, context={"cells": data.cells, "families": data.families}
    )


def test_a_crash_in_a_variant_is_named_and_leaves_the_verdict():
    crashed = Variant(group="method", label="all is lost", claims=[HEADLINE], crashed="KeyError: 1")
    found = result(HEADLINE, geometry=make.geometry(), geometry_variants=[variant("fine"), crashed])
    assert found.verdict == "PASS" and "all is lost" in found.robustness.sentence
    assert [each.verdict for each in found.robustness.variants] == ["PASS", "ERROR"]
    found = result(HEADLINE, geometry=make.geometry(), crashed={"geometry_variants": "KeyError: 2"})
    assert found.verdict == "PASS" and "KeyError: 2" in " ".join(found.notes)


def test_a_recorded_effect_under_another_key_is_an_error():
    odd = variant("fine")
    odd.effects["renamed()"] = odd.effects.pop("advantage()")
    found = result(HEADLINE, geometry=make.geometry(), geometry_variants=[odd])
    assert found.verdict == "ERROR" and "advantage()" in found.reason


def test_variants_are_judged_by_the_claims_own_rule_and_leave_its_verdict():
    variants = [
        variant("all is well"),
        variant("the effect is gone", language=0, encoder=1),
        variant("one encoder is left", encoders=("mbert",)),
    ]
    found = result(HEADLINE, geometry=make.geometry(), geometry_variants=variants)
    assert found.verdict == "PASS"
    assert found.robustness.sentence == (
        "Holds in full for 0 of 1 kind of choice (method: 1 of 2). "
        "It does not hold when the effect is gone. 1 variant could not run."
    )


def test_the_sentence_names_a_run_of_layers_once():
    results = [
        VariantResult(
            group="layer",
            label=f"the layer is {layer} of 9",
            verdict="PASS" if layer in (4, 5, 6) else "INCONCLUSIVE" if layer == 7 else "FAIL",
            reason="",
            effects=[],
        )
        for layer in range(10)
    ]
    assert sentence(results) == (
        "Holds in full for 0 of 1 kind of choice (layer: 3 of 10). "
        "It does not hold when the layer is 0 to 3, 8 or 9 of 9. "
        "It is inconclusive when the layer is 7 of 9."
    )


@pytest.mark.parametrize(
    ("verdicts", "model_written", "lenient", "strict"),
    [
        (["PASS", "PASS"], False, 0, 0),
        (["PASS", "INCONCLUSIVE"], False, 0, 1),
        (["PASS", "NOT RUN"], False, 0, 1),
        (["PASS", "FAIL"], False, 1, 1),
        (["PASS", "FAIL"], True, 0, 1),
        (["FAIL", "ERROR"], False, 3, 3),
        (["NOT RUN", "NOT RUN"], False, 3, 3),
    ],
)
def test_exit_status(verdicts, model_written, lenient, strict):
    report = judged.report()
    claims = [
        report.claims[0].model_copy(update={"verdict": each, "model_written": model_written})
        for each in verdicts
    ]
    probes = [report.probes[0].model_copy(update={"verdict": each}) for each in ("NO", "ERROR")]
    report = report.model_copy(update={"claims": claims, "probes": probes})
    assert (exit_status(report), exit_status(report, strict=True)) == (lenient, strict)


@pytest.mark.parametrize("keywords", ["no-such-claim", "and and"])
def test_a_selection_of_nothing_is_refused(keywords):
    with pytest.raises(InputError, match="selects no claim"):
        report_of(make.evidence(), keywords)
