"""Each control gives YES, NO and UNCLEAR on planted evidence, and NOT RUN on none."""

from functools import cache

import numpy as np
import pytest
from scipy.spatial.distance import squareform
from support import synthetic as make
from support.judged import report_of, result

from replication.authoring import Paper, Scores
from replication.claims.geometry.study.conditions import ModelRdm, human_rdm
from replication.errors import InputError
from replication.stats.correlation import ranks
from replication.suite.paper import catalogue

grid, contexts = cache(make.geometry), cache(make.contexts)
FEW = 24, 25, 26  # token counts: too few for an interval
KEPT, LOST = 1, 0


def stored(yes, no, readings):
    """For a control that stores its reading."""
    full, unclear = (1, (1, 4)) if readings is make.carried else (0.05, (0.05, FEW))
    return lambda name: [{name: readings(*x)} for x in ((yes * full,), (no * full,), unclear)]


def resembling(model, name):
    """Grids whose RDMs are the model's, its opposite, and unrelated to it."""
    data = grid(headline_only=True)
    rng = np.random.default_rng(0)
    order = rng.permutation(11)
    other = squareform(squareform(model.distances)[np.ix_(order, order)])
    each = [np.tile(x, (30, 1)) for x in (model.distances, -model.distances, other)]
    return [{"geometry": data.model_copy(update={"rdms": x})} | name for x in each]


def spelling(_):
    """A signature apart from spelling; one that is all spelling; and too few languages."""
    data = grid(language=2)
    form = ranks(data.baseline_rdms[:, 0])
    noise = np.random.default_rng(0).normal(0, form.std(), (30, 55))
    spelt = data.model_copy(update={"split_half_rdms": np.stack([form + noise] * 2)})
    return [{"geometry": x} for x in (data, spelt, grid(languages=make.LANGUAGES[:3]))]


def summaries(_):
    each = [contexts(language=x, length=0) for x in ((0, 0.02), (0.04, 0.02), 0)]
    return [{"color": x, "entropy": make.entropy(x)} for x in each]


def pieces(_):
    """Loops that follow the language; that follow the number of words; and that follow nothing."""
    usual = make.contexts(
        language=0, length=0, lines=40, fertility={"en": 1.2, "es": 1.45, "ru": 1.3}
    )
    words = usual.word_counts[:, None]
    gap = np.maximum(squareform(abs(words - words.T)) - 1, 0)
    by_words = usual.model_copy(update={"distances": usual.distances * (1 + gap)})
    return [{"color": x} for x in (contexts(language=0.02, length=0), by_words, usual)]


def blues(_):
    color = contexts(language=0.02, length=0)
    each = make.blues(0.02), make.blues(0, 200), make.blues(0, 25)
    return [{"color": color, "blues": x} for x in each]


HUMAN = human_rdm("en-GB", grid(headline_only=True).concepts)
OWN = ModelRdm(name="own", concepts=HUMAN.concepts, distances=HUMAN.distances[::-1].copy())
CASES = {
    "needs-training": stored(LOST, KEPT, make.carried),
    "needs-context": stored(LOST, KEPT, make.carried),
    "needs-own-lines": stored(LOST, KEPT, make.carried),
    "beyond-spelling": spelling,
    "needs-encoder": stored(LOST, KEPT, make.carried),
    "other-encoders": stored(KEPT, LOST, make.carried),
    "across-genres": stored(KEPT, LOST, make.carried),
    "color-specific": stored(LOST, KEPT, make.carried),
    "human-colour": lambda _: resembling(HUMAN, {}),
    "own-rdm": lambda _: resembling(OWN, {"model": OWN}),
    "word-order": stored(LOST, 2 * KEPT, make.apart),
    "loops-need-training": stored(LOST, 2 * KEPT, make.apart),
    "loops": summaries,
    "loops-other-encoder": stored(KEPT, LOST, make.apart),
    "beyond-pieces": pieces,
    "same-content": stored(KEPT, LOST, make.apart),
    "language-not-genre": stored(LOST, 2 * KEPT, make.apart),
    "blues-differ": blues,
}


@pytest.mark.parametrize("name", CASES)
def test_it_can_give_each_answer(name):
    found = [result(f"probe.{name}", **parts) for parts in CASES[name](f"probe.{name}")]
    assert [each.verdict for each in found] == ["YES", "NO", "UNCLEAR"], [x.ours for x in found]
    assert len({effect.key for effect in found[0].effects}) == len(found[0].effects)


def test_without_its_evidence_each_is_not_run_and_says_why():
    controls = report_of(make.evidence(), "probe").probes
    assert len(controls) == sum(entry.probe for entry in catalogue().values())
    assert all(each.verdict == "NOT RUN" and each.reason for each in controls)


def test_one_tokenizer_gives_no_signature_and_a_caveat_on_both_headlines():
    evidence = make.evidence(geometry=make.geometry(tokenizers=["one"] * 5))
    report = report_of(evidence, "geometry and (headline or spelling)", robustness=True)
    assert [(x.verdict, "one-tokenizer" in x.caveat_codes) for x in report.claims] == [
        ("PASS", True)
    ] * 2
    assert report.probes[0].verdict == "NOT RUN"


def test_a_row_beside_the_first_may_be_missing_and_takes_its_label_from_the_toml_file():
    rows = make.carried(1) | {"labse": make.carried(0)[""], "minilm": "no network"}
    found = result("probe.other-encoders", **{"probe.other-encoders": rows})
    assert [(x.value, x.there) for x in found.rows] == [
        ("signature", "YES"),
        ("signature.labse", "NO"),
    ]
    assert [(x.average, bool(x.loss)) for x in found.rows] == [(True, True), (False, True)]
    assert found.rows[1].label.endswith("LaBSE") and "no network" in found.notes[0]


def test_a_conclusion_that_names_no_control_is_refused(tmp_path):
    class Own(Paper):
        name, claims = "own", tmp_path / "claims.toml"

    Own.claims.write_text('["own.x"]\nstatement = ""\nconclusion = [{when = "not probe.typo NO"}]')
    with pytest.raises(InputError, match=r"probe\.typo"):
        _ = Own().entries


def test_scores_are_paired_by_their_labels():
    value = dict(zip("abcde", [1.0, 2, 3, 4, 5], strict=True))
    found = Scores.of(value, {name: x + 2 for name, x in reversed(value.items())}).contrast()
    # The mean is 3 and its standard error √.5, for which Student's t with 4 degrees gives 2.776.
    assert (found.value.low, found.loss.low) == pytest.approx((3 - 2.776 * 0.5**0.5, 2), abs=1e-3)
    with pytest.raises(InputError):
        Scores.of(value, {"a": 1})
