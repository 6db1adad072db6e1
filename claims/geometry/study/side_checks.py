"""The headline rules, applied to RDMs that should not earn the paper's reading."""

import math
from collections.abc import Callable, Sequence
from contextlib import suppress

import numpy as np
from scipy.spatial.distance import squareform

from replication._compute import Array
from replication.authoring import Finding
from replication.claims.geometry.study.analysis import TEXT, GeometryCase, figure2
from replication.errors import UnavailableError
from replication.rsa.analysis import Analysis, Geometry
from replication.rsa.cells import Cells
from replication.rsa.signature import SignatureCondition
from replication.stats.bootstrap import CONCEPT_RESAMPLES, spearman_over_concepts
from replication.stats.correlation import ranks
from replication.stats.effect import Effect, jackknife, resampled
from replication.stats.permutation import generator
from replication.suite.judging import rules
from replication.suite.wording import listed, number, span


def language_over_encoder(case: GeometryCase, finding: Finding) -> None:
    grid, (delta, language) = case.grid, finding.parts
    encoder = finding.show(grid.same_encoder, theirs := case.published.of(Cells.same_encoder))
    finding.ours = f"ρ {number(language.estimate)} vs {number(encoder.estimate)}; Δ {span([delta])}"
    if theirs.whole_grid is not None:
        finding.recomputed = f"ρ {number(language.published)} vs {number(theirs.value)}"
    finding.show(grid.effect("Δ of the encoders", grid.cells.advantage(grid.rho)))
    if finding.comparable and not case.published.has_all_cells:
        cells, rho = case.shared_cells()
        same = finding.show(
            grid.effect("delta.shared", cells.advantage(rho)).called(
                f"Δ on the {len(cells.encoder)} RDMs that the paper has too"
            )
        )
        theirs_too = cells.advantage(case.published.rho(case.published.shared))
        finding.notes.append(
            f"On the {len(cells.encoder)} RDMs that the paper has too, Δ is {span([same])}, and "
            f"{number(float(theirs_too))} as we recompute it from the paper's matrix."
        )


def tokenizers(case: GeometryCase, finding: Finding) -> None:
    if len(set(case.grid.data.tokenizers)) == 1:
        finding.caveat(
            "one-tokenizer",
            "These encoders share one tokenizer, so the test says little: how each language's "
            "words are cut into pieces is enough to pass it.",
        )


def signature(case: GeometryCase, finding: Finding) -> None:
    """The yardsticks of the controls."""
    grid, sides = case.grid, case.grid.split_half_rdms
    with suppress(UnavailableError):
        finding.row("signature", "The run's encoders, across tokenizers", grid.full_signature())
        finding.notes.append(
            "The paper's Discussion also calls the geometry largely independent of the encoder. "
            "No claim tests that. Its measure is the signature's ρ with the own language, "
            "which would then be near the ceiling."
        )
    with suppress(UnavailableError):
        finding.row("signature.same-tokenizer", "Within one tokenizer", grid.full_signature(True))
    renamed = SignatureCondition(
        reading=sides.renamed(generator(case.seed, "renamed")), against=sides
    )
    finding.row("signature.renamed", "Concepts renamed at random", renamed.contrast())


def over_concepts(case: GeometryCase, finding: Finding) -> None:
    data, rng = case.grid.data, generator(case.seed, "concepts")
    delta = case.grid.cells.advantage(spearman_over_concepts(data.rdms, CONCEPT_RESAMPLES, rng))
    found = resampled("Δ, with its interval over concepts", delta, len(data.concepts))
    _wider(finding, found, "concepts")


def over_languages(case: GeometryCase, finding: Finding) -> None:
    cells, rho, count = case.grid.cells, case.grid.rho[0], len(case.grid.data.languages)
    if count < 3:
        raise UnavailableError("an interval over languages needs three of them")
    without = [
        Cells(cells.language[kept], cells.encoder[kept]).advantage(rho[np.ix_(kept, kept)])
        for kept in (cells.language != each for each in range(count))
    ]
    key = "Δ, with its interval over languages"
    _wider(finding, jackknife(key, float(cells.advantage(rho)), np.array(without)), "languages")


def _wider(finding: Finding, delta: Effect, units: str) -> None:
    """The rule's interval is over lines, and so holds for these concepts and languages only."""
    told = f"With the {delta.n} {units} taken as a sample, Δ is {span([finding.show(delta)])}"
    if finding.verdict == "PASS" and (delta.low or 0) <= 0:
        finding.caveat(units, f"{told}, so the result may not extend to other {units}.")
    else:
        finding.notes.append(f"{told}.")


