"""NOT RUN, ERROR, caveats, departures, robustness and exit statuses."""

from types import SimpleNamespace

import numpy as np
import pytest
from support import judged
from support import synthetic as make
from support.judged import report_of, result

from replication._storage.cache import Cache
from replication.authoring import Part, Run, Variant
from replication.errors import InputError
from replication.rsa.analysis import Grid
from replication.suite.evidence import RecordedVariant
from replication.suite.judging.plugin import select
from replication.suite.judging.results import exit_status
from replication.suite.judging.variants import compute_variants
from replication.suite.paper import papers

HEADLINE = "geometry.language-over-encoder"


def test_all_are_judged_with_the_headline_claims_first():
    report = judged.report()
    assert [claim.headline for claim in report.claims] == [True] * 4 + [False] * 15
    assert not {"ERROR", "NOT RUN"} & {claim.verdict for claim in report.claims}


def test_a_missing_input_is_not_run_with_its_reason():
    found = result(HEADLINE, unavailable={"geometry": "no network"})
    assert (found.verdict, found.reason, found.effects) == ("NOT RUN", "no network", [])


def test_a_design_that_cannot_reach_alpha_is_not_run_nor_are_its_restatements():
    small = make.geometry(languages=("en", "ru", "es"), encoders=("mbert", "xlmr-base"))
    report = report_of(
        make.evidence(geometry=small), "over-encoder or prototype or term or samples"
    )
    assert [x.verdict for x in report.claims] == ["NOT RUN"] * 4
    for told in (
        "cannot give a p below .17",
        "3 languages, and with 2 encoders needs 4",
        "(Δ)” is .",
    ):
        assert all(told in x.reason and "permutations" not in x.reason for x in report.claims)


def test_too_few_permutations_are_named_as_the_cause():
    found = result(HEADLINE, make.settings(permutations=9), geometry=make.geometry())
    assert found.verdict == "NOT RUN" and "permutations to 19 or more" in found.reason


def test_an_inconclusive_claim_names_its_scarcest_word_and_the_setting():
    found = result("topology.blues-dont-split", color=make.contexts(), blues=make.blues(0.012, 5))
    assert found.verdict == "INCONCLUSIVE"
    for text in (found.reason, found.shows[0]):
        assert "синий, has only 5 of" in text and "mined_per_word" in text


def test_a_crash_is_an_error_and_no_verdict(monkeypatch):
    assert result(HEADLINE, crashed={"geometry": "KeyError: 1"}).verdict == "ERROR"
    monkeypatch.setattr(Grid, "same_language", property(lambda self: 1 / 0))
    found = result(HEADLINE, geometry=make.geometry())
    assert (found.verdict, found.effects) == ("ERROR", [])
    assert "ZeroDivisionError" in found.reason


def test_a_claim_that_crashes_late_is_not_compared_with_the_paper(monkeypatch):
    monkeypatch.setattr(Grid, "reliability", property(lambda self: 1 / 0))
    found = result(HEADLINE, geometry=make.geometry(encoders=("mbert", "xlmr-base", "mine")))
    assert (found.verdict, found.size) == ("ERROR", "")


def test_a_constant_rdm_passes_nothing():
    data = make.geometry()
    constant = data.model_copy(update={"rdms": np.ones_like(data.rdms)})
    report = report_of(make.evidence(geometry=constant), "over-encoder or prototype or pattern")
    assert {claim.verdict for claim in report.claims} == {"INCONCLUSIVE"}
    assert all(part.p is None for claim in report.claims for part in claim.parts)


def test_a_smaller_grid_is_set_against_the_same_published_cells():
    three = make.geometry(encoders=("mbert", "xlmr-base", "xlmr-large"))
    found = result(HEADLINE, make.settings(geometry={"encoders": three.encoders}), geometry=three)
    assert (found.published, found.recomputed) == (
        "ρ .495 vs .231; Δ .263",
        "ρ .590 vs .212; Δ .379",
    )
    assert any("The paper has mbert" in text for text in found.departures)
    assert "17 (+14)," in result("geometry.language-prototype", geometry=three).recomputed


def test_shared_sampling_noise_earns_a_caveat():
    assert "shared-lines" not in result(HEADLINE, geometry=make.geometry()).caveat_codes
    found = result(HEADLINE, geometry=make.geometry(language=0, noise=30, same_lines=0.9))
    assert found.verdict == "PASS"
    assert "shared-lines" in found.caveat_codes


@pytest.mark.parametrize(("h0", "caveats"), [(0, 0), (0.02, 1)])
def test_components_that_tell_languages_apart_as_well_as_loops_earn_a_caveat(h0, caveats):
    found = result("topology.length-control", color=make.contexts(language=(h0, 0.015)))
    assert found.verdict == "PASS"
    assert found.caveat_codes.count("components") == caveats


