"""The headline rules, applied to RDMs that should not earn the paper's reading."""

from collections.abc import Callable, Iterable, Sequence

import numpy as np
from scipy.spatial.distance import squareform

from replication._compute import Array
from replication.errors import UnavailableError
from replication.papers.color_geometry.effects import GridAnalysis
from replication.papers.color_geometry.records import Geometry
from replication.papers.color_geometry.settings import GeometrySettings
from replication.stats.correlation import ranks
from replication.stats.effect import Effect
from replication.stats.seeds import generator
from replication.suite.judging.case import Case
from replication.suite.judging.finding import Finding
from replication.suite.paper import VARIANTS
from replication.suite.wording import listed, number, span

SPELLING, PIECES, SCRAMBLED = "spelling alone", "piece counts alone", "scrambled concepts"
STAND_INS = (SPELLING, PIECES, SCRAMBLED)
EMBEDDINGS = "the embedding layer"
_MOST_PERMUTATIONS = 999  # enough to tell whether p is below .05


class StandIns:
    def __init__(self, case: Case[GeometrySettings]) -> None:
        data: Geometry = case.need("grid")
        if data.controls is None:
            raise UnavailableError("the evidence has no spelling RDMs")
        grids = {
            SPELLING: _fixed(data, data.controls[:, 0]),
            PIECES: _fixed(data, data.controls[:, 1]),
            SCRAMBLED: scrambled(data, generator(case.seed, "scrambled")),
        }
        permutations = min(case.permutations, _MOST_PERMUTATIONS)
        self.analyses = {
            x: GridAnalysis(grid, case.seed, permutations) for x, grid in grids.items()
        }


def _fixed(data: Geometry, rdms: Array) -> Geometry:
    """The evidence holds no resamples of these RDMs, so each resample is the RDM itself."""
    return data.model_copy(update={"rdms": rdms, "resampled_ranks": np.stack([ranks(rdms)] * 2)})


def scrambled(data: Geometry, rng: np.random.Generator) -> Geometry:
    """Each language's concepts are renamed at random, in the same way for all its encoders."""
    pair = squareform(np.arange(data.rdms.shape[1]))
    orders = [rng.permutation(len(pair)) for _ in data.languages]
    moved = [squareform(pair[np.ix_(order, order)]) for order in orders]
    at = np.arange(len(data.cells))[:, None], np.repeat(moved, len(data.encoders), 0)
    return data.model_copy(
        update={"rdms": data.rdms[at], "resampled_ranks": data.resampled_ranks[:, *at]}
    )


def key_for(part: Effect, stand_in: str) -> str:
    return f"{part.key}, from {stand_in}"


def passes(effects: Iterable[Effect | None]) -> bool:
    """Whether all are present, as a headline rule asks. With no interval, the estimate counts."""

    def present(effect: Effect) -> bool:
        if effect.smallest_p is not None:
            return effect.significantly_positive
        return ((effect.estimate if effect.low is None else effect.low) or 0) > 0

    return all(each is not None and present(each) for each in effects)


def for_advantage(stand_ins: StandIns, finding: Finding) -> None:
    _tell(
        stand_ins,
        finding,
        lambda each: [each.advantage(), each.same_language()],
        lambda each: f"Δ {number(each.advantage().estimate)}",
    )


def for_accuracy(stand_ins: StandIns, finding: Finding) -> None:
    _tell(
        stand_ins,
        finding,
        lambda each: [each.language_accuracy(), each.accuracy_lead()],
        lambda each: f"language named for {each.hits()[0]:.0f} of {len(each.data.cells)}",
    )


def _tell(
    stand_ins: StandIns,
    finding: Finding,
    parts: Callable[[GridAnalysis], list[Effect]],
    figure: Callable[[GridAnalysis], str],
) -> None:
    passed, others = list[str](), list[str]()
    for name, analysis in stand_ins.analyses.items():
        effects = parts(analysis)
        if name != SCRAMBLED:
            bare = dict.fromkeys(("se", "low", "high", "n"))
            effects = [each.model_copy(update=bare) for each in effects]
        told = "undefined" if effects[0].estimate is None else figure(analysis)
        (passed if _show(finding, effects, name) else others).append(f"{name} ({told})")
    if passed:
        _warn(
            finding,
            f"This rule is passed by RDMs made from {listed(passed)}. It rewards any stable "
            "structure that fails to translate, so a PASS alone says nothing about meaning.",
        )
    if others:
        finding.notes.append(f"The rule is not passed by RDMs made from {listed(others, 'or')}.")


def embedding_layer(case: Case[GeometrySettings], finding: Finding) -> None:
    """Only a run with variants has read it."""
    layers = [x for x in case.evidence.parts.get(VARIANTS, ()) if x.group == "layer"]
    stored = {
        x.key: x for each in layers[:1] for x in each.effects.values() if isinstance(x, Effect)
    }
    if any(part.key not in stored for part in finding.parts):
        return
    effects = [stored[part.key].called(part.name) for part in finding.parts]
    first = f"{effects[0].name} is {span(effects[:1])}"
    told = f"In the embedding layer, before any context is read, {first}"
    if _show(finding, effects, EMBEDDINGS):
        why = "that layer knows only a word's pieces and their position"
        _warn(finding, f"{told}, and the rule passes. That is a warning, not support: {why}.")
    else:
        finding.notes.append(f"{told}, and the rule does not pass.")


def _show(finding: Finding, effects: Sequence[Effect], stand_in: str) -> bool:
    label = stand_in.removeprefix("the ").capitalize()
    for each in effects:
        named = {"name": f"{each.name}, from {stand_in}", "key": key_for(each, stand_in)}
        on_scale = each.key.startswith("Δ")
        finding.show(each.model_copy(update=named), rival=label if on_scale else None)
    return passes(effects)


def _warn(finding: Finding, sentence: str) -> None:
    """It qualifies a PASS. Beside any other verdict it is only of interest."""
    (finding.caveats if finding.verdict == "PASS" else finding.notes).append(sentence)