def baseline_and_ceiling(case: GeometryCase, finding: Finding) -> None:
    grid, neither = case.grid, case.grid.cells.neither(case.grid.rho)
    least = grid.effect(
        "agreement between RDMs that share neither language nor encoder (ρ)", neither
    )
    added = grid.cells.same_encoder(grid.rho) - neither
    more = grid.effect("what sharing the encoder adds to that agreement", added)
    finding.notes.append(
        f"RDMs that share neither language nor encoder agree at {span([finding.show(least)])}, and "
        f"sharing the encoder changes that by {span([finding.show(more)])}."
    )
    finding.notes.append(
        "The ceiling is one encoder's agreement with itself on other lines, projected from halves "
        f"to this run's size: {span([finding.show(grid.reliability)])}."
    )


def disjoint_halves(case: GeometryCase, finding: Finding) -> None:
    grid, key = case.grid, "Δ with the two cells on disjoint halves of the lines"
    disjoint = finding.show(grid.effect(key, grid.cells.advantage(grid.across_halves)))
    told = f"When the encoders read different lines, and half as many, Δ is {span([disjoint])}"
    if rules.present(disjoint, finding.parts[0].floor or 0) != finding.parts[0].verdict:
        finding.caveat("shared-lines", f"{told}, which would be judged otherwise.")
    else:
        finding.notes.append(f"{told}.")


def language_prototype(case: GeometryCase, finding: Finding) -> None:
    grid, count = case.grid, len(case.grid.data.cells)
    ours = [float(x(grid.cells, grid.rho[0])) for x in (Cells.language_hits, Cells.encoder_hits)]
    language, encoder = map(case.published.of, (Cells.language_hits, Cells.encoder_hits))
    chance = count / len(grid.data.languages), count / len(set(grid.data.families))
    if math.isfinite(sum(ours)):
        finding.ours = (
            f"language {ours[0]:.0f}, encoder {ours[1]:.0f} of {count}; "
            f"by guessing, {chance[0]:.3g} and {chance[1]:.3g}"
        )
    if language.whole_grid is not None:
        finding.recomputed = (
            f"language {language.value:.0f}, encoder {encoder.value:.0f} of {count}"
        )
    if finding.comparable:
        whole = [each.whole_grid or each.value or 0 for each in (language, encoder)]
        finding.notes.append(
            f"On the paper's own {len(figure2())} RDMs, our classifier names the language of "
            f"{whole[0]:.0f} and the encoder of {whole[1]:.0f}; the paper reports "
            f"{TEXT['language_hits']} and {TEXT['encoder_hits']}."
        )


def delta(case: GeometryCase, finding: Finding) -> None:
    finding.ours = f"Δ {span(finding.parts)}"


def fifths(case: GeometryCase, finding: Finding) -> None:
    if short := case.grid.data.not_in_fifths:
        finding.notes.append(
            f"Left out of this claim, for want of 15 lines in some language: {listed(short)}."
        )


def sentence_invariant(case: GeometryCase, finding: Finding) -> None:
    grid = case.grid
    finding.show(grid.reliability)
    halves = np.diagonal(grid.across_halves[0]).mean()
    finding.ours = f"ρ {number(halves)}; projected, {span(finding.parts)}"


def rho(case: GeometryCase, finding: Finding) -> None:
    finding.ours = f"ρ {span(finding.parts)}"


def mmbert_reliability(case: GeometryCase, finding: Finding) -> None:
    finding.ours = f"lower by {span(finding.parts[:1])}; r {number(finding.parts[1].estimate)}"


def figure2_pattern(case: GeometryCase, finding: Finding) -> None:
    finding.ours, shared = f"r {span(finding.parts)}", case.published.shared
    languages = listed(list(dict.fromkeys(name.partition("/")[0] for name in shared)))
    finding.notes.append(f"It is judged on the {len(shared)} RDMs that both have, in {languages}.")


SCRAMBLED, EMBEDDINGS = "scrambled concepts", "the embedding layer"
_MOST_PERMUTATIONS = 999  # enough to tell whether p is below .05


def for_delta(case: GeometryCase, finding: Finding) -> None:
    _tell(case, finding, lambda grid: [grid.delta, grid.same_language])


def for_accuracy(case: GeometryCase, finding: Finding) -> None:
    _tell(case, finding, lambda grid: [grid.language_accuracy, grid.accuracy_lead])


def _tell(case: GeometryCase, finding: Finding, parts: Callable[[Analysis], list[Effect]]) -> None:
    data, found = case.grid.data, {}
    if data.baseline_rdms is None:
        raise UnavailableError("the evidence has no spelling RDMs")
    grids = {
        "spelling alone": _fixed(data, data.baseline_rdms[:, 0]),
        "piece counts alone": _fixed(data, data.baseline_rdms[:, 1]),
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
