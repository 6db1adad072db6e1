"""Controls for the topology paper: what do the loops' differences between languages depend on?

Each control measures ABX accuracy (how often a line is nearer to one of its own language than to
one of another) in a changed condition, and states whether the effect should be there or weaker.
These questions are ours, not the paper's, so they never fail a run.
"""

from contextlib import suppress

import numpy as np

import replication as rp
from replication.authoring import THERE, WEAKER, Input, Readings, control
from replication.claims.topology.study import conditions
from replication.claims.topology.study.analysis import TopologyCase
from replication.claims.topology.study.pipeline import TopologyRun
from replication.claims.topology.study.published import H0, H1
from replication.stats.abx import of_equal_pairs
from replication.stats.groups import AbxCondition

LOOPS, COMPONENTS = H1[0], H0[0]  # by Wasserstein distance


@control("probe.word-order", WEAKER)
def test_shuffled_words(run: TopologyRun) -> Readings:
    controls = run.shared(conditions.ControlConditions)
    return {"h1": controls.with_changed(controls.shuffled())}


@control("probe.loops-need-training", WEAKER)
def test_random_weights(run: TopologyRun) -> Readings:
    controls = run.shared(conditions.ControlConditions)
    return {"h1": controls.with_changed(controls.lines, controls.study.encoder.untrained(run.seed))}


@control("probe.loops", WEAKER)
def test_simpler_summaries(case: TopologyCase) -> Readings:
    main = case.need("color")
    loops, matched = main.pairs(LOOPS), main.pairs(LOOPS).only(main.matched)
    entropy = matched.model_copy(update={"distances": of_equal_pairs(case.entropy, matched.tokens)})
    return {
        "h0": AbxCondition(lines=[main.pairs(COMPONENTS)], full=loops),
        "entropy": AbxCondition(lines=[entropy], full=matched),
    }


def _both_encoders(run: TopologyRun) -> list[Input]:
    return [Input(), Input(encoders=[run.settings.other_encoder])]


@control("probe.loops-other-encoder", THERE, _both_encoders)
def test_another_encoder(run: TopologyRun) -> Readings:
    if (name := run.settings.other_encoder) == run.settings.encoder:
        raise rp.UnavailableError(
            f"it needs an encoder other than {name}: set topology.other_encoder"
        )
    controls = run.shared(conditions.ControlConditions)
    return {"h1": controls.with_changed(controls.lines, run.encoder(name))}


@control("probe.beyond-pieces", THERE)
def test_equal_numbers_of_words(case: TopologyCase) -> Readings:
    main = case.need("color")
    with_words = main.pairs(LOOPS).model_copy(update={"words": main.word_counts})
    return {"h1": AbxCondition(lines=[with_words], full=main.pairs(LOOPS))}


def _parallel(run: TopologyRun) -> list[Input]:
    languages = conditions.translations(run)["all"]
    lines = run.settings.parallel_sentences * len(languages)
    return [Input(), Input(conditions.PARALLEL, languages=languages, lines=lines)]


@control("probe.same-content", THERE, _parallel)
def test_one_translated_text(run: TopologyRun) -> Readings:
    controls, rows = run.shared(conditions.ControlConditions), conditions.translations(run)
    own, every = rows.pop("run"), rows.pop("all")
    if len(own) < 2:
        raise rp.UnavailableError("it needs two of the run's languages in the parallel corpus")
    lines = controls.translated(every)
    loops = controls.pairs(lines)
    found = {"h1": controls.with_baseline(loops.only(np.isin(loops.labels, own)))}
    found |= {"h1.all": AbxCondition(lines=[loops])} if len(every) > len(own) else {}
    found["h0.all"] = AbxCondition(lines=[controls.pairs(lines, dim=0)])
    return found | {
        f"h1.{key}": AbxCondition(lines=[controls.pairs(controls.translated(pair))])
        for key, pair in rows.items()
    }


@control("probe.language-not-genre", WEAKER, lambda _: [Input(), Input(conditions.SECOND)])
def test_two_genres(run: TopologyRun) -> Readings:
    controls, found = run.shared(conditions.ControlConditions), {}
    for code in controls.lines.languages:
        with suppress(rp.UnavailableError):
            found[code] = controls.genres(code)
    if not found:
        raise rp.UnavailableError("the second corpus has no line of its own in the run's languages")
    each = {f"h1.{code}": controls.with_baseline(own) for code, own in found.items()}
    return {"h1": controls.with_baseline(*found.values())} | each


@control("probe.blues-differ", THERE)
def test_the_two_blues(case: TopologyCase) -> Readings:
    blues, main = case.need("blues"), case.need("color")
    return {
        f"h{x.dim}": AbxCondition(
            lines=[blues.pairs(x, by="lemma")], full=main.pairs(x), every_length=True
        )
        for x in (LOOPS, COMPONENTS)
    }