@pytest.mark.parametrize(("h0", "caveats"), [(0.01, 0), (0.3, 1)])
def test_a_large_h0_excess_earns_a_caveat(h0, caveats):
    color = make.contexts(language=(h0, 0.015), length=0)
    assert len(result("topology.small-effect", color=color).caveats) == caveats


def test_the_blues_are_told_with_their_positive_control():
    found = result("topology.blues-dont-split", color=make.contexts(), blues=make.blues(0.008))
    assert found.verdict == "PASS"
    assert found.caveat_codes[:3] == ["blind", "differ", "differ-at-equal-length"]
    split = result("topology.blues-dont-split", color=make.contexts(blues=0.2), blues=make.blues())
    assert sum("of 66 Russian pairs" in x and "blues rank 1." in x for x in split.notes) == 4


def test_departures_name_the_corpus_and_every_changed_setting():
    profile = make.settings(topology={"corpus": "web/", "cutoff": 0.0})
    text = " ".join(result("topology.fertility", profile, color=make.contexts()).departures)
    for told in ("web/, not Leipzig news", "genre", "cutoff is 0.0, not 0.001", "399, not 10000"):
        assert told in text


def variant(label, **knobs):
    return make.variant(label, [HEADLINE], make.geometry(headline_only=True, **knobs))


def test_variants_are_judged_by_the_claims_own_rule_and_leave_its_verdict():
    named = {"group": "method", "claims": [HEADLINE]}
    gone = variant("the effect is gone", language=0, encoder=1)
    variants = [
        variant("all is well"),
        gone,
        gone.model_copy(update={"context": {"floors": dict.fromkeys(gone.effects, 1e-9)}}),
        RecordedVariant(**named, label="one encoder is left", unavailable="it needs two"),
        RecordedVariant(**named, label="all is lost", crashed="KeyError: 1"),
    ]
    found = result(HEADLINE, geometry=make.geometry(), geometry_variants=variants)
    each = found.robustness.variants
    assert [x.verdict for x in each] == ["PASS", "FAIL", "FAIL", "NOT RUN", "ERROR"]
    assert (each[1].effects[0].floor, each[2].effects[0].floor) == (found.parts[0].floor, 1e-9)
    assert found.verdict == "PASS" and "variants" in found.caveat_codes
    assert each[3].reason == "it needs two" and "effect is gone" in found.robustness.sentence
    found = result(HEADLINE, geometry=make.geometry(), crashed={"geometry_variants": "KeyError: 2"})
    assert found.verdict == "PASS" and "KeyError: 2" in " ".join(found.notes)


def test_bad_input_in_a_variant_costs_that_variant_alone(monkeypatch, tmp_path):
    def grid(run):
        if run.settings.window == 3:
            raise InputError("no line is left.")
        return make.geometry(headline_only=True)

    paper, profile = papers()["geometry"], make.settings()
    declared = [Variant(str(size), "", {"window": size}) for size in (0, 3, 5)]
    monkeypatch.setattr(paper, "variants", lambda _: declared)
    monkeypatch.setitem(paper.parts_by_name, "grid", Part("grid", None, grid))
    run = Run(SimpleNamespace(cache=Cache(tmp_path)), profile, "geometry")
    refused, empty, whole = compute_variants(run, select(lambda x: x.id == HEADLINE, ""))
    assert "window = 0" in refused.unavailable and empty.unavailable == "no line is left"
    assert len(whole.effects) == 2 and not (refused.crashed or empty.crashed)


def test_a_headline_that_no_variant_bears_on_says_nothing_of_them():
    other = RecordedVariant(group="method", label="", claims=["geometry.language-prototype"])
    assert result(HEADLINE, geometry=make.geometry(), geometry_variants=[other]).robustness is None


@pytest.mark.parametrize("settings", [{"cutof": 0.0}, {"cutoff": 2}, {"compounds": "nonsense"}])
def test_a_variant_with_a_bad_setting_is_refused(settings):
    with pytest.raises(InputError, match=next(iter(settings))):
        make.settings().varied("topology", **settings)


def test_a_profile_can_set_the_floor():
    data = make.geometry(language=0, lines=15, noise=3)
    verdicts = [
        result(
            "geometry.disjoint-samples", make.settings(geometry={"floor": x}), geometry=data
        ).verdict
        for x in (0.5, 0.0001)
    ]
    assert verdicts == ["FAIL", "INCONCLUSIVE"]


def test_a_claim_that_names_languages_is_judged_on_those_that_the_run_has():
    found = result("topology.fertility", color=make.contexts(languages=("es", "ru")))
    assert found.verdict == "PASS" and len(found.parts) == 1 and "Spanish" in found.notes[0]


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
