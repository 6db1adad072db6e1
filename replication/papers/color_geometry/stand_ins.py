"""The headline rules, applied to RDMs that should not earn the paper's reading."""

from collections.abc import Callable, Sequence

import numpy as np
from scipy.spatial.distance import squareform

from replication._compute import Array
from replication.authoring import Finding
from replication.errors import UnavailableError
from replication.geometry.analysis import Analysis
from replication.geometry.records import Geometry
from replication.papers.color_geometry.case import GeometryCase
from replication.stats.correlation import ranks
from replication.stats.effect import Effect
from replication.stats.seeds import generator
from replication.suite.wording import listed

SCRAMBLED, EMBEDDINGS = "scrambled concepts", "the embedding layer"
_MOST_PERMUTATIONS = 999  # enough to tell whether p is below .05


def for_delta(case: GeometryCase, finding: Finding) -> None:
    _tell(case, finding, lambda grid: [grid.delta, grid.same_language])


def for_accuracy(case: GeometryCase, finding: Finding) -> None:
    _tell(case, finding, lambda grid: [grid.language_accuracy, grid.accuracy_lead])


def _tell(case: GeometryCase, finding: Finding, parts: Callable[[Analysis], list[Effect]]) -> None:
    data, found = case.grid.data, {}
    if data.controls is None:
        raise UnavailableError("the evidence has no spelling RDMs")
    grids = {
        "spelling alone": _fixed(data, data.controls[:, 0]),
        "piece counts alone": _fixed(data, data.controls[:, 1]),
        SCRAMBLED: scrambled(data, generator(case.seed, "scrambled")),
    }
    for name, grid in grids.items():
        effects = parts(Analysis(grid, case.seed, min(case.permutations, _MOST_PERMUTATIONS)))
        bare = dict.fromkeys(("se", "low", "high", "n") if name != SCRAMBLED else ())
        found[name] = [each.model_copy(update=bare) for each in effects]
    layers = [each for each in case.variants if each.group == "layer"]
    for variant in (each for each in layers if each.label == layers[0].label):
        stored = {x.key: x for x in variant.effects.values() if isinstance(x, Effect)}
        if all(part.key in stored for part in finding.parts):
            found[EMBEDDINGS] = [stored[part.key].called(part.name) for part in finding.parts]
    if passed := [name for name, effects in found.items() if _passes(finding, effects, name)]:
        told = (
            f"This rule is also passed by RDMs made from {listed(passed)}. It rewards any stable "
            "structure that fails to translate, so a PASS alone says nothing about meaning."
        )
        if finding.verdict == "PASS":
            finding.caveat("embeddings" if passed == [EMBEDDINGS] else "meaningless", told)
        else:
            finding.notes.append(told)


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


def _passes(finding: Finding, effects: Sequence[Effect], source: str) -> bool:
    """Show them, and say whether all are present. With no interval, the estimate counts."""

    def present(effect: Effect) -> bool:
        if effect.smallest_p is not None:
            return effect.significantly_positive
        return ((effect.estimate if effect.low is None else effect.low) or 0) > 0

    for each in effects:
        named = {"name": f"{each.name}, from {source}", "key": f"{each.key}, from {source}"}
        finding.show(each.model_copy(update=named))
    return all(map(present, effects))
