"""Checks beside the geometry claims, which have no say in a verdict.

Each shows some effects, and hands them by name to a sentence or a card in claims.toml.
"""

from contextlib import suppress
from copy import copy
from typing import NamedTuple

import numpy as np

import replication as rp
from replication.authoring import Finding
from replication.claims.geometry.study.analysis import TEXT, GeometryCase
from replication.rsa.analysis import Grid
from replication.rsa.cells import Cells, Geometry
from replication.rsa.sample import FEWEST_IN_A_FIFTH, FIFTHS
from replication.rsa.signature import SignatureCondition
from replication.stats.bootstrap import CONCEPT_RESAMPLES, spearman_over_concepts
from replication.stats.correlation import ranks, shuffled_concepts
from replication.stats.effect import jackknife, resampled
from replication.stats.permutation import generator
from replication.suite.judging import rules
from replication.suite.judging.variants import judge_variant, variants_of
from replication.suite.wording import listed

SCRAMBLED, EMBEDDINGS = "scrambled concepts", "the embedding layer"
_MOST_PERMUTATIONS = 999  # enough to tell whether a null model's p is below .05


class Column(NamedTuple):
    """The two headline claims' numbers on one set of cells: a column of their cards."""

    cells: int
    same_language: float
    same_encoder: float
    delta: float
    language_hits: str  # such as "17 (+15)": the hits, and how many of them are beyond chance
    encoder_hits: str


def _column(cells: Cells, rho: np.ndarray, hits: tuple[float, ...] = ()) -> Column | None:
    """`hits` are those for language and encoder; by default, what our classifier gets."""
    if not np.isfinite(rho).all():
        return None
    hits = hits or (float(cells.language_hits(rho)), float(cells.encoder_hits(rho)))
    chances = (len(rho) / len(set(labels)) for labels in (cells.language, cells.encoder))
    language, encoder = (
        f"{count:.0f} ({count - chance:+z.0f})".replace("-", "−").replace("+0", "0")
        for count, chance in zip(hits, chances, strict=True)
    )
    means = float(cells.same_language(rho)), float(cells.same_encoder(rho))
    return Column(len(rho), *means, means[0] - means[1], language, encoder)


def like_for_like(case: GeometryCase, finding: Finding) -> None:
    """Our whole grid and the paper's, and both again on just the cells that they share."""
    published, values = case.published, finding.values
    values["ours"] = _column(case.grid.cells, case.grid.rho[0])
    if not finding.comparable:
        return
    values["paper"] = _column(*published.whole, (TEXT["language_hits"], TEXT["encoder_hits"]))
    if published.has_all_cells and len(published.shared) == len(published.matrix):
        return
    cells, rho = case.shared_cells()
    values["paper_shared"] = _column(cells, published.rho(published.shared))
    values["ours_shared"] = _column(cells, rho[0])
    if published.has_all_cells:  # the card would then have the same column of ours twice
        values["paper_same"] = values["paper_shared"]
    else:
        values["ours_subset"] = values["ours_shared"]


def both_means(case: GeometryCase, finding: Finding) -> None:
    grid, published = case.grid, case.published
    finding.values["delta"] = grid.delta
    finding.show(grid.same_encoder, published.of(Cells.same_encoder))
    finding.show(grid.effect("Δ of the encoders", grid.cells.advantage(grid.rho)))
    if "ours_subset" in finding.values:  # `like_for_like` found that we share only some cells
        cells, rho = case.shared_cells()
        delta = grid.effect("delta.shared", cells.advantage(rho))
        delta = delta.called(f"Δ on the {len(cells.encoder)} RDMs that the paper has too")
        finding.compared = [finding.show(delta, published.on_shared(cells, Cells.advantage))]


def one_tokenizer(case: GeometryCase, finding: Finding) -> None:
    finding.tell("one-tokenizer", caveat=len(set(case.grid.data.tokenizers)) == 1)


def signature(case: GeometryCase, finding: Finding) -> None:
    """The reference rows at the head of the table of controls."""
    grid, halves = case.grid, case.grid.split_half_rdms
    with suppress(rp.UnavailableError):
        finding.row("signature", "Unchanged run", grid.full_signature())
        finding.tell("independent-of-encoder")
    with suppress(rp.UnavailableError):
        same_tokenizer = grid.full_signature(True)
        finding.row("signature.same-tokenizer", "Encoders that share a tokenizer", same_tokenizer)
    renamed = halves.renamed(generator(case.seed, "renamed"))
    contrast = SignatureCondition(reading=renamed, against=halves).contrast()
    finding.row("signature.renamed", "Concept labels shuffled (should be 0)", contrast)


def over_concepts(case: GeometryCase, finding: Finding) -> None:
    """The rule's interval is over lines, and so holds for these concepts only."""
    data, rng = case.grid.data, generator(case.seed, "concepts")
    deltas = case.grid.cells.advantage(spearman_over_concepts(data.rdms, CONCEPT_RESAMPLES, rng))
    delta = resampled("Δ, with its interval over concepts", deltas, len(data.concepts))
    finding.tell("concepts", _undoes_a_pass(finding, delta), over_concepts=finding.show(delta))


