"""Controls for the topology paper: what do the loops' differences between languages depend on?

Each control measures ABX accuracy (how often a line is nearer to one of its own language than to
one of another) in a changed condition, and states whether the effect should be there or weaker.
These questions are ours, not the paper's, so they never fail a run.
"""

from contextlib import suppress

import numpy as np

from replication import UnavailableError
from replication.authoring import THERE, WEAKER, Input, Readings, Run, control
from replication.claims.topology.study import TopologySettings
from replication.claims.topology.study.analysis import TopologyCase
from replication.claims.topology.study.conditions import (
    PARALLEL,
    SECOND,
    ControlConditions,
    translations,
)
from replication.claims.topology.study.published import H0, H1
from replication.stats.abx import of_equal_pairs
from replication.stats.groups import AbxCondition

Topology = Run[TopologySettings]
LOOPS, COMPONENTS = H1[0], H0[0]  # by Wasserstein distance


@control("probe.word-order", WEAKER)
def test_shuffled_words(run: Topology) -> Readings:
    conditions = run.shared(ControlConditions)
    return {"h1": conditions.with_baseline(conditions.at_shared_lengths(conditions.shuffled()))}


@control("probe.loops-need-training", WEAKER)
def test_random_weights(run: Topology) -> Readings:
    conditions = run.shared(ControlConditions)
    untrained = conditions.study.encoder.untrained(run.seed)
    return {
        "h1": conditions.with_baseline(conditions.at_shared_lengths(conditions.lines, untrained))
    }


@control("probe.loops", WEAKER)
def test_simpler_summaries(case: TopologyCase) -> Readings:
    main = case.need("color")
    loops, matched = main.pairs(LOOPS), main.pairs(LOOPS).only(main.matched)
    entropy = matched.model_copy(update={"distances": of_equal_pairs(case.entropy, matched.tokens)})
    return {
        "h0": AbxCondition(lines=[main.pairs(COMPONENTS)], full=loops),
        "entropy": AbxCondition(lines=[entropy], full=matched),
    }


@control(
    "probe.loops-other-encoder",
    THERE,
    lambda run: [Input(), Input(encoders=[run.settings.other_encoder])],
)
def test_another_encoder(run: Topology) -> Readings:
    if (name := run.settings.other_encoder) == run.settings.encoder:
        raise UnavailableError(f"it needs an encoder other than {name}: set topology.other_encoder")
    conditions = run.shared(ControlConditions)
    return {
        "h1": conditions.with_baseline(
            conditions.at_shared_lengths(conditions.lines, run.encoder(name))
        )
    }


@control("probe.beyond-pieces", THERE)
def test_equal_numbers_of_words(case: TopologyCase) -> Readings:
    main = case.need("color")
    loops = main.pairs(LOOPS)
    return {
        "h1": AbxCondition(lines=[loops.model_copy(update={"words": main.word_counts})], full=loops)
    }


def _parallel(run: Topology) -> list[Input]:
    languages = translations(run)["all"]
    return [
        Input(),
        Input(
            PARALLEL, languages=languages, lines=run.settings.parallel_sentences * len(languages)
        ),
    ]


@control("probe.same-content", THERE, _parallel)
def test_one_translated_text(run: Topology) -> Readings:
    conditions, rows = run.shared(ControlConditions), translations(run)
    own, every = rows.pop("run"), rows.pop("all")
    if len(own) < 2:
        raise UnavailableError("it needs two of the run's languages in the parallel corpus")
    lines = conditions.translated(every)
    loops = conditions.pairs(lines)
    found = {"h1": conditions.with_baseline(loops.only(np.isin(loops.labels, own)))}
    found |= {"h1.all": AbxCondition(lines=[loops])} if len(every) > len(own) else {}
    found["h0.all"] = AbxCondition(lines=[conditions.pairs(lines, dim=0)])
    return found | {
        f"h1.{key}": AbxCondition(lines=[conditions.pairs(conditions.translated(pair))])
        for key, pair in rows.items()
    }


@control("probe.language-not-genre", WEAKER, lambda _: [Input(), Input(SECOND)])
def test_two_genres(run: Topology) -> Readings:
    conditions, found = run.shared(ControlConditions), {}
    for code in conditions.lines.languages:
        with suppress(UnavailableError):
            found[code] = conditions.genres(code)
    if not found:
        raise UnavailableError("the second corpus has no line of its own in the run's languages")
    each = {f"h1.{code}": conditions.with_baseline(own) for code, own in found.items()}
    return {"h1": conditions.with_baseline(*found.values())} | each


@control("probe.blues-differ", THERE)
def test_the_two_blues(case: TopologyCase) -> Readings:
    blues, main = case.need("blues"), case.need("color")
    return {
        f"h{x.dim}": AbxCondition(
            lines=[blues.pairs(x, by="lemma")], full=main.pairs(x), every_length=True
        )
        for x in (LOOPS, COMPONENTS)
    }