def over_languages(case: GeometryCase, finding: Finding) -> None:
    cells, rho, count = case.grid.cells, case.grid.rho[0], len(case.grid.data.languages)
    if count < 3:
        raise rp.UnavailableError("an interval over languages needs three of them")
    without = [
        Cells(cells.language[kept], cells.encoder[kept]).advantage(rho[np.ix_(kept, kept)])
        for kept in (cells.language != each for each in range(count))
    ]
    key = "Δ, with its interval over languages"
    delta = jackknife(key, float(cells.advantage(rho)), np.array(without))
    finding.tell("languages", _undoes_a_pass(finding, delta), over_languages=finding.show(delta))


def _undoes_a_pass(finding: Finding, delta: rp.Effect) -> bool:
    return finding.verdict == "PASS" and (delta.low or 0) <= 0


def floor_and_ceiling(case: GeometryCase, finding: Finding) -> None:
    """How well any two RDMs agree, and how well one agrees with itself on other lines."""
    grid, neither = case.grid, case.grid.cells.neither(case.grid.rho)
    key = "agreement between RDMs that share neither language nor encoder (ρ)"
    least = finding.show(grid.effect(key, neither))
    key = "what sharing the encoder adds to that agreement"
    added = finding.show(grid.effect(key, grid.cells.same_encoder(grid.rho) - neither))
    finding.tell("neither", neither=least, added=added)
    finding.tell("ceiling", ceiling=finding.show(grid.reliability))


def disjoint_halves(case: GeometryCase, finding: Finding) -> None:
    """Encoders that read the same lines share those lines' noise."""
    grid, key = case.grid, "Δ with the two cells on disjoint halves of the lines"
    disjoint = finding.show(grid.effect(key, grid.cells.advantage(grid.across_halves)))
    delta = finding.measured(grid.delta)
    differs = rules.present(disjoint, delta.floor or 0) != delta.verdict
    finding.tell("shared-lines", differs, disjoint=disjoint)


def our_classifier(case: GeometryCase, finding: Finding) -> None:
    finding.values |= {"accuracy": case.grid.language_accuracy, "lead": case.grid.accuracy_lead}
    if finding.comparable:
        finding.tell("our-classifier", on_their_matrix=_column(*case.published.whole))


def left_out_of_fifths(case: GeometryCase, finding: Finding) -> None:
    if short := case.grid.data.not_in_fifths:
        finding.tell("not-in-fifths", short=listed(short), fewest=FIFTHS * FEWEST_IN_A_FIFTH)


def projections(case: GeometryCase, finding: Finding) -> None:
    finding.show(case.projected_reliability())
    finding.show(case.grid.reliability)


def mmbert(case: GeometryCase, finding: Finding) -> None:
    finding.values |= {"lag": case.lead_over_mmbert(), "r": case.reliability_and_agreement()}


def shared_cells(case: GeometryCase, finding: Finding) -> None:
    shared = case.published.shared
    languages = listed(list(dict.fromkeys(name.partition("/")[0] for name in shared)))
    finding.tell("shared-cells", cells=len(shared), languages=languages)


def null_models(case: GeometryCase, finding: Finding) -> None:
    """Put the claim's own rule to RDMs that know nothing of what the words mean in context."""
    data, entry, judged = case.grid.data, finding.entry, {}
    if data.baseline_rdms is None:
        raise rp.UnavailableError("the evidence has no spelling RDMs")
    grids = {
        "spelling alone": _fixed(data, data.baseline_rdms[:, 0]),
        "piece counts alone": _fixed(data, data.baseline_rdms[:, 1]),
        SCRAMBLED: scrambled(data, generator(case.seed, "scrambled")),
    }
    for name, grid in grids.items():
        other, judged[name] = copy(case), Finding(entry, case.all_settings)
        other.grid = Grid(grid, case.seed, min(case.permutations, _MOST_PERMUTATIONS))
        entry.apply(other, judged[name])
    for variant in variants_of(case, entry):
        if variant.key == "layer.0":
            judged[EMBEDDINGS] = judge_variant(case, entry, variant)
    for name, own in judged.items():
        # RDMs that have no resamples have an interval of no width, which is not shown.
        fields = {"estimate", "p", "z", "smallest_p"}
        fields |= {"se", "low", "high", "n"} if name in (SCRAMBLED, EMBEDDINGS) else set()
        for part in own.parts:
            named = {"name": f"{part.name}, from {name}", "key": f"{part.key}, from {name}"}
            finding.show(rp.Effect(**part.model_dump(include=fields) | named))
    if passed := [name for name, own in judged.items() if own.verdict == "PASS"]:
        code = "embeddings" if passed == [EMBEDDINGS] else "meaningless"
        finding.tell(code, finding.verdict == "PASS", passed=listed(passed), null_model=passed[0])


def _fixed(data: Geometry, rdms: np.ndarray) -> Geometry:
    """The evidence holds no resamples of these RDMs, so each resample is the RDM itself."""
    return data.model_copy(update={"rdms": rdms, "resampled_ranks": np.stack([ranks(rdms)] * 2)})


def scrambled(data: Geometry, rng: np.random.Generator) -> Geometry:
    """Each language's concepts are renamed at random, in the same way for all its encoders."""
    moved = [shuffled_concepts(len(data.concepts), rng) for _ in data.languages]
    at = np.arange(len(data.cells))[:, None], np.repeat(moved, len(data.encoders), 0)
    return data.model_copy(
        update={"rdms": data.rdms[at], "resampled_ranks": data.resampled_ranks[:, *at]}
    )
